package shell_test

import (
	"testing"

	"beckon/detect"
	"beckon/detect/shell"
)

func TestExitCodeAndTallyOutrankALog(t *testing.T) {
	const (
		zero, one               = detect.Succeeded, detect.Failed
		passed, failed, unclear = shell.TestsPassed, shell.TestsFailed, shell.TestsUnclear

		noisy = "error: Row 3 failed\n[09:30:01] Job 2 failed: 7 | x\n3 failed logins\nFAILED to connect\n"
		clean = " 12 pass\n 0 fail\n"
	)
	for _, c := range []struct {
		line, output string
		exit         detect.Result
		want         shell.TestResult
	}{
		{"bun test", noisy + clean, zero, passed},
		{"bun test", noisy, zero, passed},
		{"cd web; bun test", noisy, zero, passed},
		{"bun test | tail -9", noisy + clean, zero, passed},
		{"bun test", clean + noisy, detect.Unknown, passed},
		{"bun test && bun run lint", noisy + clean + "Found 1 error.", one, passed},
		{"bun test | grep FAILED", "", one, unclear},
		{"bun test || true", "", zero, unclear},
		{"bun test; echo done", "done", zero, unclear},

		{"bun test", clean, one, failed},
		{"cd web; bun test && echo done", clean, one, failed},
		{"pytest", "14 passed, 1 error", one, failed},
		{"bun test || true", " 11 pass\n 1 fail", zero, failed},
		{"./test.sh", "2 failed, 9 passed in 1s", zero, failed},
		{"node --test | tail", "ℹ pass 3\nℹ fail 1", zero, failed},
		{"pytest a; pytest b", "1 failed, 2 passed in 1s\n\n\n\n\n5 passed in 1s", zero, failed},
		{"go test ./... | tail", "FAIL\tapp/a\t1s\nok  \tapp/b\t1s", zero, failed},
		{"npm test | tail", "npm error code 1", zero, failed},
	} {
		got := shell.Describe(detect.Event{Tool: detect.Shell, Input: c.line, Output: c.output, Result: c.exit}).Ended
		if got.Tests != c.want || c.want == passed && c.exit != one && got.Failed {
			t.Errorf("%s, printing %q: got %+v, want %d", c.line, c.output, got, c.want)
		}
	}
}

func TestFirstErrorPassesOverSummaries(t *testing.T) {
	for output, want := range map[string]string{
		"# Error: Cannot find module 'x'\nnot ok 1\n  error: 'test failed'": "Error: Cannot find module 'x'",
		"not ok 1\n  error: |-\n    Expected 3 but got 2\n  code: 'E'":      "Expected 3 but got 2",
		"AssertionError [ERR_ASSERTION]: 2 == 3\nerror: 'test failed'":      "AssertionError [ERR_ASSERTION]: 2 == 3",
		"FAIL\tapp\nFAIL": "FAIL\tapp",
	} {
		if got := shell.FirstError(output); got != want {
			t.Errorf("%q: got %q, want %q", output, got, want)
		}
	}
}
