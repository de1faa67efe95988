package share

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"beckon/config"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const png = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"

// within is for a session in a folder of the repository, which also holds beckon's own files.
func within(r testkit.Repo, folder string) Bounds {
	paths := config.Paths{State: r.Path("home/state"), Config: r.Path("home/config.toml")}
	return Within(r.Path(folder), paths, config.Config{})
}

func TestAFileIsReadHoweverItsPathIsWritten(t *testing.T) {
	r := testkit.NewRepo(t)
	for _, name := range []string{"top.txt", "src/a b.txt", "src/top.txt", "-n", ":(glob)*", "only.txt"} {
		r.Write(name, "in "+name)
	}
	r.Sh(`ln -s "$PWD/only.txt" absolute; ln -s src folder`)
	for typed, name := range map[string]string{
		"top.txt": "src/top.txt", "../top.txt": "top.txt", "only.txt": "only.txt", r.Path("top.txt"): "top.txt",
		"a b.txt": "src/a b.txt", "“src/a b.txt”": "src/a b.txt", "-n": "-n", ":(glob)*": ":(glob)*",
		"absolute": "only.txt", "folder/top.txt": "src/top.txt",
	} {
		if f, err := within(r, "src").Read(typed); err != nil || f.Name != name || string(f.Content) != "in "+name {
			t.Errorf("%q gave %s, %q, %v", typed, f.Name, f.Content, err)
		}
	}
}

func TestWhatMayNotLeaveIsRefusedWithTheReason(t *testing.T) {
	r, other := testkit.NewRepo(t), testkit.NewRepo(t)
	outside := other.Write("plain.txt", "words")
	for name, content := range map[string]string{
		".env": "DB_PASSWORD=correcthorse77\n", "conf/values": "A=b\n", "conf/local": "A=b\n", "home/config.toml": "a",
		"home/state/serve.log": "a", "deploy.yaml": "kind: Secret\ndata:\n  a: Yg==\n", "app.zip": "PK\x03\x04\x00",
		"doc.pdf": "%PDF-1.4\nall letters", "shot.png": png + "correcthorse77", "sub/.git/config": "a", "blank": "",
		"long.log": strings.Repeat("x", maxText+1),
	} {
		r.Write(name, content)
	}
	r.Sh("ln -s " + outside + " out; ln -s " + other.Dir + " away; ln -s .env notes.txt; ln -s .git/config cfg\n" +
		"ln -s values conf/.env; ln -s conf/.env twice; ln -s conf/local .env.local; ln -s none broken; ln -s o o\n" +
		"ln -s /dev/null null; mkfifo pipe; dd of=film.png bs=1 count=0 seek=30000000 2>/dev/null")
	climbing, err := filepath.Rel(r.Dir, outside)
	testkit.Check(t, err)
	for why, all := range map[string][]string{
		"outside the repository": {outside, climbing, "out", "away/plain.txt", "null"},
		"meant for secrets":      {".env", "notes.txt", "twice", "conf/local", "deploy.yaml"},
		"own files":              {".git/config", "cfg", "sub/.git/config", "home/config.toml", "home/state/serve.log"},
		"cannot be masked":       {"app.zip", "doc.pdf"},
		"among its bytes":        {"shot.png"},
		"a pipe":                 {"pipe"},
		"a folder":               {"conf", "."},
		"limit of 20 MiB":        {"film.png"},
		"limit of 5 MiB":         {"long.log"},
		"is empty":               {"blank"},
		"leads nowhere":          {"broken"},
		"cannot be reached":      {"o"},
		"does not exist":         {"*.txt", "blank/x", strings.Repeat("long ", 900), "nul\x00"},
	} {
		for _, typed := range all {
			if _, err := within(r, ".").Read(typed); !strings.Contains(fmt.Sprint(err), why) {
				t.Errorf("%.40q gave %.200v, want %q", typed, err, why)
			}
		}
	}
	plain := t.TempDir()
	testkit.Check(t, os.WriteFile(filepath.Join(plain, "a"), []byte("a"), 0o600))
	_, err = Within(plain, config.Paths{}, config.Config{}).Read("a")
	testkit.Contains(t, fmt.Sprint(err), "no git repository")
}

func TestTextIsMaskedInAnyEncodingAndAPictureIsLeftAlone(t *testing.T) {
	const line, masked = "login password=hunter2hunter2 as correcthorse77", "login password=[masked] as [masked]"
	r := testkit.NewRepo(t)
	r.Write(".env", "DB_PASSWORD=correcthorse77\n")
	for content, want := range map[string]string{
		"\x1b[31m" + line + "\r\n": masked + "\n",
		"\xff\xfe" + strings.Join(strings.Split(line, ""), "\x00") + "\x00": masked,
		"caf\xe9 " + line: "caf\uFFFD " + masked,
		"GIF89a " + line:  "GIF89a " + masked,
		png:               png,
	} {
		f, err := within(r, ".").Read(r.Write("f", content))
		if err != nil || string(f.Content) != want || f.Masked != (content != png) {
			t.Errorf("%q became %q: %v", content, f.Content, err)
		}
	}
}

func TestAFolderThatBecomesALinkMeanwhileLeadsNowhereElse(t *testing.T) {
	r := testkit.NewRepo(t)
	r.Write("real/notes", "plain")
	r.Write("secrets/notes", "hidden")
	r.Sh("ln -s secrets link")
	done := make(chan struct{})
	var swapping sync.WaitGroup
	defer swapping.Wait()
	defer close(done)
	swapping.Go(func() {
		for {
			for _, name := range []string{"real", "link"} {
				err := errors.Join(os.Rename(r.Path(name), r.Path("docs")), os.Rename(r.Path("docs"), r.Path(name)))
				if err != nil {
					t.Error(err)
				}
			}
			select {
			case <-done:
				return
			default:
			}
		}
	})
	b := within(r, ".")
	for range 5000 {
		if f, _ := b.Read("docs/notes"); string(f.Content) == "hidden" {
			t.Fatal("the link was followed")
		}
	}
	if content, err := readUnder(r.Dir, "secrets/notes", 10); string(content) != "hidden" {
		t.Fatal(err)
	}
	r.Sh("ln -s secrets still")
	if _, err := readUnder(r.Dir, "still/notes", 10); err == nil {
		t.Error("a link that appeared after the name was judged would be followed")
	}
}
