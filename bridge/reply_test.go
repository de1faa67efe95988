package bridge_test

import (
	"strings"
	"testing"
	"time"

	"beckon/cards"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestATapAnswersOnceAndTheMessageFollowsTheMail(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		id, m := r.ask(question("Which database?"))
		testkit.Contains(t, m.Text, "repo-s1", "Task: a task", "1 Postgres: needs a server", "2 SQLite (recommended)")
		again := r.Tap(m, "SQLite")
		edited := r.Await("Answered: SQLite", "queued")
		if edited.ID != m.ID || len(edited.Buttons) > 0 || strings.Contains(edited.Text, "picked up") {
			t.Errorf("got %+v", edited)
		}
		r.Tap(m, "Postgres")
		again()
		r.want(id, cards.StatusAnswered, "answer:lite")
		r.do(func(tx *cards.Tx) { tx.PickUp(id + ".1") })
		r.Await("Answered: SQLite", "picked up by the agent")
	})
}

func TestTypedTextFindsItsCard(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		first, m := r.ask(question("First?"))
		second, _ := r.ask(question("Second?"))
		third, _ := r.ask(question("Third?"))
		again := r.Reply(m, "mind the <licence> & cost")
		again()
		r.Reply(m, "sqlite.")
		r.Reply(m, "1")
		r.Type("#" + strings.ToUpper(second) + " 1")
		r.Type(second + " use v16")
		r.drain() // Else a message dated to the second can seem to come before the second card closed.
		r.Type("lite")
		r.want(first, cards.StatusAnswered, "steer:mind the <licence> & cost", "answer:lite")
		r.want(second, cards.StatusAnswered, "answer:pg", "steer:use v16")
		r.want(third, cards.StatusAnswered, "answer:lite")
		r.Await("Too late", "#"+first)
	})
}

func TestUnclearTextIsKeptUntilTheOwnerSaysWhereItGoes(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		r.registerSession("s2", false)
		first, _ := r.ask(question("First?"))
		second, _ := r.ask(question("Second?"))
		r.Type("go slowly")
		which := r.Await("Which card")
		r.want(first, cards.StatusOpen)
		r.Tap(which, "#"+second)
		r.Tap(which, "#"+first)
		r.want(second, cards.StatusOpen, "steer:go slowly")
		r.want(first, cards.StatusOpen)
		r.Await("You chose #" + second)
	})
}

func TestTextWithNoCardOpenCanGoToASession(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		r.registerSession("s2", false)
		r.Type("also update the docs")
		r.Tap(r.Await("Which session"), "repo-s2")
		r.Await("also update the docs", "queued for the agent")
		r.do(func(tx *cards.Tx) {
			if len(tx.Mailbox("s1")) != 0 || len(tx.Mailbox("s2")) != 1 {
				t.Error("the words went astray")
			}
		})
	})
}

func TestBareTextNeverAnswersWhatItWasNotTypedFor(t *testing.T) {
	for name, prepare := range map[string]func(r *rig) string{
		"a card that was not yet sent": func(r *rig) string {
			r.stop()
			id := r.raise(question("Unsent?"))
			r.Type("1")
			r.start()
			r.Await("Unsent?")
			return id
		},
		"the survivor of two": func(r *rig) string {
			gone, _ := r.ask(question("Gone?"))
			id, _ := r.ask(question("Left?"))
			r.stop()
			r.Type("1")
			r.nextSecond()
			r.do(func(tx *cards.Tx) { _, _ = tx.Cancel(gone, "", "") })
			r.start()
			return id
		},
		"a mistyped id": func(r *rig) string {
			id, _ := r.ask(question("Only?"))
			r.Type("z9z9z9z9 1")
			return id
		},
		"a reply to something else": func(r *rig) string {
			id, _ := r.ask(question("Only?"))
			r.drain()
			r.Reply(r.Await("beckon writes here"), "1")
			return id
		},
	} {
		t.Run(name, func(t *testing.T) {
			conform(t, func(_ *testing.T, r *rig) {
				r.registerSession("s2", false)
				r.want(prepare(r), cards.StatusOpen)
				r.Await("Which card")
			})
		})
	}
}

func TestOnlyTheOwnerInTheDMCanAnswer(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		old, oldMessage := r.ask(question("Old?"))
		r.Tap(oldMessage, "Postgres")
		id, m := r.ask(question("New?"))
		data := m.Data("SQLite")
		for _, act := range []fakechat.Act{
			{Stranger: true, Text: id + " 1"}, {Stranger: true, On: m.ID, Data: data},
			{InGroup: true, Text: id + " 1"}, {InGroup: true, On: m.ID, Data: data},
			{Forwarded: true, Text: id + " 1"}, {Edited: true, Text: id + " 1"},
			{On: m.ID, Data: id + ":lite"}, {On: m.ID, Data: data[:len(data)-1]},
			{On: oldMessage.ID, Data: data}, {On: m.ID, Data: oldMessage.Data("SQLite")},
			{On: oldMessage.ID, Data: oldMessage.Data("SQLite")}, {On: "1", Data: data},
		} {
			r.Do(act)
		}
		r.want(id, cards.StatusOpen)
		r.want(old, cards.StatusAnswered, "answer:pg")
	})
}

func TestAReplyThatBeatTheDeadlineWinsThoughTheRouterWasDown(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		draft := question("Which database?")
		draft.Deadline = time.Now().Add(time.Hour)
		id, m := r.ask(draft)
		r.stop()
		r.Reply(m, "2")
		draft.Title, draft.Deadline = "Unheard?", time.Now()
		unheard := r.raise(draft)
		r.Type(unheard + " 2")
		r.Fail(fakechat.Receive, fakechat.BadGateway)
		r.start()
		r.want(id, cards.StatusAnswered, "answer:lite")
		r.want(unheard, cards.StatusAnswered, "answer:lite")
	})
}

func TestAReplyThatLostToTheDeadlineIsACorrection(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		draft := question("Which database?")
		draft.Deadline = time.Now().Add(300 * time.Millisecond)
		id := r.raise(draft)
		r.Reply(r.Await("the default was applied: Postgres"), "sqlite")
		r.want(id, cards.StatusExpired, "default:pg", "correction:lite")
		r.Await("Too late", "as a correction: SQLite")
	})
}
