package agent

import (
	"strings"
	"testing"

	"beckon/cards"
	"beckon/detect"
	"beckon/detect/watch"
	"beckon/internal/test/testkit"
)

func TestALoopIsCalledFixedOnlyOnceWhatFailedHasPassed(t *testing.T) {
	const goTest, ok = "go test ./...", "ok  \tshop\t0.1s"
	passes := func(command, output string) detect.Event {
		return detect.Event{Tool: detect.Shell, Input: command, Output: output, Result: detect.Succeeded}
	}
	started, movedAside := passes(goTest, "Running with ID: b1"), passes(goTest, "Moved to the background")
	started.Background = true
	movedAside.Background, movedAside.Result = true, detect.Unknown
	narrower := passes(goTest+" -run TestPay", ok)
	for name, c := range map[string]struct {
		stuck   string
		then    []detect.Event
		isFixed bool
	}{
		"another test":       {goTest, []detect.Event{passes(goTest+" -run TestOther", ok)}, false},
		"the test skipped":   {goTest, []detect.Event{passes(goTest+" -skip TestPay", ok)}, false},
		"the test deleted":   {goTest, []detect.Event{passes(goTest, "?   \tshop\t[no test files]")}, false},
		"in the background":  {goTest, []detect.Event{started}, false},
		"moved there":        {goTest, []detect.Event{movedAside}, false},
		"deselected":         {"pytest", []detect.Event{passes(`pytest -k "not test_pay"`, "3 passed in 0.1s")}, false},
		"only collected":     {"pytest -q", []detect.Event{passes("pytest -q --collect-only", "4 collected")}, false},
		"a script's dry run": {"./deploy.sh", []detect.Event{passes("./deploy.sh --dry-run", "planned")}, false},
		"the script":         {"./deploy.sh", []detect.Event{passes("./deploy.sh", "deployed")}, true},
		"the same run":       {goTest, []detect.Event{passes(goTest, ok)}, true},
		"a harmless flag":    {goTest, []detect.Event{passes(goTest+" -v", ok)}, true},
		"a wider run":        {"go test ./shop", []detect.Event{passes(goTest, ok)}, true},
		"a part, then all":   {goTest, []detect.Event{narrower, passes(goTest, ok)}, true},
	} {
		t.Run(name, func(t *testing.T) {
			r := withPage(t)
			for range 7 {
				const output = "--- FAIL: TestPay (0.00s)\nFAIL"
				r.at(Called, detect.Event{Tool: detect.Shell, Input: c.stuck, Output: output, Result: detect.Failed})
			}
			id := r.alerts(1)
			r.choose(id, watch.Correct)
			r.at(Called, detect.Event{Tool: detect.Read, Path: "pay.go", Output: "package shop"})
			for _, call := range c.then {
				r.at(Called, call)
			}
			if outcome := r.card(id).Outcome; strings.Contains(outcome, "now passes") != c.isFixed {
				t.Errorf("the card says %q", outcome)
			}
			r.at(Stopping)
			past, _ := r.past()
			if ep := past.Episodes()[0]; ep.Recovered.IsZero() == c.isFixed || ep.WasLeft() == c.isFixed {
				t.Errorf("the page says %+v", ep)
			}
		})
	}
}

func TestAReportThatIsSentBackSaysIfItIsNotTheLastTurns(t *testing.T) {
	p := beginInProject(t, nil)
	sendBack := func(notice cards.Card) string {
		p.do(func(tx *cards.Tx) (cards.Card, error) { return tx.SendBack(notice.ID, "Telegram") })
		return p.prompt(WakePrompt).Context
	}
	p.at(Called, failing)
	first, _ := p.stop("One.")
	p.prompt(Prompted)
	p.at(Called, failing)
	second, _ := p.stop("Two.")
	testkit.Contains(t, sendBack(second), "the report of your last turn")
	p.at(Called, passing)
	p.stop("Three.")
	testkit.Contains(t, sendBack(first), "the report of an earlier turn", "may have settled")
}
