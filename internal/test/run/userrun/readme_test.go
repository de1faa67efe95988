package userrun

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// readmeLines returns the lines of its code blocks in one language, in order.
func readmeLines(t *testing.T, language string) (lines []string) {
	readme, err := os.ReadFile(filepath.Join(checkout, "README.md"))
	testkit.Check(t, err)
	for _, block := range regexp.MustCompile("(?s)```(\\w*)\n(.*?)\n```").FindAllStringSubmatch(string(readme), -1) {
		if block[1] == language {
			lines = append(lines, strings.Split(strings.ReplaceAll(block[2], "\\\n", ""), "\n")...)
		}
	}
	return lines
}

func TestTheReadmeLeadsFromNothingToASteeredAgentAndBack(t *testing.T) {
	u := newUser(t, fakechat.NewTelegram(t).DM)
	before := u.files()
	u.Write(".config/beckon/config.toml", "[notify]\ngrace = 0\n[telegram]\napi_url = '"+u.dm.URL+"'\n")
	for _, line := range readmeLines(t, "sh") {
		switch begins := func(words string) bool { return strings.HasPrefix(line, words) }; {
		case begins("go test"): // It leads here.
		case begins("go run"):
			shown := readmeLines(t, "")[1:] // The first line names a machine.
			testkit.Contains(t, u.goRun(line), shown...)
		case begins("go install"):
			u.build(checkout, line)
		case begins("beckon setup"):
			u.setUp(line)
		case begins("beckon doctor"):
			u.sh(line)
			u.steer()
		case begins("beckon ask"):
			u.sh(line)
			u.dm.Tap(u.dm.Await("Ship the migration now?"), "Hold")
			u.dm.Await("Answered: Hold")
		default:
			u.sh(line)
		}
	}
	if len(u.dm.Find("x moved to lib/")) == 0 {
		t.Error("the README never came to the main job")
	}
	if after := u.files(); !slices.Equal(after, before) {
		t.Errorf("the home folder had %v, and now has %v", before, after)
	}
}

// goRun takes the two steps of `go run` apart, so that the compiler has its caches and the program has the user's home.
func (u user) goRun(line string) string {
	pkg, args, _ := strings.Cut(strings.TrimPrefix(line, "go run "), " ")
	program := "'" + filepath.Join(u.T.TempDir(), "beckon") + "'"
	u.build(checkout, "go build -o "+program+" "+pkg)
	return u.sh(program + " " + args)
}

// setUp pastes the token, sends the code, taps the test card, and says yes to the hooks and the service.
func (u user) setUp(line string) {
	cmd := u.Command("sh", "-c", line)
	cmd.Stdin = strings.NewReader(fakechat.TelegramToken + "\ny\ny\n")
	setup := testkit.Start(u.T, cmd)
	var code []string
	testkit.Eventually(u.T, "the code", func() bool {
		code = regexp.MustCompile(`\?start=(\w+)\n`).FindStringSubmatch(setup.Output())
		return code != nil
	})
	u.dm.Type("/start " + code[1])
	u.dm.Tap(u.dm.Await("test card"), "It works")
	if exit := setup.Wait(u.T); exit != 0 {
		u.T.Fatalf("setup exited with %d", exit)
	}
}
