package loop

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"beckon/detect"
	"beckon/detect/shell"
	"beckon/internal/test/testkit"
)

type events = []detect.Event

func pass(command, output string) detect.Event {
	return detect.Event{Tool: detect.Shell, Input: command, Output: output, Result: detect.Succeeded}
}

func fail(command, output string) detect.Event {
	return detect.Event{Tool: detect.Shell, Input: command, Output: output, Result: detect.Failed}
}

func read(path, content string) detect.Event {
	return detect.Event{Tool: detect.Read, Path: path, Input: path, Output: content, Result: detect.Succeeded}
}

func change(path, how string) detect.Event {
	return detect.Event{
		Tool: detect.Edit, Path: path, Input: how, Output: "The file " + path + " has been updated.",
		Result: detect.Succeeded,
	}
}

var f = fmt.Sprintf

func (d *Detector) see(move ...detect.Event) detect.Verdict {
	return d.Observe(shell.DescribeAll(move...)...)
}

// firstTrouble plays rounds until the detector speaks, and returns the number of calls that took, or 0.
func firstTrouble(round func(i int) events) (calls int, v detect.Verdict) {
	var d Detector
	for i := range 60 {
		for _, e := range round(i) {
			calls++
			v = d.see(e)
			if v.Kind == detect.Trouble {
				return calls, v
			}
		}
	}
	return 0, v
}

func TestLoopsAreFoundAndNamed(t *testing.T) {
	for name, c := range map[string]struct {
		round    func(i int) events
		calls    int
		evidence string
	}{
		"same failure": {func(int) events {
			return events{fail("go test ./mail", "retry.go:4: undefined: jitter\nFAIL")}
		}, 3, "undefined: jitter"},
		"silent failure": {func(int) events { return events{fail("./check", "")} }, 3, "(no output)"},
		"failure behind a pipe": {func(int) events {
			return events{pass("make 2>&1 | tail -5", "a.c:1: error: no x")}
		}, 3, "error: no x"},
		"changing times and ids": {func(i int) events {
			return events{
				fail("./deploy", f("10:04:%02d request %08x-25e3-475f-b6ac-3d120380184a denied after %d.%ds (pid %d)",
					i, i*7919, i, i, 90+i)),
			}
		}, 3, "denied"},
		"changing flags": {func(i int) events {
			return events{
				fail(f("npm test --retries %d --seed=%d %s", i, i, strings.Repeat("-v ", i)),
					f("Error: Cannot find module 'pg' (try %d)", i)),
			}
		}, 4, "Cannot find module 'pg'"},
		"changing programs": {func(i int) events {
			return events{
				fail([]string{"npm test", "yarn test", "npx jest", "pnpm test"}[i%4], "Error: Cannot find module 'pg'"),
			}
		}, 4, "the same error"},
		"a flag before the target": {func(i int) events {
			return events{
				fail([]string{"make all", "make -k all", "make -B all", "make all -j4"}[i%4], "a.c:1: error: no x"),
			}
		}, 4, "the same error"},
		"a failure that mentions pending": {func(int) events {
			return events{fail("./migrate", "Migrations are pending")}
		}, 12, "pending"},
		"a server restarted after each edit": {func(i int) events {
			return events{
				change("s.js", f("guess %d", i)),
				fail("node s.js & sleep 2; curl localhost", "TypeError: x is undefined"),
			}
		}, 12, "TypeError"},
		"a mixed summary behind a pipe": {func(int) events {
			return events{pass("pytest -q | tail -2", "FAILED test_a\n1 failed, 8 passed in 0.3s")}
		}, 3, "failed 3 times"},
		"same result": {func(int) events {
			return events{pass("git status", "nothing to commit")}
		}, 4, "`git status` gave the same result"},
		"cycle": {func(int) events {
			return events{pass("ls", "a b"), read("a", "text")}
		}, 6, "2 calls went round 3 times"},
		"edit and undo": {func(int) events {
			return events{change("a.go", "x to y"), change("a.go", "y to x")}
		}, 6, "went round"},
		"rejected edits": {func(i int) events {
			return events{
				{Tool: detect.Edit, Path: "a.go", Input: f("try %d", i),
					Output: f("String to replace not found: try %d", i), Result: detect.Failed},
			}
		}, 4, "edits of `a.go` in a row were rejected"},
		"rereading": {func(int) events { return events{read("a.go", "package a")} }, 4, "`a.go` was read 4 times"},
		"edits that change nothing": {func(i int) events {
			return events{
				change("a.go", f("guess %d", i)),
				fail("go test", f("--- FAIL: TestA (0.%02ds)\n a_test.go:%d: got 2", i, 10+i)),
			}
		}, 12, "despite the work in between"},
		"an unmoved reproduction": {func(i int) events {
			return events{change("a.py", f("guess %d", i)), pass("python repro.py", "total: 7")}
		}, 12, "printed the same"},
		"polling that only gets errors": {func(int) events {
			return events{fail("sleep 5; curl localhost", "curl: Connection refused")}
		}, 12, "Connection refused"},
	} {
		if calls, v := firstTrouble(c.round); calls != c.calls || !strings.Contains(v.Evidence, c.evidence) {
			t.Errorf("%s: after %d calls, said %q; want %d calls and %q", name, calls, v.Evidence, c.calls, c.evidence)
		}
	}
}

func TestLookAlikesStayQuiet(t *testing.T) {
	for name, round := range map[string]func(i int) events{
		"polling CI":           func(int) events { return events{pass("gh run view 42", "* build (ID 7)")} },
		"polling with a sleep": func(int) events { return events{pass("sleep 30 && ./status.sh", "3 of 9 jobs")} },
		"sleeping between polls": func(int) events {
			return events{pass("sleep 30", ""), pass("curl -s ci/job/1", "3 of 9 jobs")}
		},
		"polling that exits 8":    func(int) events { return events{fail("gh pr checks", "build\tpending\t0")} },
		"polling a status script": func(int) events { return events{pass("./ci-status", `{"state": "running"}`)} },
		"watching a log":          func(int) events { return events{pass("tail -n 3 build.log", "compiling")} },
		"waiting on a task": func(int) events {
			return events{{Tool: detect.Wait, Input: "1", Output: "no output"}}
		},
		"paging": func(i int) events { return events{read("big.go", f("%d\tline", 1000*i))} },
		"paging in the shell": func(i int) events {
			return events{pass(f("sed -n %d,%dp log", i*50, i*50+49), f("ERROR at %d", i))}
		},
		"one check, many files": func(i int) events {
			return events{fail(f("./lint --strict src/f%d.go", i), "error: no licence header")}
		},
		"one pass, many files": func(i int) events {
			return events{pass(f("python check.py f%d.py", i), "no findings here")}
		},
		"searches that find nothing": func(i int) events {
			return events{
				{Tool: detect.Search, Input: f("name%d", i), Output: "No matches found"},
				fail(f("grep -q x f%d", i), ""),
			}
		},
		"missing files": func(i int) events {
			return events{
				{Tool: detect.Read, Path: f("p%d/README", i), Output: "File does not exist.", Result: detect.Failed},
			}
		},
		"a review that returns to one file": func(i int) events {
			return events{
				read("types.go", "types"), read(f("a%d.go", i), f("a%d", i)), pass(f("rg Name%d", i), f("hit %d", i)),
			}
		},
		"fewer failures each time": func(i int) events {
			return events{
				change("a.go", f("fix %d", i)), fail("pytest",
					f("FAILED test_a\n%d failed, %d passed in 1.%ds", 99-i, i, i)),
			}
		},
		"fewer failures, edited in the shell": func(i int) events {
			return events{fail(f("sed -i s/a%d/b/ x.py && pytest", i), f("FAILED test_a\n%d failed", 99-i))}
		},
		"tests that stay green": func(i int) events {
			return events{
				change("a.go", f("step %d", i)), pass("go test ./...", "ok  shop"), pass("node spec.js", "12 passing"),
				pass("go vet", ""),
			}
		},
		"green suites that print more": func(i int) events {
			return events{
				change("a.py", f("step %d", i)), pass("python manage.py test", "OK\nDestroying test database"),
				pass("node build.js", "3 bundles"), pass("npm test", "Error: network down\n12 of 12"),
			}
		},
		"edits by a subagent or a server": func(i int) events {
			return events{
				{Tool: detect.Other, Input: f("Agent step %d", i), Output: "done", Result: detect.Succeeded},
				pass("go vet", ""),
			}
		},
		"watching a log from its folder": func(int) events {
			return events{pass("cd /p && tail -3 build.log", "compiling")}
		},
		"red, green, next": func(i int) events {
			return events{
				change("a_test.go", f("test %d", i)), fail("make test", "FAIL"), change("a.go", f("code %d", i)),
				pass("make test", "ok"),
			}
		},
	} {
		if calls, v := firstTrouble(round); calls != 0 {
			t.Errorf("%s: after %d calls, said %q", name, calls, v.Evidence)
		}
	}
}

func stuck() *Detector {
	var d Detector
	for range 5 {
		d.see(fail("make", "error: no x"))
	}
	return &d
}

func TestALoopEnds(t *testing.T) {
	if v := stuck().see(pass("make -j2", "built")); v.Kind != detect.Recovered {
		t.Error("a passing run did not end the loop")
	}
	d := stuck()
	for i := 1; i <= stepsToRecover; i++ {
		if v := d.see(read(f("f%d", i), f("text %d", i))); (v.Kind == detect.Recovered) != (i == stepsToRecover) {
			t.Errorf("after %d other steps, the finding is %v", i, v.Kind)
		}
	}
	d = stuck()
	if d.Finish().Kind != detect.Nothing {
		t.Error("giving up counted as a recovery")
	}
	d.see(change("a.c", "add x"))
	if d.Finish().Kind != detect.Recovered {
		t.Error("a change before the end of the turn did not count as a recovery")
	}
}

func TestStateFromBeforeTheBroadRulesCarriesOn(t *testing.T) {
	var d Detector // Two runs of `make` that failed.
	const stored = `{"recent":[` +
		`{"c":3033677433,"o":3536365216,"e":3536365216,"p":3203167613,"t":84696351,"f":9},` +
		`{"c":3033677433,"o":3536365216,"e":3536365216,"p":3203167613,"t":84696351,"f":1}]}`
	testkit.Check(t, json.Unmarshal([]byte(stored), &d))
	if v := d.see(fail("make", "error: no x")); !strings.Contains(v.Evidence, "failed 3 times") {
		t.Errorf("got %+v", v)
	}
}

func TestStateIsBoundedAndHoldsNoText(t *testing.T) {
	var d Detector
	for i := range 5000 {
		// An edit with several long lines is the largest step.
		d.see(replace(f("secret%d.go", i), "the old secret line\nand a second secret",
			f("the new secret, %d\nand a third secret", i)))
		if i%10 == 0 {
			d.see(fail(f("secret %d", i), "secret"))
		}
	}
	if state, err := json.Marshal(d); err != nil || len(state) > 5<<10 || strings.Contains(string(state), "secret") {
		t.Errorf("%d bytes, %v: %s", len(state), err, state)
	}
}

func TestEvidenceIsMasked(t *testing.T) {
	_, v := firstTrouble(func(int) events {
		return events{fail("psql postgres://app:hunter2@db", "error: PASSWORD=hunter2 is wrong")}
	})
	if strings.Contains(v.Evidence, "hunter2") || !strings.Contains(v.Evidence, "psql") {
		t.Errorf("got %q", v.Evidence)
	}
}
