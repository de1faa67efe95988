package loop

import (
	"strings"
	"testing"
	"time"

	"beckon/detect"
)

func replace(path, old, with string) detect.Event {
	e := change(path, f("%q to %q", old, with))
	e.Old, e.New = old, with
	return e
}

// rewrite is version i of one function, in place of the one before.
func rewrite(path string, i int) detect.Event {
	const body = "func Backoff(attempt int) time.Duration {\n\treturn base << attempt / %d\n}"
	return replace(path, f(body, i), f(body, i+1))
}

func search(pattern, found string) detect.Event {
	return detect.Event{Tool: detect.Search, Input: pattern, Output: found, Result: detect.Succeeded}
}

// word is different for each i, and has no digit that could be taken for a time or an id.
func word(i int) string { return string(rune('a'+i/26)) + string(rune('a'+i%26)) + "x" }

func deadEnd(i int) events {
	return events{
		search("config "+word(i), "No matches found"),
		fail("cat "+word(i)+".yml", "cat: "+word(i)+".yml: Permission denied"),
		fail("ls conf/"+word(i), "ls: cannot access 'conf/"+word(i)+"': Not a directory"),
	}
}

const longAnswer = "Backoff(3) is 800ms, and the limit for this client is 30s"

func TestWorkThatGoesNowhereIsFoundAndNamed(t *testing.T) {
	for name, c := range map[string]struct {
		round    func(i int) events
		calls    int
		evidence string
	}{
		"an edit undone among other work": {func(i int) events {
			return events{replace("a.go", word(i%2), word((i+1)%2)), read(word(i), word(i))}
		}, 7, "4 edits of `a.go` went back and forth"},
		"a file reset again and again": {func(i int) events {
			return events{
				pass(f("sed -i %dd a.py", i+1), ""), pass("git checkout a.py", "Updated 1 path from the index"),
			}
		}, 8, "threw changes away 4 times"},
		"many edits, one result": {func(i int) events {
			return events{change("a.go", word(i)), change("b.go", word(i)), fail("go test", "--- FAIL: TestA")}
		}, 12, "same result as it did 6 edits ago"},
		"one function rewritten between two failures": {func(i int) events {
			return events{rewrite("a.go", i), fail("go test", "--- FAIL: Test"+word(i%2))}
		}, 13, "7 edits of one file went over the same lines"},
		"one question in other words": {func(i int) events {
			return events{pass(f(`python -c "import mail as %s; print(%[1]s.explain())"`, word(i)), longAnswer)}
		}, 4, "4 similar calls"},
		"programs that are not there": {func(i int) events {
			program := []string{"mvn", "gradle", "sudo ant", "javac"}[i%4]
			return events{fail(program+" build", "bash: "+program+": command not found"), read(word(i), word(i))}
		}, 7, "4 commands needed a program or module"},
		"a module that is not there": {func(i int) events {
			return events{
				change("a.py", word(i)), fail("python "+word(i)+".py", "ModuleNotFoundError: No module named 'yaml'"),
			}
		}, 8, "No module named 'yaml'"},
		"one command after another": {func(i int) events {
			return events{fail("./start-"+word(i), "error: bad "+word(i))}
		}, 4, "4 commands failed"},
		"dead ends": {deadEnd, 9, "9 of the last 9 calls"},
	} {
		if calls, v := firstTrouble(c.round); calls != c.calls || !strings.Contains(v.Evidence, c.evidence) {
			t.Errorf("%s: after %d calls, said %q; want %d calls and %q", name, calls, v.Evidence, c.calls, c.evidence)
		}
	}
}

func TestLongWorkThatGetsSomewhereStaysQuiet(t *testing.T) {
	for name, round := range map[string]func(i int) events{
		"one line added to many functions": func(i int) events {
			return events{
				replace("a_test.go", "func Test"+word(i)+"() {", "func Test"+word(i)+"() {\n\tt.Parallel() // Safe."),
			}
		},
		"one edit in many files of one name": func(i int) events {
			return events{
				rewrite(word(i)+"/index.ts", 0), fail("tsc", f("error: old import\nFound %d errors.", 99-i/3)),
			}
		},
		"each fix taken out to see its test fail": func(i int) events {
			fix, undo := replace("a.go", word(i), "fixed "+word(i)), replace("a.go", "fixed "+word(i), word(i))
			return events{
				fix, pass("go test", "ok"), undo, fail("go test", "--- FAIL: Test"+word(i)), fix, pass("go test", "ok"),
			}
		},
		"breaking the code to try the tests": func(i int) events {
			return events{
				change("a.go", word(i)), fail("go test", "--- FAIL: Test"+word(i)), pass("git restore a.go", ""),
			}
		},
		"resetting what a build rewrites": func(i int) events {
			return events{
				change(word(i)+".js", "port"), pass("npm run build", "built"),
				pass("git checkout -- package-lock.json", ""),
			}
		},
		"comparing with a release branch": func(i int) events {
			return events{
				pass("git checkout release-1.2", "Switched to branch 'release-1.2'"), read(word(i), word(i)),
				change(word(i)+".md", "note"),
			}
		},
		"a wide change that builds only at its end": func(i int) events {
			var edits events
			for n := range 9 {
				edits = append(edits, change(word(9*i+n)+".go", "rename"))
			}
			if i%6 == 5 {
				return append(edits, pass("go build", ""))
			}
			return append(edits, fail("go build", "main.go:3: undefined: Client"))
		},
		"one function, with failures that shrink slowly": func(i int) events {
			return events{rewrite("a.py", i), fail("pytest", f("FAILED test_a\n%d failed", 99-i/4))}
		},
		"one function, with a new failure each time": func(i int) events {
			return events{rewrite("a.go", i), fail("go test", "--- FAIL: Test"+word(i))}
		},
		"one function, polished under green tests": func(i int) events {
			return events{rewrite("a.go", i), pass("go test", "ok")}
		},
		"tuning against a benchmark": func(i int) events {
			return events{rewrite("model.py", i), pass("python bench.py", f("recall %d%%", i))}
		},
		"a draft rewritten": func(i int) events { return events{rewrite("notes.md", i)} },
		"a script rewritten to ask the next question": func(i int) events {
			return events{rewrite("/tmp/ask.py", i), pass("cd /tmp && python ask.py", word(i/2))}
		},
		"inline scripts that each get further": func(i int) events {
			return events{fail(f(`python -c "step('%s')"`, word(i)), "KeyError: "+word(i))}
		},
		"inline checks with a short answer": func(i int) events {
			return events{pass(f(`python -c "print(ok('%s'))"`, word(i)), "True")}
		},
		"one header in many files": func(i int) events {
			return events{pass("head -1 "+word(i)+".go", longAnswer)}
		},
		"one request for many items": func(i int) events {
			return events{pass("curl -d id="+word(i)+" localhost/close", longAnswer)}
		},
		"asking which tools there are": func(i int) events {
			return events{
				fail(word(i)+" --version", "bash: "+word(i)+": command not found"), fail("command -v "+word(i), ""),
			}
		},
		"installing what is missing": func(i int) events {
			return events{
				fail("pytest", "ModuleNotFoundError: No module named '"+word(i)+"'"),
				pass("pip install "+word(i), "Installed "+word(i)),
			}
		},
		"writing what is missing": func(i int) events {
			return events{
				fail("pytest", "ModuleNotFoundError: No module named '"+word(i)+"'"), change(word(i)+".py", "new"),
			}
		},
		"taking stock of failing suites": func(i int) events {
			return events{fail("pytest tests/"+word(i), "FAILED test_"+word(i))}
		},
		"three checks, many files": func(i int) (round events) {
			for _, check := range []string{"eslint", "tsc", "prettier"} {
				round = append(round, fail(check+" "+word(i)+".ts", "error: "+check+" dislikes "+word(i)))
			}
			return round
		},
		"an audit that finds little": func(i int) events {
			return events{
				search("eval "+word(i), "No matches found"), fail("rg exec"+word(i), ""),
				search("*."+word(i), "No files found"),
			}
		},
		"reading everything twice": func(i int) events { return events{read(word(i/24*12+i%12), word(i/24*12+i%12))} },
		"a to-do list between searches": func(i int) events {
			return events{
				{Tool: detect.Other, Input: "TodoWrite " + word(i), Output: longAnswer, Result: detect.Succeeded},
				search(word(i), "No matches found"),
			}
		},
	} {
		if calls, v := firstTrouble(round); calls != 0 {
			t.Errorf("%s: after %d calls, said %q", name, calls, v.Evidence)
		}
	}
}

func TestGuessesMadeTogetherCountOnce(t *testing.T) {
	var d Detector
	for i := range 5 {
		if v := d.see(deadEnd(i)...); v.Kind != detect.Nothing {
			t.Fatalf("move %d: %q", i, v.Evidence)
		}
	}
}

func TestALoopThatTheOwnerAcceptsIsNotRaisedUnderAnotherName(t *testing.T) {
	var (
		d      Detector
		ladder detect.Ladder
	)
	for range 12 {
		ladder.Climb(d.see(fail("make", "error: no x")), time.Time{}, detect.Policy{})
	}
	ladder.Mute(detect.Policy{})
	if v := d.see(search("x", "No matches found")); ladder.Climb(v, time.Time{}, detect.Policy{}) != detect.Stay {
		t.Errorf("said %q", v.Evidence)
	}
}

func TestFewerFailuresEndABroadLoop(t *testing.T) {
	var (
		d Detector
		v detect.Verdict
	)
	for i := 0; v.Kind != detect.Trouble && i < window; i++ {
		d.see(fail("pytest", "FAILED test_"+word(i%2)+"\n3 failed"))
		v = d.see(rewrite("a.py", i))
	}
	v = d.see(fail("pytest", "FAILED test_b\n2 failed"))
	if v.Kind != detect.Recovered || v.Fixed {
		t.Errorf("got %+v", v)
	}
}
