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
	return fail(command, f("CONFLICT (content): Merge conflict in lock.json\nerror: could not apply abc%04d... Update",
		commit))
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
		"cherry-pick": func(i int) events {
			return events{pass("git cherry-pick "+word(i), "[main] "+word(i)), redTest()}
		},
		"a silent revert":       func(i int) events { return events{pass("git revert -n "+word(i), ""), redTest()} },
		"rebase, taking a side": rebase(pass("git checkout --theirs lock.json", "Updated 1 path from the index")),
		"rebase, resetting":     rebase(pass("git checkout main -- lock.json", "")),
		"rebase, editing":       rebase(replace("lock.json", "<<<<<<< HEAD", "")),
	})
	wantHint(t, "failed 3 times", func(int) events {
		return events{fail("git rebase --continue", "lock.json: needs merge")}
	})
	wantHint(t, "went round 3 times", func(int) events {
		return events{conflict("git rebase main", 1), pass("git rebase --abort", "")}
	})
	wantHint(t, "went round 3 times", func(int) events {
		return events{pass("git pull", "Already up to date."), redTest()}
	})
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
	wantHint(t, "3 times despite the calls", func(i int) events {
		return events{redTest(), pass("./fix "+word(i), "")}
	})
	wantHint(t, "3 times despite the calls", func(i int) events {
		return events{pass("rm -r cache", ""), redTest(), read(word(i), word(i))}
	})
}

func TestOneScriptMayDoManyJobs(t *testing.T) {
	const banner = "Loaded template set from ./templates; generation complete"
	job := func(command string) func(int) events {
		return func(i int) events { return events{pass(f(command, word(i)), banner)} }
	}
	wantQuiet(t, rounds{
		"a flag's value": job("python3 gen.py --name %s"),
		"a joined value": job("node gen.js --name=%s"),
		"a number":       func(i int) events { return events{pass(f("python3 gen.py --shard %d", i), banner)} },
		"inline":         job(`python3 -c "import app; app.migrate('%s')"`),
	})
	wantHint(t, "4 similar calls", job("python3 gen.py --name users --%s"))
	wantHint(t, "the same error", func(i int) events {
		return events{fail("python3 gen.py --name "+word(i), "KeyError: 'root'")}
	})
}

func TestAGuardMayBeBrokenToProveEachTest(t *testing.T) {
	prove := func(i int, failure string) events {
		return events{
			replace("a_test.go", "// end", "func Test"+word(i)), pass("go test", "ok"),
			replace("a.go", "if guard {", "if false {"), fail("go test", failure),
			replace("a.go", "if false {", "if guard {"), pass("go test", "ok"),
		}
	}
	wantQuiet(t, rounds{"a new test fails each time": func(i int) events { return prove(i, "--- FAIL: Test"+word(i)) }})
	wantHint(t, "back and forth", func(i int) events { return prove(i, "--- FAIL: TestA") })
}

func TestARefactorMayLeaveTheOutputAlone(t *testing.T) {
	annotate := func(name string) detect.Event {
		return replace("lib.py", "def "+name+"(x):", "def "+name+"(x: int) -> int:")
	}
	demo := pass("python3 demo.py", longAnswer)
	wantQuiet(t, rounds{"annotations": func(i int) events {
		return events{annotate("f" + word(i)), annotate("g" + word(i)), demo}
	}})
	wantHint(t, "printed the same 6 times", func(i int) events { return events{rewrite("lib.py", i), demo} })
	wantHint(t, "failed the same way 6 times", func(i int) events { return events{annotate(word(i)), redTest()} })
}

func TestAnAuditMayFindNothing(t *testing.T) {
	audit := func(i int, name string) events {
		round := events{fail("cat "+name+".md", "cat: "+name+".md: No such file or directory"),
			fail("ls "+name, "ls: "+name+": No such file or directory")}
		for n := range 8 {
			round = append(round, search(word(8*i+n), "No matches found"))
		}
		return round
	}
	wantQuiet(t, rounds{"files asked for once": func(i int) events { return audit(i, word(i)) }})
	wantHint(t, "found nothing", func(i int) events { return audit(i, "docs") })
}
