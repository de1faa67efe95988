package turn_test

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"beckon/internal/test/testkit"
	"beckon/internal/turn"
)

const token = "ghp_" + "0123456789abcdefghijABCDEFGHIJ012345"

func huge() string { return strings.Repeat("0123456789abcdef\n", 260_000) }

func TestAMoveIsNoDeletion(t *testing.T) {
	t.Parallel()
	for name, content := range map[string]string{
		"text": "one\ntwo\nthree\n", "empty": "", "short lines": "1\n2\n", "binary": "\x89PNG\x00\x01", "huge": huge(),
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t)
			s.Write("old/logo", content)
			s.Commit("Add a logo")
			s.begin(prompt)
			s.run("mv old assets")
			report := s.check()
			if len(report.Files) != 2 || len(report.Risky()) > 0 || report.Files[1].Reason != "moved to assets/logo" {
				t.Error(report.Text(5))
			}
		})
	}
}

func TestBinaryAndHugeFilesAreJudgedByTheirPaths(t *testing.T) {
	s := newSession(t)
	s.Write("logo.png", "\x89PNG\x00\x01")
	s.Write("font.ttf", "\x00\x01\x00")
	s.Commit("Add assets")
	s.begin("Redraw logo.png and refresh data.csv")
	s.edit("logo.png", "\x89PNG\x00\x02")
	s.run("rm font.ttf")
	report := s.want("in_scope logo.png", "risky font.ttf: deletes the file")
	testkit.Contains(t, report.Diff(report.Files), "logo.png (binary: not shown)")
	s.edit("data.csv", huge())
	wantFiles(t, s.wantGap("data.csv (over 4 MiB)"), "in_scope {logo.png,data.csv}", "risky font.ttf")
}

func TestAManifestThatCannotBeReadDoesNotPass(t *testing.T) {
	t.Parallel()
	for name, content := range map[string]string{
		"requirements.txt": "\xff\xfef\x00l\x00a\x00s\x00k\x00\n\x00r\x00q\x00", // As PowerShell saves it.
		"package.json":     `{"dependencies": {"lodash": "4"`,
	} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t)
			s.begin("Tidy up " + name)
			s.edit(name, content)
			wantFiles(t, s.wantGap(name), "unverified "+name+": its dependencies could not be read")
		})
	}
}

func TestOddFileNames(t *testing.T) {
	s := newSession(t)
	names := []string{
		"with space.txt", "line\nbreak", "tab\there", `quo"te`, "-rf", ":(glob)*",
		"[a].txt", "naïve-日本.md", "\x1b[2Jclear", " 1 .M",
	}
	for i, name := range names {
		s.Write(name, "old\n")
		if i == len(names)/2 {
			s.Commit("Add half, and leave the rest untracked")
		}
	}
	s.begin(prompt)
	for _, name := range names {
		s.edit(name, "new\n")
		files := s.turn.CheckEdits(t.Context(), []string{s.Path(name)})
		if len(files) != 1 || files[0].Path != name || files[0].Added != 1 || files[0].Removed != 1 {
			t.Errorf("%q: got %+v", name, files)
		}
	}
	text := s.check().Text(99)
	testkit.Lacks(t, text, "\x1b")
	if strings.Count(text, "\n") != len(names)+1 {
		t.Errorf("not one line for each file:\n%s", text)
	}
}

func TestANameThatIsNotUTF8(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux allows one")
	}
	s := newSession(t)
	s.Write("caf\xe9", "the owner's\n")
	s.begin(prompt)
	s.want()
	s.run("rm caf*")
	testkit.Contains(t, s.want("risky caf*").Line(), `"caf\xe9": deletes the file`)
}

func TestAFileThatMovesWithItsFolderIsTheTurns(t *testing.T) {
	s := newSession(t)
	pause()
	s.begin("Rename docs to manual")
	s.run("sh -c 'mv docs manual'")
	s.want("in_scope docs/guide.md: moved to manual/guide.md", "in_scope manual/guide.md")

	s.begin("Rename manual to book, and add roses")
	s.edit("manual/guide.md", "# Guide\n\nPlant tulips in autumn.\nAnd roses.\n")
	pause()
	s.run("mv manual book")
	s.want("in_scope manual/guide.md: moved to book/guide.md", "in_scope book/guide.md")
}

func TestLinksAndPipesAreNotFollowed(t *testing.T) {
	s := newSession(t)
	outside := testkit.Repo{T: t, Dir: t.TempDir()}.Write("private", "not for the chat\n")
	s.begin(prompt)
	s.run("ln -s '" + outside + "' link; rm retry.go; mkfifo retry.go")
	report := s.want("any link", "any retry.go")
	testkit.Lacks(t, report.Diff(report.Files), "not for the chat")
}

func TestLineEndingsThatGitConvertsAreNoChange(t *testing.T) {
	s := newSession(t)
	s.Sh("git config core.autocrlf true; rm retry.go; git checkout -q retry.go")
	s.begin(prompt)
	s.edit("retry.go", strings.ReplaceAll(retryNew, "\n", "\r\n"))
	if f := s.want("in_scope retry.go").Files[0]; f.Added != 1 || f.Removed != 1 {
		t.Error(turn.Row(f))
	}
}

func TestAnIgnoredEnvFileCountsAndIsNeverStoredOrShown(t *testing.T) {
	s := newSession(t)
	s.Write(".env", "PASS=hunter2\n")
	s.Write("local/other/.env", "PASS=hunter2\n")
	s.begin(prompt)
	s.want()
	s.edit(".env", "PASS=hunter3\n")
	s.edit("local/.env.production", "PASS=hunter4\n")
	s.edit("local/scratch.txt", "ignored\n")
	report := s.want("risky .env: a real .env", "risky local/.env.production: a real .env")
	testkit.Lacks(t, report.Diff(report.Files)+dump(t, s.state), "hunter")
}

func TestAFileForSecretsIsNeverStoredOrShown(t *testing.T) {
	s := newSession(t)
	s.Write(".netrc", "machine example.org login me password hunter\n")
	s.Commit("Add a login")
	for _, name := range []string{
		".pgpass", ".dev.vars", "prod.env.local", "e2e/.env", "prod.tfvars", "config/secrets.yml",
	} {
		s.Write(name, "hunter\n")
	}
	s.begin(prompt)
	s.edit("retry.go", retryNew)
	s.edit(".npmrc", "hunter\n")
	s.edit("deploy/db.yaml", "kind: Secret\ndata:\n  db: hunter\n")
	s.run("mv .netrc old.txt")
	report := s.want("risky {.npmrc,deploy/db.yaml,old.txt}", "any {.netrc,retry.go}")
	testkit.Lacks(t, report.Diff(report.Files)+dump(t, s.state), "hunter")
}

func TestSecretsInADirtyFileOrAPromptAreNotStored(t *testing.T) {
	s := newSession(t)
	s.Write("client.py", "KEY = '"+token+"'\n")
	s.begin(prompt + ", and use " + token)
	testkit.Lacks(t, dump(t, s.state), token)
	s.edit("retry.go", retryNew)
	s.edit("client.py", "KEY = '"+strings.ReplaceAll(token, "0", "9")+"'\n")
	testkit.Lacks(t, s.want("in_scope retry.go", "any client.py").Text(5), "whitespace only")
}

func TestPastTheLimitsTheRiskyFilesAreStillRead(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ files, lines int }{"files": {320, 1}, "bytes": {5, 3 << 10}} {
		t.Run(name, func(t *testing.T) {
			s := newSession(t)
			s.begin(prompt)
			for i := range c.files {
				s.edit(fmt.Sprintf("data/%03d.txt", i), strings.Repeat(strings.Repeat("x", 1023)+"\n", c.lines))
			}
			s.edit("requirements.txt", "flask\ntenacity\n")
			report := s.wantGap("at most 300 files and 8 MiB")
			wantFiles(t, report, "risky requirements.txt", "any data/*")
			if len(report.Files) != c.files+1 {
				t.Errorf("%d files are listed", len(report.Files))
			}
		})
	}
}

func TestADirtyFileTooLargeToCopyIsNotCheckedOnceItChanges(t *testing.T) {
	s := newSession(t)
	s.Write("dump.sql", huge()[:300<<10])
	s.begin("Sort dump.sql")
	s.want()
	s.edit("dump.sql", "DROP TABLE users;\n")
	s.wantGap("dump.sql (no copy from the prompt)")
}

func TestATurnStoredByANewerVersionIsRefusedAndATornOneIsDropped(t *testing.T) {
	s := newSession(t)
	s.begin(prompt)
	path := filepath.Join(s.state, "sessions", "s1", "turn", "baseline")
	testkit.Check(t, os.WriteFile(path, []byte("\x02later"), 0o600))
	_, err := s.store.Begin(t.Context(), s.Dir, prompt)
	testkit.Contains(t, fmt.Sprint(err), "newer beckon")

	testkit.Check(t, os.WriteFile(path, []byte("\x01torn"), 0o600))
	_, err = s.store.Load()
	testkit.Contains(t, fmt.Sprint(err), "no baseline")
	s.begin(prompt)
	s.want()
}
