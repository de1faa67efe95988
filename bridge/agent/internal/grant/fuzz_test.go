package grant

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"beckon/detect/shell"
	"beckon/internal/test/testkit"
)

// What a grant covers is one command, begins as the owner was shown, and has no flag or file that they were not.
// No line is ever run.
func FuzzCommand(f *testing.F) {
	for _, line := range []string{
		`go test -run 'A|B' "./src" -count=1`, "uv run pytest -q a.py", "python3 -m pytest # a", "cat .env",
		"git diff HEAD:.env", "./check.sh quick; ls", "echo \"$(ls)\" > a", "A=b npm run build", "ls \\\n-l",
	} {
		f.Add(line)
	}
	// Each word is looked up as a path, so one that starts at the root would lead out of the test's folder.
	rooted := regexp.MustCompile(`(^|[^\w.])/`)
	repo := testkit.NewRepo(f)
	limits := Limits{Dir: repo.Dir, Protects: func(string) bool { return false }}
	f.Fuzz(func(t *testing.T, line string) {
		if rooted.MatchString(line) {
			t.Skip()
		}
		g, exists := limits.ForCommand(line)
		if !exists {
			return
		}
		parsed := shell.Parse(line)
		if parsed.Unread || parsed.Background || len(parsed.Commands) != 1 {
			t.Fatalf("%+v covers %+v", g, parsed)
		}
		c := parsed.Commands[0]
		program, rest, _ := strings.Cut(g.Prefix+" ", " ")
		if filepath.Base(program) != c.Program || !strings.HasPrefix(strings.Join(c.Args, " ")+" ", rest) {
			t.Errorf("%q covers %+v", g.Prefix, c)
		}
		for _, arg := range c.Args {
			if filepath.Base(arg) == ".env" || strings.HasPrefix(arg, "../") {
				t.Errorf("%+v covers %q", g, arg)
			}
		}
		if wider, exists := limits.ForCommand(line + " --unseen"); exists && Covers(g, wider) {
			if !strings.Contains(line, "#") && !strings.Contains(line, "--unseen") {
				t.Errorf("%+v covers another flag", g)
			}
		}
	})
}
