package agent

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/detect"
	"beckon/detect/watch"
	"beckon/internal/history"
	"beckon/internal/test/testkit"
)

// withPage is begin, with the steps kept.
func withPage(t *testing.T) *run {
	r := &run{t: t, Engine: engineIn(t.TempDir(), config.Hint)}
	testkit.Check(t, r.Config.Web.Listen.UnmarshalText([]byte("127.0.0.1:8084")))
	return r.session("s1")
}

func (r *run) past() (past history.Past, session cards.Session) {
	r.t.Helper()
	past, err := history.PastOf(r.StateDir, r.in.Session)
	testkit.Check(r.t, err)
	testkit.Check(r.t, r.Store.View(func(tx *cards.Tx) error {
		past.Cards = tx.OpenSince(time.Now().Add(-time.Hour))
		session, _ = tx.Session(r.in.Session)
		return nil
	}))
	return past, session
}

func (r *run) say(moment Moment, words string) {
	r.t.Helper()
	in := r.in
	if moment == Prompted {
		r.in.Turn += "+"
		in.Turn, in.Prompt = r.in.Turn, words
	} else {
		in.LastWords = words
	}
	in.Moment = moment
	testkit.Check(r.t, r.Handle(in, func(_ Output, fault error) error { return fault }))
}

func TestATurnIsCountedOnceHoweverItEnds(t *testing.T) {
	halt := func(r *run) { r.do(func(tx *cards.Tx) (cards.Card, error) { return tx.Halt("s1", "Telegram") }) }
	for name, end := range map[string]func(*run){
		"halted at a step":        func(r *run) { halt(r); r.at(Called, failing) },
		"halted at its stop":      func(r *run) { halt(r); r.at(Stopping) },
		"halted, and then closed": func(r *run) { halt(r); r.at(Called, failing); r.at(Ended) },
		"closed":                  func(r *run) { r.at(Ended) },
		"interrupted unseen":      func(r *run) { r.prompt(Prompted) },
		"stopped":                 func(r *run) { r.at(Stopping); r.at(Ended) },
	} {
		for _, steps := range []int{1, 7} {
			r := begin(t, config.Hint)
			for range steps {
				r.at(Called, failing)
			}
			end(r)
			m, err := history.Measure(r.StateDir, "", time.Now().Add(-time.Hour))
			if err != nil || m.Turns != 1 || m.Troubled != steps/7 || m.Steps != steps {
				t.Errorf("%s after %d steps: %+v, %v", name, steps, m.Friction, err)
			}
		}
	}
}

func TestTroubleIsCountedInAKilledClientAndInASubagent(t *testing.T) {
	r := begin(t, config.Hint)
	r.loop()
	other := r.session("s2")
	other.subagent("helper").loop()
	other.at(Stopping)
	m, err := history.Measure(r.StateDir, "", time.Now().Add(-time.Hour))
	if err != nil || m.Turns != 2 || m.Troubled != 2 {
		t.Errorf("got %+v, %v", m.Friction, err)
	}
}

func TestALoopIsRecoveredOnlyOnceWhatFailedHasPassed(t *testing.T) {
	shell := func(command, output string, result detect.Result) detect.Event {
		return detect.Event{Tool: detect.Shell, Input: command, Output: output, Result: result}
	}
	const fails, passes = "--- FAIL: TestRetry\nFAIL\tshop/mail\t0.1s", "ok  \tshop/mail\t0.1s"
	for _, c := range []struct{ stuck, other, mended detect.Event }{
		{
			shell("go test ./mail", fails, detect.Failed),
			shell("go test ./orders", "ok  \tshop/orders\t0.1s", detect.Succeeded),
			shell("go test ./...", passes, detect.Succeeded),
		},
		{
			shell("go test ./mail | tail", fails, detect.Succeeded),
			shell("go test ./mail | tail", fails, detect.Succeeded),
			shell("go test ./mail | tail", passes, detect.Succeeded),
		},
		{
			shell("psql -f up.sql", "error: no table", detect.Failed),
			shell("psql -l", "shop", detect.Succeeded),
			shell("psql -f up.sql", "ALTER TABLE", detect.Succeeded),
		},
		{
			shell("./repro.sh", "error: no table", detect.Failed),
			shell("./repro.sh", "", detect.Unknown),
			shell("./repro.sh", "fine", detect.Succeeded),
		},
		{
			shell("./repro.sh", "error: no table", detect.Failed),
			detect.Event{Tool: detect.Shell, Input: "./repro.sh", Result: detect.Succeeded, Background: true},
			shell("./repro.sh", "fine", detect.Succeeded),
		},
	} {
		r := withPage(t)
		isRecovered := func() bool {
			past, _ := r.past()
			return past.Episodes()[0].Result == "cleared"
		}
		for range 7 {
			r.at(Called, c.stuck)
		}
		r.choose(r.alerts(1), watch.Correct)
		for i := range 8 {
			r.at(Called, detect.Event{Tool: detect.Read, Input: fmt.Sprint("file", i), Output: fmt.Sprint(i)})
		}
		r.say(Stopping, "I give up.")
		r.say(Prompted, "try something else")
		r.at(Called, c.other)
		if isRecovered() {
			t.Errorf("%s has not passed, but is recovered", c.stuck.Input)
		}
		r.at(Called, c.mended)
		if !isRecovered() {
			t.Errorf("%s has passed, but is not recovered", c.stuck.Input)
		}
	}
}

func TestAStoryHasEveryTurnWithItsRequestAndOutcome(t *testing.T) {
	r := withPage(t)
	r.say(Stopping, "It builds.")
	r.say(Prompted, "halted")
	r.at(Called, failing)
	r.do(func(tx *cards.Tx) (cards.Card, error) { return tx.Halt("s1", "Telegram") })
	r.at(Called, failing)
	r.say(Prompted, "interrupted")
	r.at(Called, passing)
	r.say(Prompted, "killed")
	r.at(Called, passing)
	r.at(Started)
	r.say(Prompted, "finished")
	r.say(Stopping, "Done.")
	r.say(Prompted, "running")

	past, session := r.past()
	var got []string
	for _, turn := range past.Story(session) {
		got = append(got, strings.TrimSpace(fmt.Sprint(turn.State, ": ", turn.Request, " ", turn.Answer)))
	}
	const want = "finished: fix the build of the shop It builds. | cut: halted | cut: interrupted | cut: killed | " +
		"finished: finished Done. | running: running"
	if strings.Join(got, " | ") != want {
		t.Fatalf("got %q", got)
	}
	testkit.Contains(t, past.Story(session)[1].Report.Lines[0].String(), "✗ make failed")
}

func TestATurnThatAnErrorEndedIsNotToldAsFinished(t *testing.T) {
	r := withPage(t)
	r.say(Stopping, "It builds.")
	for range 2 { // The owner is not told of the second.
		r.say(Prompted, "go on")
		r.at(Called, passing)
		r.in.Failure = "rate_limit"
		r.at(Aborted)
		r.in.Failure = ""
	}
	r.say(Prompted, "once more")
	r.say(Stopping, "Done.")

	past, session := r.past()
	var got []string
	for _, turn := range past.Story(session) {
		got = append(got, strings.TrimSpace(fmt.Sprint(turn.State, " ", turn.Error)))
	}
	if strings.Join(got, ", ") != "finished, failed rate_limit, failed rate_limit, finished" {
		t.Errorf("got %q", got)
	}
	var notices []cards.Card
	testkit.Check(t, r.Store.View(func(tx *cards.Tx) error { notices = tx.LatestClosed(10); return nil }))
	for _, c := range notices {
		if c.Failed != strings.Contains(c.Title, "API error") {
			t.Errorf("%q: failed is %t", c.Title, c.Failed)
		}
	}
}

func TestAFolderWithItsRepositorysNameIsNoOtherRepository(t *testing.T) {
	repo := testkit.NewRepo(t)
	repo.Sh("git init -q shop; mkdir -p shop/shop/api")
	top := history.RepoOf(Here(repo.Path("shop")))
	for _, dir := range []string{"shop/shop", "shop/shop/api"} {
		if got := history.RepoOf(Here(repo.Path(dir))); got != top {
			t.Errorf("%s is in %v, want %v", dir, got, top)
		}
	}
}
