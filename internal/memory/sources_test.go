package memory_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"beckon/internal/memory"
	"beckon/internal/test/testkit"
)

func TestFromPromptTakesRules(t *testing.T) {
	for prompt, want := range map[string]string{
		"never touch migrations/":                               "never touch migrations/||[]",
		"Use pnpm, not npm.":                                    "Use pnpm, not npm||[npm]",
		"no, we keep amounts in cents because floats round":     "we keep amounts in cents|floats round|[]",
		"Fix the login bug, and never commit to main":           "never commit to main||[]",
		"Add a date helper.\r\n- Don’t use moment or dayjs\r\n": "Don't use moment or dayjs||[moment dayjs]",
		"From now on, run the linter before committing": "From now on, run the linter before " +
			"committing||[]",
		"Actually, use SQLite instead of Postgres":                  "use SQLite instead of Postgres||[Postgres]",
		"I prefer tabs over spaces":                                 "I prefer tabs over spaces||[spaces]",
		"Don't edit the generated client":                           "Don't edit the generated client||[]",
		"Remember that we deploy on Fridays":                        "we deploy on Fridays||[]",
		"No, the API returns cents, not dollars":                    "the API returns cents, not dollars||[dollars]",
		"Fix the build. In this repo we use uv for installs":        "In this repo we use uv for installs||[]",
		"Use pnpm not npm":                                          "Use pnpm not npm||[npm]",
		"Remember: amounts are in cents":                            "amounts are in cents||[]",
		"no - amounts stay in cents":                                "amounts stay in cents||[]",
		"Do not modify vendor/. Fix the build.":                     "Do not modify vendor/||[]",
		"You can edit migrations/ now":                              "You can edit migrations/ now||[]",
		"```\nnever run this\n```\nPlease always sign your commits": "always sign your commits||[]",
	} {
		var got []string
		for _, r := range memory.FromPrompt(prompt) {
			got = append(got, fmt.Sprint(r.Decision, "|", r.Rationale, "|", r.Rejected))
		}
		if !slices.Equal(got, []string{want}) {
			t.Errorf("%q gives %q, want %q", prompt, got, want)
		}
	}
}

func TestFromPromptLeavesTheRest(t *testing.T) {
	for _, prompt := range []string{
		"", "no", "No, that's wrong", "Add retries to the mail client", "Should we always use pnpm?",
		"never mind the tests", "don't do that",
		"Fix the parser. Don't change the tests.", "Don't commit yet", "Use sqlite for now, not Postgres",
		"Always fails on CI", "Never got the email",
		"We keep getting timeouts", "we always get a 500 from it", "Use a map instead of a slice in parseArgs()",
		"Use the logs to find the bug", "Keep going",
		"Don't worry about the docs", "It hangs and never returns", "The function should never return nil",
		"Remember to update the docs", "Actually, add a test too",
		"x.py:3: DeprecationWarning: foo is old. Use bar instead of foo.", "// never call this twice\nfunc f() {}",
		"> Always use HTTPS\nwhat does this mean",
		"Here is the log\n    never reached state READY", "Write a script that opens the file and never closes it",
		"no, we need a test for it",
	} {
		if got := rulesIn(prompt); len(got) > 0 {
			t.Errorf("%q gives %q", prompt, got[0].Decision)
		}
	}
}

func TestFromPlan(t *testing.T) {
	r := memory.FromPlan("# Plan: Cache sessions\n\n1. Use SQLite instead of Redis because we run one host.\n2. " +
		"Edit `store/session.go`\n```go\nfunc secretSauce()\n```\n")
	if r.Intent != "Cache sessions" || r.Rationale != "we run one host" ||
		!slices.Equal(r.Rejected, []string{"Redis"}) || !slices.Equal(r.Files, []string{"store/session.go"}) {
		t.Errorf("%+v", r)
	}
	testkit.Lacks(t, r.Decision, "secretSauce")
}

func TestFromChangelog(t *testing.T) {
	want := []string{"LOG@1.2.0 2024-03-05 Retry on timeouts", "LOG@1.2.0 2024-03-05 Drop Python 2",
		"LOG@1.1 2024-03-05 First release."}
	for _, content := range []string{
		"# Changelog\nAbout this file.\n## [Unreleased]\n- Soon\n## [1.2.0] - 2024-03-05\n### Fixed\n- Retry " +
			"on\n  timeouts\n- Drop Python 2\n\n## v1.1\nFirst release.\n\n[1.2.0]: https://example.com\n",
		"# 1.2.0 (March 5th, 2024)\n* Retry on timeouts\n* Drop Python 2\n```\n# 9.9\n```\n# 1.1\nFirst release.",
		"Version 2.0\n---\n\nUnreleased\n\n- Soon\n\nVersion 1.2.0\n---\n\nReleased 2024-03-05\n\n- Retry on " +
			"`timeouts <https://example.com>`__\n- Drop [Python 2](https://example.com)\n\n1.1\n---\nFirst release.",
		"shop 1.2.0 (2024-03-05)\n=======\n\nFixes\n-----\n\n- Retry on\n\n  timeouts\n\n- Drop Python 2\n\n" +
			"Version 1.1\n======\n\nFirst release.\n",
	} {
		for _, saved := range []string{content, "\ufeff" + strings.ReplaceAll(content, "\n", "\r\n")} {
			var got []string
			for _, r := range memory.FromChangelog("LOG", saved, time.Now()) {
				got = append(got, r.Ref+" "+r.Time.Format(time.DateOnly)+" "+r.Decision)
			}
			if !slices.Equal(got, want) {
				t.Errorf("%q gives %q", saved, got)
			}
		}
	}
}

func TestConcerns(t *testing.T) {
	r := memory.Record{Files: []string{"migrations/", "api/*.proto", "mail/retry.go"}}
	for file, want := range map[string]bool{"db/migrations/1.sql": true, "api/user.proto": true, "mail": true,
		"retry.go": true, "old_migrations/1.sql": false, "mail/send.go": false} {
		if r.Concerns(file) != want {
			t.Errorf("%s: want %v", file, want)
		}
	}
}

func FuzzSources(f *testing.F) {
	f.Add("No, never use İ `a.b()` ./x/, not y because\n# 1.0\n- z. Keep a in b")
	f.Fuzz(func(t *testing.T, text string) {
		records := slices.Concat(memory.FromPrompt(text), memory.FromChangelog("LOG", text, time.Now()),
			[]memory.Record{memory.FromNote(text), memory.FromPlan(text),
				memory.FromTurn(text, text, []string{text}, true), commit(text)})
		s := newStore(t)
		add(t, s, records...)
		search(t, s, memory.Query{Text: text, Files: []string{text}})
	})
}
