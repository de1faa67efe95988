package loop

import (
	"slices"
	"testing"

	"beckon/detect"
	"beckon/internal/test/testkit"
)

func refusedEdit(how, why string) detect.Event {
	return detect.Event{Tool: detect.Edit, Path: "a.go", Input: how, Output: why, Result: detect.Failed}
}

func tool(input, output string) detect.Event {
	return detect.Event{Tool: detect.Other, Input: input, Output: output, Result: detect.Succeeded, MayWrite: true}
}

func TestOneBatchIsOneAttempt(t *testing.T) {
	for name, c := range map[string]struct {
		batch events
		moves int
	}{
		"rejected edits": {slices.Repeat(events{refusedEdit("x", "No match")}, 6), 3},
		"one failure":    {slices.Repeat(events{fail("./check", "error: no")}, 6), 3},
		"one result":     {slices.Repeat(events{pass("true", "")}, 6), 4},
	} {
		var d Detector
		for move := 1; move <= c.moves; move++ {
			if v := d.see(c.batch...); (v.Kind == detect.Trouble) != (move == c.moves) {
				t.Errorf("%s, move %d: got %+v", name, move, v)
			}
		}
	}
	round := events{read("a.go", "package a"), read("b.go", "package b")}
	if v := new(Detector).see(slices.Repeat(round, 4)...); v.Kind == detect.Trouble {
		t.Errorf("one batch went round: %+v", v)
	}
}

func TestRepeatsThatGetSomewhere(t *testing.T) {
	const red = "--- FAIL: TestSum\nFAIL"
	month := func(i int) string { return f("heading: month %c%c", 'a'+i%26, 'a'+i/26) }
	id := func(i int) string { return f("%07x", 0xabc0000+i*4099) }
	for name, round := range map[string]func(i int) events{
		"paging in a browser": func(i int) events {
			return events{tool(`click {"label":"Next"}`, "Clicked"), tool("snapshot {}", month(i))}
		},
		"paging from the shell": func(i int) events {
			return events{pass("browser click next", "Done"), pass("browser snapshot", month(i))}
		},
		"a bisect by hand": func(i int) events {
			return events{pass("git checkout "+id(i), "HEAD is now at "+id(i)), fail("go test ./sum", red)}
		},
		"a quiet bisect on one line": func(i int) events {
			return events{fail(f("git checkout -q main~%d && go test ./sum", i), red)}
		},
		"a bisect over releases": func(i int) events {
			return events{pass(f("git checkout -q v1.%d.0", i), ""), fail("go test ./sum", red)}
		},
		"an edit that another writer overtakes": func(i int) events {
			return events{refusedEdit("x", "File has been modified since read"), read("a.go", month(i))}
		},
	} {
		if calls, v := firstTrouble(round); calls > 0 {
			t.Errorf("%s: after %d calls, %s", name, calls, v.Evidence)
		}
	}
}

func TestClickingThatChangesNothingIsALoop(t *testing.T) {
	calls, _ := firstTrouble(func(int) events {
		return events{tool(`click {"label":"Next"}`, "Clicked"), tool("snapshot {}", "heading: May")}
	})
	if calls != 6 {
		t.Errorf("found after %d calls", calls)
	}
}

func TestWaitingBeforeARetryStartsTheCountAfresh(t *testing.T) {
	var d Detector
	down := fail("./publish", "error: the service is unavailable")
	for i, e := range (events{down, down, pass("sleep 30 && echo awake", "awake"), down, down}) {
		if v := d.see(e); v.Kind == detect.Trouble {
			t.Errorf("call %d: %s", i, v.Evidence)
		}
	}
	if d.see(down).Kind != detect.Trouble {
		t.Error("three failures in a row are a loop")
	}
}

func TestEditThatMissesAfterReadingGetsOtherAdvice(t *testing.T) {
	calls, v := firstTrouble(func(i int) events {
		return events{refusedEdit(f("try %d", i), "No match"), read("a.go", f("page %d", i))}
	})
	if calls != 5 {
		t.Errorf("found after %d calls", calls)
	}
	testkit.Contains(t, v.Advice, "whitespace")
}

func TestOneCommandIsNotCalledVaried(t *testing.T) {
	const tap = "# Error: Cannot find module './sum'\nnot ok 1 - sum.test.js\n  duration_ms: %d.%d\n" +
		"  error: 'test failed'\n# pass 0\n# fail 1\n# duration_ms %d.5\n"
	for wanted, output := range map[int]func(i int) string{
		3: func(i int) string { return f(tap, 40+i, 100+i, 50+i) },
		4: func(i int) string { return f("seed is %d\n"+tap, i, 1, 1, 1) },
	} {
		calls, v := firstTrouble(func(i int) events { return events{fail("node --test", output(i))} })
		if calls != wanted {
			t.Errorf("found after %d calls, want %d", calls, wanted)
		}
		testkit.Contains(t, v.Evidence+v.Advice, "Cannot find module './sum'", "the same command")
		testkit.Lacks(t, v.Evidence+v.Advice, "Varying", "test failed")
	}
}
