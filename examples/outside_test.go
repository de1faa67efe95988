package examples

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"beckon/internal/test/testkit"
)

func TestAnOutsideModuleImportsBeckonAsTheManualSays(t *testing.T) {
	checkout, err := filepath.Abs("..")
	testkit.Check(t, err)
	manual, err := os.ReadFile(filepath.Join(checkout, "docs", "reference", "own-loop.md"))
	testkit.Check(t, err)
	edit := regexp.MustCompile(`(?m)^go (mod edit .*)\ngo mod tidy$`).FindSubmatch(manual)
	if edit == nil {
		t.Fatal("the manual has no recipe")
	}
	editArgs := strings.Fields(string(edit[1]))
	for i, arg := range editArgs {
		editArgs[i] = strings.Replace(arg, "/path/to/beckon", checkout, 1)
	}

	module := t.TempDir()
	// With no network, the checkout's sums stand in for the checksum database.
	for from, to := range map[string]string{"loop/main.go": "main.go", "../go.sum": "go.sum"} {
		content, err := os.ReadFile(from)
		testkit.Check(t, err)
		testkit.Check(t, os.WriteFile(filepath.Join(module, to), content, 0o600))
	}
	// Tidy also wants what only the libraries' own tests import. -e lets it do without those.
	steps := [][]string{{"mod", "init", "outside"}, editArgs, {"mod", "tidy", "-e"}, {"build", "-o", "loop"}}
	for _, args := range steps {
		step := testkit.Go(args...)
		step.Dir, step.Env = module, append(step.Env, "GOPROXY=off", "GOWORK=off")
		if output, err := step.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, output)
		}
	}
	wantHintThenAnswer(t, filepath.Join(module, "loop"))
}
