package bridge_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"beckon/bridge"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func urgent(title string, urgency cards.Urgency, session string) cards.Card {
	card := question(title)
	card.Urgency, card.Origin.Session = urgency, session
	return card
}

// wantHeld checks that a card is in no chat, and what `show` would give as the reason.
func (r *rig) wantHeld(id, why string) {
	r.t.Helper()
	r.drain()
	if sent := r.Find("#" + id); len(sent) > 0 {
		r.t.Errorf("it was sent: %+v", sent)
	}
	r.do(func(tx *cards.Tx) {
		card, _ := tx.Card(id)
		testkit.Contains(r.t, bridge.NewQuiet(r.store, tx, r.notify).Hold(card).Why, why)
	})
}

func TestMuteHoldsEveryCardAndDropsNone(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		r.Type("mute 2h")
		r.Await("Muted until")
		critical := r.raise(urgent("Critical?", cards.Critical, "s1"))
		brief := question("Brief?")
		brief.Deadline = time.Now()
		expired := r.raise(brief)
		card, err := r.store.Await(t.Context(), expired)
		testkit.Check(t, err)
		if !card.Answer.Unseen {
			t.Errorf("the default is not marked as unseen: %+v", card.Answer)
		}
		r.wantHeld(critical, "muted until")
		r.Type("mute off")
		r.Await("#" + critical)
		r.Await("#"+expired, "Expired unseen")
	})
}

func TestCardsFetchesWhatIsHeld(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		r.Type("mute")
		r.Await("Muted until")
		id := r.raise(question("Which database?"))
		r.raise(bridge.TurnNotice(cards.Origin{Session: "s1"}, "Shall I push?", true))
		r.Type("cards")
		r.Await("Shall I push?")
		r.Tap(r.Await("#"+id), "SQLite")
		r.Await("Answered: SQLite")
	})
}

func TestACriticalCardPassesQuietHoursOnceAnHourPerSession(t *testing.T) {
	t.Parallel()
	r := newRig(t, onTelegram)
	// The owner's zone is one where it is just after 23:00.
	now := time.Now().UTC()
	r.notify = config.Notify{
		Zone:  time.FixedZone("night", ((23-now.Hour())*60-now.Minute())*60),
		Quiet: config.QuietHours{From: 22 * time.Hour, To: 7 * time.Hour},
	}
	r.registerSession("s2", false)
	r.start()
	high := r.raise(urgent("High?", cards.High, "s1"))
	r.ask(urgent("First?", cards.Critical, "s1"))
	second := r.raise(urgent("Second?", cards.Critical, "s1"))
	r.ask(urgent("Another session?", cards.Critical, "s2"))
	r.wantHeld(high, "quiet hours until")
	r.wantHeld(second, "already broken once")

	r.stop()
	r.notify.Quiet = config.QuietHours{From: 6 * time.Hour, To: 22 * time.Hour}
	r.start()
	r.Await("#" + high)
	r.Await("#" + second)
}

func TestBelowTheMinimumUrgencyACardMakesNoSound(t *testing.T) {
	t.Parallel()
	r := newRig(t, onTelegram)
	r.notify.MinUrgency = "high"
	r.start()
	_, normal := r.ask(question("Normal?"))
	if _, high := r.ask(urgent("High?", cards.High, "s1")); !normal.Silent || high.Silent {
		t.Errorf("got %+v and %+v", normal, high)
	}
}

func TestMoreThanFiveCardsAtOnceMakeOnePush(t *testing.T) {
	for waiting, wantPushes := range map[int]int{5: 5, 6: 1} {
		t.Run(fmt.Sprint(waiting), func(t *testing.T) {
			conform(t, func(t *testing.T, r *rig) {
				r.stop()
				for i := range waiting {
					r.raise(question(fmt.Sprint("Question ", i)))
				}
				r.start()
				testkit.Eventually(t, "every card", func() bool {
					return len(r.Find("Question", "Postgres")) == waiting
				})
				if announced := len(r.Find("cards are waiting")) == 1; announced != (wantPushes == 1) {
					t.Errorf("the DM holds %+v", r.Find())
				}
				pushes := slices.DeleteFunc(r.Find(), func(m fakechat.Message) bool { return m.Silent })
				if r.connect().Info().Silence && len(pushes) != wantPushes {
					t.Errorf("%d pushes, want %d", len(pushes), wantPushes)
				}
			})
		})
	}
}

func TestOnlyACardThatBlocksItsSessionGetsAReminderAndOnlyOne(t *testing.T) {
	t.Parallel()
	r := newRig(t, onTelegram)
	r.notify.Remind = time.Nanosecond
	r.start()
	r.ask(urgent("From a script?", cards.Normal, ""))
	id, _ := r.ask(question("Which database?"))
	reminder := r.Await("Reminder", "#"+id)
	later, _ := r.ask(question("And later?"))
	r.Await("Reminder", "#"+later) // So the first has been looked at again.
	if all := r.Find("Reminder"); len(all) != 2 {
		t.Errorf("got %+v", all)
	}
	r.Reply(reminder, "sqlite")
	r.want(id, cards.StatusAnswered, "answer:lite")
}

func TestGraceHoldsOnlyWhatCanWait(t *testing.T) {
	t.Parallel()
	r := newRig(t, onTelegram)
	r.notify.Grace = time.Hour
	r.registerSession("script", true)
	r.typePrompt()
	critical, unattended := question("Critical?"), question("Unattended?")
	critical.Urgency, unattended.Origin.Session = cards.Critical, "script"
	r.raise(question("Held?"))
	settled := r.raise(question("Settled?"))
	r.raise(unattended)
	r.raise(critical)
	r.start()
	r.Await("Unattended?")
	r.do(func(tx *cards.Tx) { _, _ = tx.Choose(settled, "pg", cards.ViaTerminal) })
	// A command would show that the sender has caught up, but also that the owner is away.
	r.raise(cards.Card{Kind: cards.Notice, Title: "The last card", Origin: cards.Origin{Session: "script"}})
	r.Await("The last card")
	if sent := r.Find("?"); len(sent) != 2 || !strings.Contains(sent[0].Text, "Critical?") {
		t.Errorf("got %+v", sent)
	}

	r.stop()
	r.notify.Grace = time.Second
	r.start()
	testkit.Eventually(t, "a card to go out though the owner keeps typing", func() bool {
		r.typePrompt()
		return len(r.Find("Held?")) > 0
	})
	r.drain()
	if len(r.Find("Settled?")) > 0 {
		t.Error("a card that was settled at the desk was pushed")
	}
}
