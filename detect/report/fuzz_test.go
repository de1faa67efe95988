package report_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"beckon/detect/report"
	"beckon/internal/test/testkit"
)

func isGood(l report.Line) bool { return l.Mark == report.Good }

// No output makes a check pass that exited with an error, and a hook's stored deeds say what a replay's do.
func FuzzChecks(f *testing.F) {
	f.Add("go test ./... 2>&1 | tail -5", queueFails, "go test -run 'TestQueue|A' ./mail", false)
	f.Add("cd web && CI=1 npx eslint . && npm test", "✖ 3 problems (2 errors, 1 warning)", "pnpm -r lint", true)
	f.Add("make check > log; echo exit=$?", "exit=0\n12 passed in 1.2s\n"+mailPasses, "pytest a.py::b -k c", false)
	f.Add("git stash; rm a.go; git commit -am x", "[main 1a2b3c4] x\nTo a\n 1..2  b -> b", "git push", false)
	f.Fuzz(func(t *testing.T, command, output, next string, failed bool) {
		// All of these come as JSON.
		command, output = strings.ToValidUTF8(command, ""), strings.ToValidUTF8(output, "")
		next = strings.ToValidUTF8(next, "")
		for _, check := range []string{"go test ./...", "npm test", "cd api && pytest -q"} {
			lines := report.Turn{Deeds: deedsOf(0, fail(check, output))}.Lines()
			if slices.ContainsFunc(lines, isGood) || !slices.ContainsFunc(lines, report.Line.Wrong) {
				t.Errorf("%s failed, and the report is %q", check, lines)
			}
		}

		first := pass(command, output)
		if failed {
			first = fail(command, output)
		}
		deeds := deedsOf(0, first, pass(next, ""))
		stored, err := json.Marshal(deeds)
		testkit.Check(t, err)
		lines := report.Turn{Deeds: deeds}.Lines()
		fromStore := report.Turn{Deeds: testkit.Decode[[]report.Deed](t, string(stored))}.Lines()
		if !slices.Equal(fromStore, lines) {
			t.Errorf("once stored it is %q, not %q", fromStore, lines)
		}
	})
}

func factsOf(changes ...report.Change) []report.Line {
	lines := report.Turn{Tree: &report.Tree{Changes: changes}}.Lines()
	return slices.DeleteFunc(lines, func(l report.Line) bool { return l.Topic != report.OfFile })
}

// Lines that only moved are held against nobody, and the kind of line break changes no fact.
func FuzzChanges(f *testing.F) {
	f.Add("a_test.go", "func TestA(t *testing.T) {\n\tassert.Equal(t, 1, a)\n}",
		"t.Skip() // TODO\nassert.Equal(t, 2, a)")
	f.Add("src/a.py", "return 1", "raise NotImplementedError  # noqa")
	f.Add("Makefile", "go test ./...\nnpm test", "go test -short ./... || true")
	f.Fuzz(func(t *testing.T, path, before, after string) {
		before, after = before+"\n", after+"\n"
		if facts := factsOf(report.Change{Path: path, Before: before + after, After: after + before}); len(facts) > 0 {
			t.Errorf("lines changed places, and the report is %q", facts)
		}
		plain := factsOf(report.Change{Path: path, Before: before, After: after})
		saved := factsOf(report.Change{Path: path, Before: before, After: strings.ReplaceAll(after, "\n", "\r\n")})
		if !slices.Equal(saved, plain) {
			t.Errorf("as saved on Windows it is %q, not %q", saved, plain)
		}
	})
}
