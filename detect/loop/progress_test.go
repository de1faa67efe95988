package loop

import (
	"strings"
	"testing"

	"beckon/detect"
)

type rounds = map[string]func(i int) events

func wantQuiet(t *testing.T, cases rounds) {
	t.Helper()
	for name, round := range cases {
		if calls, v := firstTrouble(round); calls != 0 {
			t.Errorf("%s: after %d calls, said %q", name, calls, v.Evidence)
		}
	}
}

func wantHint(t *testing.T, evidence string, round func(i int) events) {
	t.Helper()
	if calls, v := firstTrouble(round); calls == 0 || !strings.Contains(v.Evidence, evidence) {
		t.Errorf("after %d calls, said %q; want %q", calls, v.Evidence, evidence)
	}
}

func redTest() detect.Event { return fail("go test ./x", "--- FAIL: TestX\nFAIL") }

// conflict differs from one commit to the next only in the commit's id.
func conflict(command string, commit int) detect.Event {
	return fail(command, f("CONFLICT (content): Merge conflict in lock.json\nerror: could not apply abc%04d... Update", commit))
}

func TestGoingThroughCommitsIsProgress(t *testing.T) {
	bisecting := func(i int) string { return f("Bisecting: %d revisions left\n[abc%04d] %s", 99-i, i, word(i)) }
	rebase := func(settle detect.Event) func(int) events {
		return func(i int) events {
			return events{conflict("git rebase --continue", i), settle, pass("git add lock.json", "")}
		}
	}
	wantQuiet(t, rounds{
		"bisect": func(i int) events { return events{redTest(), pass("git bisect bad", bisecting(i))} },
		"bisect and test in one line": func(i int) events {
			return events{fail("git bisect bad && go test ./x", bisecting(i)+"\n--- FAIL: TestX")}
		},
		"cherry-pick":           func(i int) events { return events{pass("git cherry-pick "+word(i), "[main] "+word(i)), redTest()} },
		"a silent revert":       func(i int) events { return events{pass("git revert -n "+word(i), ""), redTest()} },
		"rebase, taking a side": rebase(pass("git checkout --theirs lock.json", "Updated 1 path from the index")),
		"rebase, resetting":     rebase(pass("git checkout main -- lock.json", "")),
		"rebase, editing":       rebase(replace("lock.json", "<<<<<<< HEAD", "")),
	})
	wantHint(t, "failed 3 times", func(int) events { return events{fail("git rebase --continue", "lock.json: needs merge")} })
	wantHint(t, "went round 3 times", func(int) events { return events{conflict("git rebase main", 1), pass("git rebase --abort", "")} })
	wantHint(t, "went round 3 times", func(int) events { return events{pass("git pull", "Already up to date."), redTest()} })
}

func TestAToolThatMayWriteCountsAsAnEdit(t *testing.T) {
	server := func(input, output string) detect.Event {
		return detect.Event{Tool: detect.Other, Input: input, Output: output, Result: detect.Succeeded, MayWrite: true}
	}
	calls, v := firstTrouble(func(i int) events { return events{server("replace_body "+word(i), "OK"), redTest()} })
	if calls != 12 || !strings.Contains(v.Evidence, "6 times despite the work") {
		t.Errorf("after %d calls, said %q", calls, v.Evidence)
	}
	wantHint(t, "same result 4 times", func(int) events { return events{server("replace_body a", "OK")} })
	wantQuiet(t, rounds{"polling": func(int) events { return events{server("job_status 1", "queued")} }})
}

func TestAHintSaysNothingChangedOnlyIfNothingCouldHave(t *testing.T) {
	wantHint(t, "3 times with nothing changed", func(i int) events { return events{redTest(), read(word(i), word(i))} })
	wantHint(t, "3 times despite the calls", func(i int) events { return events{redTest(), pass("./fix "+word(i), "")} })
	wantHint(t, "3 times despite the calls", func(i int) events {
		return events{pass("rm -r cache", ""), redTest(), read(word(i), word(i))}
	})
}
