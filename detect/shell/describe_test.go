package shell_test

import (
	"fmt"
	"strings"
	"testing"

	"beckon/detect"
	"beckon/detect/shell"
)

// effectNames are in the order of the constants.
const effectNames = "changes may-write installs restores moves-tree searches runs tests may-test checks " +
	"script inline prints version sleeps watches"

func whatItDoes(c shell.Call) string {
	var parts []string
	for i, name := range strings.Fields(effectNames) {
		if c.Does.Any(1 << i) {
			parts = append(parts, name)
		}
	}
	add := func(label string, names ...string) {
		for _, name := range names {
			parts = append(parts, label+":"+name)
		}
	}
	for _, a := range c.Actions {
		for _, e := range a.Edits {
			add("edit", e.Path)
		}
		add("remove", a.Removed...)
		add("restore", a.Restored...)
		add("read", a.Reads...)
		add("add", a.Adds...)
		add("drop", a.Drops...)
	}
	return strings.Join(parts, " ")
}

func TestWhatACommandDoes(t *testing.T) {
	for want, lines := range map[string][]string{
		"changes edit:x.go": {
			"sed -i s/a/b/ x.go", "sed -E -i s/a/b/ x.go", "sed -Ei s/a/b/ x.go", "sed -ri s/a/b/ x.go",
			"sed -ni /a/p x.go", "sed --in-place=.bak --expression=s/a/b/ x.go", "perl -0pi -e s/a/b/ x.go",
			"perl -0777pi -e s/a/b/ x.go", "truncate -s0 x.go", "echo a > x.go", "> x.go", "cp y.go x.go",
			"{ echo a; echo b; } >> x.go", "sudo tee x.go <<< a",
		},
		"changes may-write runs":              {"gofmt -w x.go", "prettier --write .", "black .", "cargo fmt"},
		"changes may-write searches":          {"find . -name a -delete", `find . -exec sed -i s/a/b/ {} \;`},
		"changes may-write":                   {"xargs -n 1 rm", "patch -p1", "git stash", "git checkout topic"},
		"changes may-write moves-tree":        {"git rebase main"},
		"changes remove:a":                    {"rm -rf a", "git rm a", "unlink a"},
		"changes edit:b remove:a":             {"mv a b", "git mv a b"},
		"changes installs runs add:left-pad":  {"npm install left-pad", "pnpm add -D left-pad", "npm i left-pad"},
		"changes installs runs add:pytz":      {"python -m pip install pytz", "uv pip install pytz"},
		"changes installs runs drop:left-pad": {"npm uninstall left-pad", "yarn remove left-pad"},

		"changes may-write restores restore:a.go": {"git checkout a.go", "git checkout -- a.go", "git restore a.go"},
		"changes may-write restores restore:.":    {"git checkout .", "git reset --hard HEAD"},

		"searches": {
			"ag x", "fd x", "rg x", "grep -rn x . | head", "ls", "git grep x", "command -v go", "xargs grep x",
			`find . -exec grep x {} \;`,
		},
		"":                           {"git diff", "git stash list", "git log --grep add", "test -f a"},
		"read:a.go":                  {"cat a.go", "sed -n 1,5p a.go", "cat a.go | tail"},
		"watches read:a.log":         {"cd x && tail a.log"},
		"edit:out.log":               {"echo a > out.log"},
		"runs tests may-test checks": {"go test ./...", "timeout 60 uv run pytest"},
		"runs checks":                {"go vet ./...", "npm run lint", "go mod graph"},
		"may-write runs may-test":    {"./ci.sh", "perl -ne print", "echo 'open"},
		"may-write runs may-test script read:a.py": {"python a.py"},
	} {
		for _, line := range lines {
			if got := whatItDoes(describe(line)); got != want {
				t.Errorf("%s: got %q, want %q", line, got, want)
			}
		}
	}
}

func TestEachEditHasItsOwnText(t *testing.T) {
	for line, want := range map[string]string{
		"cat > a <<A\none\nA\ncat <<'B' > b\n$two\nB": `[{"a" "" "one\n"} {"b" "" "$two\n"}]`,
		"cat <<EOF | tee a\nx = $HOME << 1\nEOF":      `[{"a" "" "x = $HOME << 1\n"}]`,
		"cat > a <<EOF\nEOFError\nEOF":                `[{"a" "" "EOFError\n"}]`,
		"cat > a <<EOF\nEOF":                          `[{"a" "" ""}]`,
		`printf 'x\ny' > a`:                           `[{"a" "" "x\ny"}]`,
		"echo starting; ./generate > a":               `[{"a" "" ""}]`,
		"python - > a <<EOF\nprint(1)\nEOF":           `[{"a" "" ""}]`,
		"sed -i '3s|old|new|' a":                      `[{"a" "old" "new"}]`,
	} {
		var edits []shell.Edit
		for _, a := range describe(line).Actions {
			edits = append(edits, a.Edits...)
		}
		if got := fmt.Sprintf("%q", edits); got != want {
			t.Errorf("%q: got %s, want %s", line, got, want)
		}
	}
}

func TestHowARunEnded(t *testing.T) {
	for _, c := range []struct {
		output     string
		tests      shell.TestResult
		failures   int
		firstError string
	}{
		{"not ok 1 - adds", shell.TestsFailed, 1, "not ok 1 - adds"},
		{"not ok 1 - adds\nok 2 - subtracts", shell.TestsFailed, 1, "not ok 1 - adds"},
		{"Tests: 2 failed, 30 passed", shell.TestsFailed, 2, "Tests: 2 failed, 30 passed"},
		{"Tests: 2 failed\nSnapshots: 0 total\nTime: 1 s\nRan all.", shell.TestsFailed, 2, "Tests: 2 failed"},
		{"3 examples, 1 failure", shell.TestsFailed, 1, "3 examples, 1 failure"},
		{"--- FAIL: TestA\nFAIL\nok  \tb", shell.TestsFailed, 2, "--- FAIL: TestA"},
		{"bash: npm: command not found", shell.TestsFailed, 1, "bash: npm: command not found"},
		{"3 examples, 0 failures", shell.TestsPassed, 0, ""},
		{"3 failed attempts, giving up\nPASS", shell.TestsPassed, 0, ""},
		{"compiling", shell.TestsUnclear, 0, ""},
	} {
		for _, result := range []detect.Result{detect.Succeeded, detect.Unknown} {
			e := detect.Event{Tool: detect.Shell, Input: "npm test | tail", Output: c.output, Result: result}
			got := shell.Describe(e).Ended
			sameCounts := got.Tests == c.tests && got.Failures == c.failures
			if !sameCounts || got.Failed != (c.firstError != "") || append(got.Errors, "")[0] != c.firstError {
				t.Errorf("%q: got %+v", c.output, got)
			}
		}
	}
}

func TestShowingAFailureIsNotFailing(t *testing.T) {
	for _, line := range []string{"cat test.log | tail", "python test_repro.py"} {
		e := detect.Event{Tool: detect.Shell, Input: line, Output: "FAILED a\n2 failed", Result: detect.Succeeded}
		if shell.Describe(e).Ended.Failed {
			t.Errorf("%s failed", line)
		}
	}
}

func TestALongOutputIsReadByItsEndsAndKeptWhole(t *testing.T) {
	padding := strings.Repeat("line\n", 10_000)
	e := detect.Event{Tool: detect.Read, Output: padding + "middle" + padding}
	if c := shell.Describe(e); strings.Contains(c.Output, "middle") || c.Whole() != e {
		t.Errorf("read %d bytes and kept %d of %d", len(c.Output), len(c.Whole().Output), len(e.Output))
	}
}
