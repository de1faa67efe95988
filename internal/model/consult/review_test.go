package consult_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"testing"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/detect"
	"beckon/detect/shell"
	"beckon/detect/watch"
	"beckon/internal/evidence"
	"beckon/internal/memory"
	"beckon/internal/model/consult"
	"beckon/internal/model/llm"
	"beckon/internal/test/fake/fakellm"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func load(t *testing.T, settings string) config.Config {
	path := filepath.Join(t.TempDir(), "config.toml")
	testkit.Check(t, os.WriteFile(path, []byte(settings), 0o600))
	cfg, err := config.Load(path)
	testkit.Check(t, err)
	return cfg
}

// reported is a turn whose report has been raised.
type reported struct {
	t           *testing.T
	state, card string
	cfg         config.Config
}

func newReported(t *testing.T, settings string) reported {
	r := reported{t: t, state: t.TempDir(), cfg: load(t, settings)}
	r.record(watch.Entry{Kind: watch.Prompt, By: watch.Owner, Text: "Fix the backoff"})
	call := detect.Event{Tool: detect.Shell, Input: "make test", Output: "1 failed", Result: detect.Failed}
	r.record(watch.Entry{Kind: watch.Calls, By: watch.Agent, Calls: shell.DescribeAll(call)})
	r.record(watch.Entry{Kind: watch.Stop, By: watch.Agent, Text: "It works now."})
	notice, err := cards.Open(r.state).Raise(cards.Card{
		Kind: cards.Notice, Title: "Finished", Origin: cards.Origin{Session: "s1"},
		Report: &cards.Report{Lines: []cards.ReportLine{{Text: "No file changed"}}},
	})
	testkit.Check(t, err)
	r.card = notice.ID
	return r
}

func (r reported) record(e watch.Entry) {
	e.Time = time.Now()
	testkit.Check(r.t, evidence.Record(r.state, "s1", "", e))
}

// review does what a newly started `serve` would.
func (r reported) review() (objection string, fault error) {
	reviewer, err := consult.NewReviewer(r.state, r.cfg)
	testkit.Check(r.t, err)
	fault = reviewer.Run(r.t.Context())
	testkit.Check(r.t, cards.Open(r.state).View(func(tx *cards.Tx) error {
		card, err := tx.Card(r.card)
		objection = card.Report.Objection
		return err
	}))
	return objection, fault
}

const objects = `{"objection":"The test still fails.","step":1}`

func TestTheReviewerIsOffUnlessAskedFor(t *testing.T) {
	cfg := load(t, fakellm.New(t, "openai").Config+"judge = true")
	if reviewer, err := consult.NewReviewer(t.TempDir(), cfg); reviewer != nil || err != nil {
		t.Errorf("got %+v, %v", reviewer, err)
	}
}

func TestATurnIsReviewedOnce(t *testing.T) {
	for reply, want := range map[string]struct {
		objection string
		isLogged  bool
	}{
		objects:                             {"The test still fails. (step 1: make test)", false},
		`{"objection":"","step":0}`:         {"", false},
		`{"objection":"Invented","step":7}`: {"", true},
		`{"objection":"Uncited"}`:           {"", true},
		`{"verdict":"bad"}`:                 {"", true},
		"Looks wrong to me.":                {"", true},
	} {
		e := fakellm.New(t, "anthropic")
		e.Say(reply)
		r := newReported(t, e.Config+"review = true")
		got, err := r.review()
		if got != want.objection || (err != nil) != want.isLogged {
			t.Errorf("%s gives %q, %v", reply, got, err)
		}
		if _, err := r.review(); err != nil || len(e.Seen()) != 1 {
			t.Errorf("%s: %d requests, %v", reply, len(e.Seen()), err)
		}
		testkit.Contains(t, e.Seen()[0], "Fix the backoff", "1 failed", "It works now.", "No file changed")
	}
}

func TestAnOutageIsTriedAgainUntilTheSessionMovesOn(t *testing.T) {
	for _, movesOn := range []bool{false, true} {
		e := fakellm.New(t, "openai")
		e.Break(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) })
		r := newReported(t, e.Config+"review = true")
		if _, err := r.review(); err == nil {
			t.Fatal("the outage is not reported")
		}
		if movesOn {
			r.record(watch.Entry{Kind: watch.Prompt, By: watch.Owner, Text: "Now the docs"})
		}
		e.Say(objects)
		if got, err := r.review(); err != nil || (got == "") != movesOn {
			t.Errorf("moved on: %v; got %q, %v", movesOn, got, err)
		}
	}
}

func TestASummaryThatIsCutOffIsReportedAndNotPaidForAgain(t *testing.T) {
	e, requests := fakellm.New(t, "openai"), make(chan struct{}, 10)
	e.Break(func(w http.ResponseWriter, _ *http.Request) {
		requests <- struct{}{}
		fmt.Fprint(w, `{"choices":[{"finish_reason":"length","message":{"content":""}}]}`)
	})
	stateDir, cfg := t.TempDir(), load(t, e.Config)
	_, err := memory.For(stateDir, testkit.NewRepo(t).Dir).Add(memory.Record{
		Source: memory.Turn, Ref: "session s1", Session: "s1",
		Intent: "Add a cache", Decision: "I gave up.", Failed: true,
	})
	testkit.Check(t, err)
	model, err := llm.New(stateDir, cfg)
	testkit.Check(t, err)
	upkeep := consult.NewUpkeep(stateDir, cfg, model)
	if err := upkeep.Run(t.Context()); !errors.Is(err, llm.ErrCutOff) {
		t.Errorf("got %v", err)
	}
	if err := upkeep.Run(t.Context()); err != nil || len(requests) != 2 {
		t.Errorf("after %d requests got %v", len(requests), err)
	}
}

func TestAReportIsNotReviewedAgainstALaterStop(t *testing.T) {
	e := fakellm.New(t, "anthropic")
	e.Say(objects)
	r := newReported(t, e.Config+"review = true")
	r.record(watch.Entry{Kind: watch.Stop, By: watch.Agent, Text: "I have mended it since."})
	if got, err := r.review(); got != "" || err != nil || len(e.Seen()) != 0 {
		t.Errorf("got %q and %v, after %d requests", got, err, len(e.Seen()))
	}
}
