package bridge_test

import (
	"slices"
	"strings"
	"testing"

	"beckon/bridge"
	"beckon/cards"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// wantMail checks, after draining, a session's unread mail as "kind:option or text".
func (r *rig) wantMail(session string, mail ...string) {
	r.t.Helper()
	r.drain()
	var got []string
	r.do(func(tx *cards.Tx) {
		for _, l := range tx.Mailbox(session) {
			got = append(got, string(l.Kind)+":"+l.Option+l.Text)
		}
	})
	if !slices.Equal(got, mail) {
		r.t.Errorf("%s has the mail %q, want %q", session, got, mail)
	}
}

func (r *rig) halted(session string) (halted bool) {
	r.drain()
	r.do(func(tx *cards.Tx) { s, _ := tx.Session(session); halted = s.Halted })
	return halted
}

func TestCommandsActOnTheOnlySession(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		r.Type("Status")
		r.Await("repo-s1", "Task: a task", "idle; last active")
		r.Type("tell run the tests")
		r.Await("Your message", "run the tests", "queued for the agent")
		r.Type("Stop.")
		if !r.halted("s1") {
			t.Error("stop did not halt it")
		}
		r.Type("/status")
		r.Await("halted; last active")
		r.Type("resume")
		if r.halted("s1") {
			t.Error("resume did not lift the halt")
		}
		r.wantMail("s1", "steer:run the tests", "steer:stop", "resume:")
	})
}

func TestWithSeveralSessionsACommandWaitsForAChoice(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		r.registerSession("s2", false)
		r.Type("tell use staging")
		which := r.Await("Which session")
		r.wantMail("s1")
		r.wantMail("s2")
		r.Tap(which, "repo-s2")
		r.Await("You chose repo-s2")
		r.Tap(which, "repo-s1")
		r.wantMail("s2", "steer:use staging")
		r.wantMail("s1")

		r.Type("stop")
		r.Tap(r.Await("Which session", "stop"), "All of them")
		r.Await("You chose", "repo-s1", "repo-s2")
		if !r.halted("s1") || !r.halted("s2") {
			t.Error("not both were halted")
		}
	})
}

func TestOnlyTheOwnerCommandsAndASentenceIsNoCommand(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		id, _ := r.ask(question("Which database?"))
		r.Do(fakechat.Act{Stranger: true, Text: "stop"})
		r.Do(fakechat.Act{InGroup: true, Text: "status"})
		r.Type("stop using mocks")
		r.want(id, cards.StatusOpen, "steer:stop using mocks")
		if r.halted("s1") || len(r.Find("last active")) > 0 {
			t.Errorf("a command ran: %+v", r.Find())
		}
		r.Type("cards")
		r.Await("Open cards: 1", id, "Which database?")
	})
}

func TestAReplyToANoticeGoesToItsSession(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		r.registerSession("s2", false)
		id, _ := r.ask(question("Which database?"))
		finished := cards.Card{
			Kind:   cards.Notice,
			Title:  "The agent has finished its turn",
			Origin: cards.Origin{Session: "s2"},
		}
		_, notice := r.ask(finished)
		r.Reply(notice, "now push it")
		r.wantMail("s2", "steer:now push it")
		r.Type("thanks") // The open card is no longer the obvious target.
		r.Await("Which card or session")
		r.want(id, cards.StatusOpen)
	})
}

func TestACommandReadLateAsksIfTheSessionsHaveChanged(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		r.drain()
		r.stop()
		r.Type("tell drop all the tables")
		r.nextSecond()
		r.do(func(tx *cards.Tx) { tx.EndSession("s1") })
		r.registerSession("s2", false)
		r.start()
		r.Await("Which session")
		r.wantMail("s2")
	})
}

func TestBareWordsAfterANewerQuestionAreNotGuessed(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		id, _ := r.ask(question("Which database?"))
		r.ask(bridge.TurnNotice(cards.Origin{Session: "s1"}, "What next?\n1. Tests\n2. Docs", true))
		r.Type("1")
		r.wantMail("s1", "steer:1")
		r.Await("answers no card")
		r.want(id, cards.StatusOpen)
	})
}

func TestReplyingStopToANoticeHalts(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		_, notice := r.ask(bridge.TurnNotice(cards.Origin{Session: "s1"}, "Done.", false))
		r.Reply(notice, "Stop")
		if !r.halted("s1") {
			t.Error("it was not halted")
		}
	})
}

func TestOnlyTheLatestStopOffersToLiftTheHalt(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		r.drain() // Slack shows a silent notice only while the owner is there.
		var first cards.Card
		r.do(func(tx *cards.Tx) {
			first, _ = tx.Halt("s1", cards.ViaTerminal)
			tx.PickUp(first.Mail[0].ID)
		})
		r.Await("#"+first.ID, "to lift the halt")
		r.Type("stop")
		r.Type("resume")
		r.Await("You told it")
		testkit.Eventually(t, "every offer to be withdrawn", func() bool {
			return len(r.Find("to lift the halt")) == 0
		})
	})
}

func TestAnEarlierStopDoesNotClaimALaterHalt(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		r.drain() // Slack shows a silent notice only while the owner is there.
		var stops [2]cards.Card
		for i := range stops {
			r.do(func(tx *cards.Tx) {
				stops[i], _ = tx.Halt("s1", cards.ViaTerminal)
				tx.PickUp(stops[i].Mail[0].ID)
			})
			r.Await("#"+stops[i].ID, "which has halted")
		}
		r.Await("#"+stops[0].ID, "It was picked up by the agent.")
	})
}

func TestTelegramsMenuListsTheCommands(t *testing.T) {
	t.Parallel()
	fake := fakechat.NewTelegram(t)
	r := newRig(t, func(t *testing.T) (*fakechat.DM, func() bridge.Chat) { return fake.DM, telegramChat(t, fake) })
	r.start()
	testkit.Eventually(t, "the menu", func() bool {
		return strings.Join(fake.Menu(), " ") ==
			"status digest cards use tell diff file new stop resume revoke away back recall brief mute help"
	})
}
