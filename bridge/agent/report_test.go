package agent

import (
	"net/netip"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/test/testkit"
)

// withChat runs a test on a false clock, in a session whose owner has a DM and has just typed a prompt.
func withChat(t *testing.T, test func(t *testing.T, r *run)) {
	synctest.Test(t, func(t *testing.T) {
		r := begin(t, config.Hint)
		r.Config.Notify, r.Config.Chats = config.Default().Notify, []config.Chat{{Owner: "1"}}
		test(t, r)
	})
}

func (r *run) end(lastWords string) {
	r.in.LastWords = lastWords
	r.at(Stopping)
}

// wantNotices checks each notice about a turn, as "title: summary".
func (r *run) wantNotices(want ...string) {
	r.t.Helper()
	var got []string
	testkit.Check(r.t, r.Store.View(func(tx *cards.Tx) error {
		for _, c := range tx.OpenSince(time.Time{}) {
			if c.Kind == cards.Notice && len(c.Mail) == 0 {
				got = append(got, c.Title+": "+c.Summary)
			}
		}
		return nil
	}))
	slices.Sort(got)
	if !slices.Equal(got, want) {
		r.t.Errorf("got the notices %q, want %q", got, want)
	}
}

func TestATurnIsReportedOnlyOnceTheOwnerIsAway(t *testing.T) {
	withChat(t, func(_ *testing.T, r *run) {
		r.end("At the desk.")
		time.Sleep(10 * time.Minute)
		r.prompt(Notified) // This is not the owner typing.
		r.in.Background = true
		r.end("Still building.")
		r.wantNotices()

		r.prompt(Notified)
		r.in.Background = false
		r.subagent("a1").at(Called)
		r.subagent("a1").end("A subagent's words.")
		r.end("Built.")
		r.prompt(Notified)
		r.end("Which one?\n\n1. This\n2. That")
		r.wantNotices("The agent has finished its turn: Built.",
			"The agent is waiting for your answer: Which one?\n\n1. This\n2. That")
	})
}

func TestATurnFromTheDMAlwaysReportsBack(t *testing.T) {
	withChat(t, func(_ *testing.T, r *run) {
		r.end("Ready.")
		r.do(func(tx *cards.Tx) (cards.Card, error) { return tx.Tell("s1", "run the tests", "Telegram") })
		r.wakes()
		r.prompt(WakePrompt)
		r.in.Background = true
		r.end("Started.")
		r.prompt(Notified)
		r.in.Background = false
		r.end("They pass.")
		r.prompt(Prompted)
		r.end("Typed at the desk.")
		r.wantNotices("The agent has finished its turn: Started.", "The agent has finished its turn: They pass.")
	})
}

func TestAnAPIErrorIsReportedOnce(t *testing.T) {
	withChat(t, func(_ *testing.T, r *run) {
		r.at(Aborted) // Esc.
		r.in.Failure, r.in.LastWords = "rate_limit", "Try again at 5pm."
		for range 3 {
			r.prompt(Notified)
			r.at(Aborted)
		}
		r.wantNotices("The agent has stopped on an API error: rate_limit: Try again at 5pm.")
	})
}

func TestOffPausesEverythingAndLosesNoMail(t *testing.T) {
	withChat(t, func(t *testing.T, r *run) {
		edit := func(change func(*cards.Pauses) error) {
			_, err := r.Store.EditPauses(change)
			testkit.Check(t, err)
		}
		elsewhere := r.session("s2")
		elsewhere.in.Dir = "/shop-two"
		edit(func(p *cards.Pauses) error { p.Add("/shop"); return nil })
		r.mail("use SQLite")
		if hints, last := r.loop(); hints != 0 || last != (Output{}) {
			t.Errorf("%d hints, then %+v", hints, last)
		}
		time.Sleep(time.Hour)
		r.end("Done.")
		r.quiet(r.at(BellChanged))
		r.wantNotices()
		if hints, _ := elsewhere.loop(); hints != 2 {
			t.Errorf("%d hints in another repository", hints)
		}

		edit(func(p *cards.Pauses) error { return p.Remove("/shop") })
		r.wakes()
		testkit.Contains(t, r.prompt(WakePrompt).Context, "use SQLite")
	})
}

func TestATurnIsReportedWhereThereIsOnlyThePage(t *testing.T) {
	withChat(t, func(_ *testing.T, r *run) {
		r.Config.Chats, r.Config.Web.Listen = nil, netip.MustParseAddrPort("127.0.0.1:8084")
		time.Sleep(10 * time.Minute)
		r.end("Built.")
		r.wantNotices("The agent has finished its turn: Built.")
	})
}
