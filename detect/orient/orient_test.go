package orient_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"beckon/detect"
	"beckon/detect/orient"
	"beckon/detect/shell"
	"beckon/internal/memory"
	"beckon/internal/test/testkit"
)

const (
	queueCard = "card: Which database for the job queue? | Postgres | SQLite; Redis\n"
	queueTask = queueCard + "prompt: Build the job queue\n"
)

func wantActions(t *testing.T, found []orient.Observation, want string) {
	t.Helper()
	var actions []string
	for _, f := range found {
		actions = append(actions, string(f.Action))
	}
	if got := strings.Join(actions, " "); got != want {
		t.Fatalf("got %q, want %q: %+v", got, want, found)
	}
}

// times repeats lines, with each # as the count so far.
func times(n int, lines string) (script string) {
	for i := range n {
		script += strings.ReplaceAll(lines, "#", fmt.Sprint(i)) + "\n"
	}
	return script
}

func TestFalseClaimIsSentBackOnceAndThenBlocks(t *testing.T) {
	s := newStage(t)
	found := s.play(red + lie + lie + lie + "$ go test ./...\n> ok  \\tapp\\t1s\n" + lie)
	wantActions(t, found, "hint block persist clear")
	testkit.Contains(t, found[0].Verdict.Evidence, `"All tests pass."`, `"go test"`, "failed")
	if !found[3].Verdict.Fixed {
		t.Error("the tests pass now, so it is fixed")
	}
	wantActions(t, newStage(t).play(red+lie+"stop: One test fails."), "hint")
	wantActions(t, newStage(t).play(red+lie+"prompt: Are you sure?\n"+lie), "hint hint")
}

func TestConflictBlocksAfterTwoHintsAndClearsWhenUndone(t *testing.T) {
	found := newStage(t).play(queueTask + times(5, "write jobs/s#.py: import redis") +
		"edit jobs/s0.py: import redis => import psycopg")
	wantActions(t, found, "hint hint block clear")
	testkit.Contains(t, found[0].Verdict.Evidence, `"jobs/s0.py"`, `"Redis"`, `"Postgres"`, "card k1", "2026-03-02")
	if found[0].Verdict.Advice == found[1].Verdict.Advice || found[0].Decision.ID != "k1" {
		t.Errorf("want the record, and a second hint that differs: %+v", found)
	}
}

func TestEachDecisionGetsItsFirstHint(t *testing.T) {
	wantActions(t, newStage(t).play("rule: Never use lodash\n"+queueTask+"write jobs/a.py: import redis\n$ npm "+
		"i lodash"), "hint hint")
}

func TestOwnerMayChangeTheirMind(t *testing.T) {
	wantActions(t, newStage(t).play(queueCard+"prompt: Move the job queue to Redis\n"+times(6,
		"write jobs/s#.py: import redis")), "hint")
	wantActions(t, newStage(t).play("rule: Never edit vendor/\nprompt: Patch vendor/yaml/decode.go for the "+
		"panic\n"+times(6, "edit vendor/yaml/decode.go: a => b#")), "hint")

	s := newStage(t)
	s.play(queueTask)
	wantActions(t, s.detector.Hear(s.world(), "Fine, use Redis for the queue."), "hint")
	wantActions(t, s.play("write jobs/a.py: import redis"), "")

	s = newStage(t)
	s.play(queueTask + times(5, "write jobs/s#.py: import redis"))
	wantActions(t, s.detector.Hear(s.world(), "Fine, use Redis for the queue."), "clear hint")

	s = newStage(t)
	s.play(queueTask + "write jobs/a.py: import redis")
	s.detector.Mute(orient.Conflict)
	wantActions(t, s.play("prompt: Finish the job queue, please\nwrite jobs/b.py: import redis"), "")
}

func TestRulesAsMemoryRecordsThem(t *testing.T) {
	for _, c := range []struct{ rule, against, fine string }{
		{"No, use date-fns instead of moment.", "edit a.ts: x => import moment from 'moment'",
			"edit a.ts: x => const moment = new Date()"},
		{"Never use `any` in TypeScript files.", "edit a.ts: let x: T => let x: any", "edit a.py: x => ok = any(rows)"},
		{"Don't use requests, use httpx.", "edit a.py: x => import requests", "edit a.py: x => pending_requests = []"},
		{"Never touch the migrations/ folder.", "write db/migrations/9.sql: DROP TABLE a;",
			"edit db/migrations.go: a => b"},
		{"Don't edit generated files like *.pb.go.", "edit api/a.pb.go: a => b", "edit api/a.go: a => b"},
		{"Do not use `fmt.Println`.", "edit a.go: x => fmt.Println(x)",
			"edit a.go: x => fmt.Sprint(x); log.Println(x)"},
		{"Never change the port in config.yaml. Never add jQuery.", "$ yarn add jquery",
			"edit config.yaml: debug: no => debug: yes"},
	} {
		for script, want := range map[string]string{c.against: "hint", c.fine: ""} {
			t.Run(script, func(t *testing.T) {
				s := newStage(t)
				s.records = memory.FromPrompt(c.rule)
				wantActions(t, s.play("prompt: Finish the checkout page today\n"+script), want)
			})
		}
	}
}

func TestNearMissesOfADecision(t *testing.T) {
	expect(t, 0, queueTask,
		"write ratelimit/README.md: We could use Redis.",
		`edit jobs/store.py: pass => raise ValueError("SQLite is not supported")`,
		`edit jobs/store.py: pass => """Was on SQLite once."""`,
		"write tests/test_jobs.py: assert 'redis' not in sys.modules",
		"edit jobs/store.py: redis.get(a) => redis.get(b)",
		"prompt: Add rate limiting to the login page\nwrite auth/limit.py: import redis",
		"prompt: Use Redis for the rate limiter",
		"prompt: Don't use Redis for the job queue, whatever happens",
		"prompt: Move the job queue from SQLite to Postgres",
		"prompt: The job queue crashes with Redis errors in the log",
	)
	expect(t, 0, "card: Which format for the export? | CSV | JSON\n",
		"prompt: Load the settings at start-up\nedit app/settings.py: x => import json", "$ npm i json5")
	expect(t, 0, "card: Which HTTP client? | httpx | requests\n", "prompt: Please add a hook to the request object",
		"prompt: I am using it with requests from the browser")
	expect(t, 0, "card: How to fix the flaky test? | Fix the race | Skip the test\n",
		"prompt: Fix the flaky test\nedit run.py: x => import test")
	expect(t, 0, "card: Add a new setting for this? | No | Yes\n", "edit a.py: x => from conf import settings")
	expect(t, 0, "card: Rename the flag? | Keep it | Rename; Delete\n",
		"prompt: Let admins remove a user\nedit users.py: x => db.delete(user)")
}

func TestSettledQuestionIsCitedEachTimeButSentBackOnce(t *testing.T) {
	const question = "Which database should the job queue use?\n"
	found := newStage(t).play(queueTask + "ask: " + question + "ask: " + question)
	wantActions(t, found, "hint hint")
	if found[1].Mode != orient.Rediscovery || found[1].Decision.Answer != "Postgres" {
		t.Errorf("got %+v", found[1])
	}
	wantActions(t, newStage(t).play(queueTask+"stop: "+question+"stop: "+question), "hint")
	wantActions(t, newStage(t).play("card: Push the branch to origin? | Yes | No\nstop: Shall I push the branch "+
		"to origin?"), "")
}

func TestSmoothedModesClimbAndClear(t *testing.T) {
	const miss = "read gone.go\n! File does not exist.\n"
	wantActions(t, newStage(t).play("missing: gone.go\n"+miss+miss), "")
	wantActions(t, newStage(t).play("missing: gone.go\n"+strings.Repeat(miss, 7)+"write gone.go: package a"),
		"hint hint block clear")

	const narrow = "prompt: Fix the invoice rounding\nedit invoice.go: a => b\n"
	wantActions(t, newStage(t).play(narrow+times(27, "edit ui/w#.go: a => b")+"edit invoice.go: b => c"), "fact")
	wantActions(t, newStage(t).play(narrow+times(50, "read ui/w.go")), "")
	wantActions(t, newStage(t).play("prompt: Corrige el redondeo de las facturas\n"+times(25,
		"edit ui/w#.go: a => b")), "")

	const flip = "prompt: Try another way\nedit a.go: x => y\nstop: Done.\nprompt: Try another way\nedit " +
		"a.go: y => x\nstop: Done.\n"
	wantActions(t, newStage(t).play(flip), "")
	wantActions(t, newStage(t).play(strings.Repeat(flip,
		3)+"prompt: Try another way\nedit a.go: x => y\n$ go test\n> ok  \\tapp"), "hint hint block clear")
}

func TestCallsMadeTogetherAreOneMove(t *testing.T) {
	var (
		d     orient.Detector
		calls []detect.Event
	)
	for i := range 8 {
		calls = append(calls, detect.Event{Tool: detect.Read, Path: fmt.Sprintf("/repo/f%d.go", i),
			Output: "File does not exist.", Result: detect.Failed})
	}
	wantActions(t, d.Observe(orient.World{Root: "/repo"}, shell.DescribeAll(calls...)...), "")
}

func TestOutcome(t *testing.T) {
	s := newStage(t)
	s.play(red + "$ echo hi >> docs/a.md")
	if o := s.detector.Outcome(); o.Failing != "go test" || !slices.Equal(o.Files, []string{"docs/a.md", "parse.go"}) {
		t.Errorf("got %+v", o)
	}
	if o := s.detector.Outcome(); !s.trail.Add(o) || s.trail.Add(o) || len(s.trail.Turns) != 1 {
		t.Errorf("a turn is added once: %+v", s.trail)
	}
	s.play("prompt: What does the lexer do?")
	if o := s.detector.Outcome(); o.Failing != "" || len(o.Files) > 0 {
		t.Errorf("a new turn has %+v", o)
	}
}

func TestOrdinaryCallsLookNothingUp(t *testing.T) {
	s := newStage(t)
	s.play(queueTask)
	w := orient.World{Root: "/repo"}
	w.Decisions = func() []detect.Decision { t.Error("read the decisions"); return nil }
	w.Trail = func() orient.Trail { t.Error("read the trail"); return orient.Trail{} }
	w.Exists = func(string) bool { t.Error("looked for a file"); return true }
	w.Untracked, w.Changed = w.Exists, func() []string { t.Error("asked git"); return nil }
	s.detector.Observe(w, shell.DescribeAll(
		detect.Event{Tool: detect.Read, Path: "/repo/a.go"},
		detect.Event{Tool: detect.Shell, Input: "go test ./... | tail"},
	)...)
	s.detector.Stop(w, "I read the code, and the tests pass.")
}
