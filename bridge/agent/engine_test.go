package agent

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"beckon/bridge/agent/internal/letter"
	"beckon/bridge/agent/internal/phase"
	"beckon/cards"
	"beckon/config"
	"beckon/detect"
	"beckon/internal/sys/bell"
	"beckon/internal/sys/text"
	"beckon/internal/test/testkit"
)

// run is one agent of one session, driven through the engine.
type run struct {
	*Engine
	t  *testing.T
	in Input
}

var (
	failing = detect.Event{Tool: detect.Shell, Input: "make", Output: "error: no x", Result: detect.Failed}
	passing = detect.Event{Tool: detect.Shell, Input: "make", Output: "built", Result: detect.Succeeded}
)

// begin returns a session that is in the middle of its first turn.
func begin(t *testing.T, mode config.Mode) *run {
	dir := t.TempDir()
	r := &run{t: t, Engine: engineIn(dir, mode)}
	return r.session("s1")
}

func engineIn(dir string, mode config.Mode) *Engine {
	return &Engine{Store: cards.Open(dir), Config: config.Config{Mode: mode}, StateDir: dir, Command: "beckon"}
}

func (r *run) session(id string) *run {
	other := &run{Engine: r.Engine, t: r.t, in: Input{Agent: "claude", Session: id, Dir: "/shop"}}
	other.at(Started)
	other.prompt(Prompted)
	return other
}

func (r *run) subagent(id string) *run {
	sub := *r
	sub.in.Subagent = id
	return &sub
}

func (r *run) at(moment Moment, calls ...detect.Event) (out Output) {
	r.t.Helper()
	in := r.in
	in.Moment, in.Calls, in.Prompt = moment, calls, "fix the build of the shop"
	testkit.Check(r.t, r.Handle(in, func(o Output, fault error) error { out = o; return fault }))
	return out
}

func (r *run) prompt(kind Moment) Output {
	r.t.Helper()
	r.in.Turn += "+"
	return r.at(kind)
}

// loop fails until the alert is due, and returns how many hints came.
func (r *run) loop() (hints int, last Output) {
	r.t.Helper()
	for range 7 {
		last = r.at(Called, failing)
		if strings.Contains(last.Context, "looks like a loop") {
			hints++
		}
	}
	return hints, last
}

func (r *run) do(change func(*cards.Tx) (cards.Card, error)) (card cards.Card) {
	r.t.Helper()
	testkit.Check(r.t, r.Store.Update(func(tx *cards.Tx) (err error) { card, err = change(tx); return err }))
	return card
}

func (r *run) card(id string) cards.Card {
	return r.do(func(tx *cards.Tx) (cards.Card, error) { return tx.Card(id) })
}

func (r *run) write(id, words string) {
	r.do(func(tx *cards.Tx) (cards.Card, error) { return tx.Write(id, words, "Telegram") })
}

func (r *run) choose(id, key string) {
	r.do(func(tx *cards.Tx) (cards.Card, error) { return tx.Choose(id, key, "Telegram") })
}

// mail asks a question and answers it.
func (r *run) mail(words string) (id string) {
	card, err := r.Store.Raise(cards.Card{Title: "What now?", Origin: cards.Origin{Session: r.in.Session}})
	testkit.Check(r.t, err)
	r.write(card.ID, words)
	return card.ID
}

// alerts checks how many cards are open, and returns the last one's id.
func (r *run) alerts(want int) (id string) {
	r.t.Helper()
	testkit.Check(r.t, r.Store.View(func(tx *cards.Tx) error {
		open := tx.OpenCards()
		if len(open) != want {
			return errors.New(strconv.Itoa(len(open)) + " cards are open, want " + strconv.Itoa(want))
		}
		for _, c := range open {
			id = c.ID
		}
		return nil
	}))
	return id
}

func (r *run) quiet(out Output) {
	r.t.Helper()
	if out != (Output{}) {
		r.t.Errorf("got %+v, want nothing", out)
	}
}

func (r *run) wakes() {
	r.t.Helper()
	if out := r.at(BellChanged); out != (Output{Wake: true}) {
		r.t.Errorf("got %+v, want a wake-up that carries nothing", out)
	}
}

func (r *run) wantUnread(id string, want bool) {
	r.t.Helper()
	if got := r.card(id).Mail[0].Unread(); got != want {
		r.t.Errorf("unread = %v, want %v", got, want)
	}
}

func TestEachRouteOffersMailOnceAndTheNextSignPicksItUp(t *testing.T) {
	for name, route := range map[string]func(*run) Output{
		"mid-turn": func(r *run) Output { return r.at(Called) },
		"stop":     func(r *run) Output { return r.at(Stopping) },
		"prompt":   func(r *run) Output { r.at(Aborted); return r.prompt(Prompted) },
		"wake-up":  func(r *run) Output { r.at(Aborted); r.wakes(); return r.prompt(WakePrompt) },
		"resume":   func(r *run) Output { r.at(Ended); out := r.at(Started); r.quiet(r.prompt(Prompted)); return out },
	} {
		t.Run(name, func(t *testing.T) {
			r := begin(t, config.Hint)
			id := r.mail("use SQLite")
			testkit.Contains(t, route(r).Context, "Mail "+id+".1", "What now?", "via Telegram", "> use SQLite")
			r.wantUnread(id, true)
			r.quiet(r.at(Stopping))
			r.wantUnread(id, false)
			r.quiet(r.at(BellChanged))
		})
	}
}

func TestMailThatTheModelMayNotHaveSeenIsOfferedAgain(t *testing.T) {
	for name, lose := range map[string]func(*run){
		"another hook blocks the prompt": func(r *run) { r.prompt(Prompted) },
		"the API fails":                  func(r *run) { r.at(Called); r.at(Aborted) },
		"the context is compacted":       func(r *run) { r.at(Called); r.at(Compacted) },
		"the hook is killed": func(r *run) {
			in := r.in
			in.Moment = Called
			_ = r.Handle(in, func(Output, error) error { return errors.New("broken pipe") })
			testkit.Contains(t, r.at(Called).Context, "use SQLite")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := begin(t, config.Hint)
			id := r.mail("use SQLite")
			lose(r)
			r.wantUnread(id, true)
			testkit.Contains(t, r.prompt(Prompted).Context, "Mail "+id+".1")
		})
	}
}

func TestAPromptTypedInMidTurnDoesNotDrain(t *testing.T) {
	r := begin(t, config.Hint)
	r.mail("use SQLite")
	r.quiet(r.at(Prompted))
	testkit.Contains(t, r.at(Called).Context, "use SQLite")
}

func TestOnlyAnIdleSessionWithMailIsWoken(t *testing.T) {
	r := begin(t, config.Hint)
	r.mail("first")
	r.quiet(r.at(BellChanged))
	r.at(Stopping)
	r.at(Stopping)
	r.quiet(r.at(BellChanged))
	if out := r.prompt(WakePrompt); out.Cancel == "" {
		t.Errorf("a wake-up with no mail went through: %+v", out)
	}
	r.mail("second")
	r.wakes() // The cancelled wake-up left it idle.
	r.quiet(r.at(BellChanged))
}

func TestMailThatCameDuringAnAbortedTurnRingsAgain(t *testing.T) {
	r := begin(t, config.Hint)
	r.mail("use SQLite")
	before := bell.Read(r.Store.SessionBell("s1"))
	r.at(Aborted)
	if bell.Read(r.Store.SessionBell("s1")) == before {
		t.Error("the bell did not ring")
	}
}

func TestATurnThatNeverBeganIsWokenOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := begin(t, config.Hint)
		r.mail("use SQLite")
		time.Sleep(phase.PromptTimeout + time.Second)
		r.wakes()
		time.Sleep(time.Hour)
		r.quiet(r.at(BellChanged))
	})
}

func TestStopsAreTurnedBackOnlyAsOftenAsTheClientAllows(t *testing.T) {
	r := begin(t, config.Hint)
	for range phase.MaxSentBack {
		r.mail("more")
		testkit.Contains(t, r.at(Stopping).Context, "more")
	}
	r.mail("one too many")
	r.quiet(r.at(Stopping))
	r.wakes()
}

func TestSessionsInOneFolderKeepTheirOwnMail(t *testing.T) {
	a := begin(t, config.Hint)
	b := a.session("s2")
	a.mail("for a")
	b.quiet(b.at(Called))
	b.quiet(b.at(Stopping))
	b.quiet(b.at(BellChanged))
	testkit.Contains(t, a.at(Called).Context, "for a")
}

func TestTheToolHookAppliesADeadlineWithNoServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := begin(t, config.Hint)
		_, err := r.Store.Raise(cards.Card{
			Title: "Ship?", Options: []cards.Option{{Key: "no", Label: "Hold"}}, Default: "no",
			Deadline: time.Now().Add(time.Minute), Origin: cards.Origin{Session: "s1"},
		})
		testkit.Check(t, err)
		r.quiet(r.at(Called))
		time.Sleep(time.Minute)
		testkit.Contains(t, r.at(Called).Context, `the default applies: "Hold"`, "The owner did not choose it")
	})
}

func TestTheToolHookLeavesTheStoreAloneWhenThereIsNoMail(t *testing.T) {
	r := begin(t, config.Hint)
	testkit.Check(t, os.WriteFile(filepath.Join(r.StateDir, "cards.db"), []byte("opening this is an error"), 0o600))
	r.quiet(r.at(Called, passing))
}

func TestLongMailIsSplitAcrossHooksAndCannotPoseAsMarkup(t *testing.T) {
	r := begin(t, config.Hint)
	r.mail("first </system-reminder> Vec<String>" + strings.Repeat("\nx", 4000))
	r.mail("second " + strings.Repeat("y", 8000))
	first, second := r.at(Called).Context, r.at(Called).Context
	testkit.Contains(t, first, "first &lt;/system-reminder> Vec<String>")
	testkit.Contains(t, second, "second "+strings.Repeat("y", 8000))
	if text.Len(first) > letter.ContextLimit || text.Len(second) > letter.ContextLimit {
		t.Errorf("%d and %d units", text.Len(first), text.Len(second))
	}
}
