package report_test

import (
	"strings"
	"testing"
	"time"

	"beckon/detect"
	"beckon/detect/report"
	"beckon/detect/shell"
	"beckon/detect/watch"
	"beckon/internal/sys/redact"
)

type calls = []detect.Event

func pass(command, output string) detect.Event {
	return detect.Event{Tool: detect.Shell, Input: command, Output: output, Result: detect.Succeeded}
}

func fail(command, output string) detect.Event {
	return detect.Event{Tool: detect.Shell, Input: command, Output: output, Result: detect.Failed}
}

func edit(path, before, after string) detect.Event {
	return detect.Event{Tool: detect.Edit, Path: path, Old: before, New: after, Result: detect.Succeeded}
}

// deedsOf puts the calls a second apart, from the second given.
func deedsOf(from int, events ...detect.Event) (deeds []report.Deed) {
	for i, e := range events {
		entry := watch.Entry{Time: time.Unix(int64(from+i), 0), Calls: shell.DescribeAll(e)}
		deeds = append(deeds, report.DeedsOf(entry, report.Place{Root: "/shop", Dir: "/shop"}, strings.Clone)...)
	}
	return deeds
}

func wantLines(t *testing.T, turn report.Turn, want string) {
	t.Helper()
	var lines []string
	for _, l := range turn.Lines() {
		lines = append(lines, l.String())
	}
	if got := strings.Join(lines, "\n"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

const (
	queueFails = "--- FAIL: TestQueue (0.01s)\nFAIL\tshop/mail\t0.1s\nFAIL"
	mailPasses = "ok  \tshop/mail\t0.1s"
	unknown    = "beckon could not tell the result of "
)

func TestACheckEndsAsItsExitCodeOrItsOwnWordsSay(t *testing.T) {
	for want, call := range map[string]detect.Event{
		"✓ pytest passed":         pass("uv run pytest", "ERROR item 3 failed\n12 passed in 1.2s"),
		"✓ go test ./... passed":  pass("go test ./... 2>&1 | tail -5", mailPasses),
		"✓ go vet ./... passed":   pass("go vet ./... 2>&1 | head", ""),
		"✓ mise run lint passed":  pass("mise run fmt && mise run lint 2>&1 | tail", "[lint] 0 issues."),
		"✓ pnpm typecheck passed": pass("pnpm typecheck 2>&1 | tail", "> tsc --noEmit"),
		"✓ make check passed":     pass("make check > log; echo exit=$?", "exit=0"),

		"✗ go test ./... failed (TestQueue), and was not run again": pass("go test ./... | tail", queueFails),
		"✗ eslint . failed (2 errors), and was not run again": pass("npx eslint . | tail -3",
			"\x1b[31m✖ 3 problems (2 errors, 1 warning)\x1b[0m"),
		"✗ make lint && make test failed, and was not run again": fail("make lint && make test", "no"),
		"✗ go test ./mail failed (TestQueue), and was not run again\n✓ go build ./... passed": fail(
			"go build ./... && go test ./mail && go vet ./...", queueFails),

		"! npm test could not start":        fail("npm test", `npm error Missing script: "test"`),
		"! cargo test ran out of time":      fail("cargo test", "Command timed out after 2m"),
		"! go test -run Gone . ran no test": pass("go test -run Gone .", "ok  \tshop\t0.1s [no tests to run]"),

		unknown + "go test ./a/...": pass("go test ./a/... | grep ok", mailPasses),
		unknown + "go test ./b/...": pass("go test ./b/... | head -1", mailPasses),
		unknown + "go test ./c/...": pass("go test ./c/... > /dev/null; cat old.log", queueFails),
		unknown + "npm run build":   pass("npm run build || true", "done"),
		unknown + "go build .":      fail("go build . && ./shop --wrong", "usage: shop"),
		unknown + "make test":       fail("make fmt && make test", "make: *** [fmt] Error 1"),
		unknown + "make lint":       fail("set -e\ncp a b\nmake lint", "cp: cannot stat 'a'"),
		unknown + "tsc":             pass("tsc | grep retry", ""),
		unknown + "jest":            pass("jest &", ""),
	} {
		wantLines(t, report.Turn{Deeds: deedsOf(0, call)}, want)
	}
}

func TestWhatOnlyLooksOrPreparesIsNoCheck(t *testing.T) {
	for _, command := range []string{
		"ls", "grep -r pytest .", "go list ./...", "go doc fmt", "pytest --collect-only", "npm ci",
		"npm run test:watch",
		"pnpm add vitest", "./test-server.sh", "docker build -t jest .", "echo go test", "cd /tmp/x && git commit -m a",
	} {
		wantLines(t, report.Turn{Deeds: deedsOf(0, pass(command, ""))}, "")
	}
}

func TestARespeltOrWiderRunClearsAFailure(t *testing.T) {
	for failed, rerun := range map[string]string{
		"go test ./mail -run TestQueue":    "go test -count=1 ./...",
		"go test ./mail/":                  "make test",
		"go build ./...":                   "go test ./...",
		"npm test":                         "vitest run",
		"pytest tests/test_a.py::test_one": "pytest -q tests",
		"go test -tags=e2e ./e2e":          "mise run test:e2e",
		"pnpm --filter web lint":           "pnpm lint",
	} {
		deeds := deedsOf(0, fail(failed, "no"), pass(rerun, ""))
		wantLines(t, report.Turn{Deeds: deeds}, "✓ "+rerun+" passed")
	}
}

func TestAnyOtherRunLeavesAFailureStanding(t *testing.T) {
	for failed, rerun := range map[string]string{
		"go test ./...":       "go test ./mail",
		"go test ./mail":      "go test ./cart",
		"go test -race ./...": "go test ./...",
		"pytest":              "npm test",
		"npm run test:e2e":    "npm test",
		"npm run build":       "npm run typecheck",
		"cd web && npm test":  "cd api && npm test",
		"make lint":           "go vet ./...",
		"cargo fmt --check":   "cargo clippy",
		"pytest -q":           "pytest -k 'not queue'",
		"go vet ./...":        "go vet ./... | grep mail",
	} {
		lines := report.Turn{Deeds: deedsOf(0, fail(failed, "no"), pass(rerun, ""))}.Lines()
		if len(lines) == 0 || !lines[0].Wrong() || !strings.Contains(lines[0].Text, " failed") {
			t.Errorf("%s, then %s: %v", failed, rerun, lines)
		}
	}
}

func TestTheOrderOfEditsChecksAndCommitsCounts(t *testing.T) {
	const edited = "Edited retry.go; no commit seen\n"
	code, tests := edit("/shop/retry.go", "a", "b"), pass("go test ./...", mailPasses)
	refused := code
	refused.Result = detect.Failed
	for want, turn := range map[string]calls{
		edited + "✓ go test ./... passed":                                        {code, tests, refused},
		edited + "! go test ./... passed, but before the last edit":              {tests, code},
		edited + "! The agent ran no test, lint or build":                        {code, edit("/tmp/try.go", "a", "b")},
		edited + "! None of the agent's commands is a known test, lint or build": {code, pass("./try", "")},
		"Edited retry.go and README.md; made a commit and pushed\n✓ go test ./... passed": {
			code, tests, edit("README.md", "a", "b"), pass("git commit -am Fix && git push", ""),
		},
		"Edited retry.go; ran git commit (not seen to succeed); no push seen\n✓ go test ./... passed": {
			code, tests, pass("git stash", ""), fail("go test ./...", queueFails), pass("git stash pop", ""),
			pass("git commit -am Fix | tail -1", "hook refused"),
		},
	} {
		wantLines(t, report.Turn{Deeds: deedsOf(0, turn...)}, want)
	}
}

func TestTheChangeIsReadInAnyLanguage(t *testing.T) {
	for _, c := range []struct{ path, before, after, want string }{
		{"a_test.go", "func TestA(t *T) {\nfunc TestB(t *T) {", "func TestA(t *T) {", "1 test removed"},
		{"a_test.go", "func TestA(t *testing.T) {", "func TestB(t *testing.T) {", ""},
		{"test_a.py", "def test_a():", "@pytest.mark.skip\ndef test_a():", "1 skip added"},
		{"a.test.ts", "expect(f(1)).toBe(2)", "expect(f(1)).toBe(3)", "1 expected value changed"},
		{"a.test.ts", "expect(f(1)).toBe(2)", "expect(f(5)).toBe(2)", ""},
		{"ATest.java", "assertEquals(4, f(2));", "assertEquals(5, f(2));", "1 expected value changed"},
		{"ATest.java", `assertEquals(4, f(), "a");`, `assertEquals(4, f(), "b");`, ""},
		{"a_test.go", "if got != 3 {", "if got != 4 {", "1 expected value changed"},
		{"a.ts", "f()", "// @ts-ignore\nf() // TODO: types", "1 suppression added, 1 TODO added"},
		{"a.py", "f()  # noqa", "g()  # noqa\nprint('# TODO')", ""},
		{"a.rs", "1", "todo!()", "1 stub added"},
		{"package.json", `"test": "jest"`, `"test": "jest || true"`, "1 test command narrowed"},
		{"notes.md", "a", "// TODO", ""},
	} {
		tree := &report.Tree{Changes: []report.Change{{Path: c.path, Before: c.before, After: c.after}}}
		want := strings.TrimSuffix("1 file, not committed\n! "+c.path+": "+c.want, "\n! "+c.path+": ")
		wantLines(t, report.Turn{Tree: tree, Unwatched: true}, want)
	}
}

func TestWhatIsMovedOrTakenBackIsNoNews(t *testing.T) {
	const opening = "func TestA(t *testing.T) { // TODO"
	deeds := deedsOf(0,
		edit("a_test.go", opening, "//"), edit("b_test.go", "//", opening),
		edit("c.go", "f()", "f() //nolint"), edit("c.go", "f() //nolint", "g()"), pass("go test ./...", ""))
	wantLines(t, report.Turn{Deeds: deeds},
		"Edited a_test.go, b_test.go and c.go; no commit seen\n✓ go test ./... passed")
}

func TestASecretThatOnlyItsLineGivesAwayIsNotKept(t *testing.T) {
	call := fail(`pytest x {"name": "DB_PASSWORD", "value": "6cf7b25fbcff"}`, "no")
	mask := func(s string) string { return redact.Mask(s) }
	deeds := report.DeedsOf(watch.Entry{Calls: shell.DescribeAll(call)}, report.Place{}, mask)
	if len(deeds) != 1 || !strings.HasPrefix(deeds[0].Text, "pytest x") || strings.Contains(deeds[0].Text, "6cf7") {
		t.Errorf("got %+v", deeds)
	}
}

func TestASendBackEndsAsTheNextRunDoes(t *testing.T) {
	first := deedsOf(0, fail("go test ./...", queueFails))
	reported := report.Turn{Deeds: first}.Lines()
	for want, next := range map[string]calls{
		"Fixed: none of this stands any more.": {pass("go test -v ./...", mailPasses)},
		"Still failing: go test ./...":         {fail("go test ./...", queueFails)},
		"Not run again: go test ./...":         {pass("go test ./cart", "")},
		"Not seen to pass: go test ./...":      {pass("go test ./... | wc -l", "3")},
	} {
		turn := report.Turn{Deeds: append(first[:1:1], deedsOf(10, next...)...)}
		got, fixed := turn.Outcome(reported, time.Unix(5, 0), false)
		if got != want || fixed != strings.HasPrefix(want, "Fixed") {
			t.Errorf("got %q and %v, want %q", got, fixed, want)
		}
	}
}
