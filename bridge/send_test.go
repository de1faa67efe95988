package bridge_test

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"beckon/cards"
	"beckon/internal/sys/bell"
	"beckon/internal/sys/proc"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

func TestFaultsLoseNothing(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		for _, op := range []fakechat.Op{fakechat.Send, fakechat.Edit, fakechat.Receive} {
			r.Fail(op, fakechat.RateLimit, fakechat.BadGateway, fakechat.Cut)
		}
		r.Fail(fakechat.Edit, fakechat.CutAfter)
		id, m := r.ask(question("Which database?"))
		r.Reply(m, "2")
		r.Await("Answered: SQLite")
		r.want(id, cards.StatusAnswered, "answer:lite")
	})
}

func TestACopyLeftByALostResponseStillWorks(t *testing.T) {
	for name, answer := range map[string]func(*rig, fakechat.Message){
		"tap":   func(r *rig, m fakechat.Message) { r.Tap(m, "SQLite") },
		"reply": func(r *rig, m fakechat.Message) { r.Reply(m, "2") },
	} {
		t.Run(name, func(t *testing.T) {
			conform(t, func(t *testing.T, r *rig) {
				r.Fail(fakechat.Send, fakechat.CutAfter)
				id, first := r.ask(question("Which database?"))
				copies := r.Find("#" + id)
				if r.connect().Info().History && len(copies) != 1 {
					t.Errorf("the first copy was not found: %+v", copies)
				}
				answer(r, copies[0])
				r.want(id, cards.StatusAnswered, "answer:lite")
				allEdited := func() bool { return len(r.Find("Answered: SQLite")) == len(copies) }
				testkit.Eventually(t, "every copy of "+first.ID+" to be edited", allEdited)
			})
		})
	}
}

func TestAnOpenCardWhoseMessageWasDeletedIsSentAgain(t *testing.T) {
	conform(t, func(_ *testing.T, r *rig) {
		id, m := r.ask(question("Which database?"))
		r.Delete(m)
		r.Type(id + " hm")
		r.Tap(r.Await("You wrote", "hm"), "SQLite")
		r.want(id, cards.StatusAnswered, "steer:hm", "answer:lite")
	})
}

func TestAnyTextFitsAndKeepsItsOptionsAndID(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		long := strings.Repeat("😀 @everyone https://a.example/x ", 100)
		draft := cards.Card{
			Title:   "<b>bold</b> & co\nAnswered: no " + long,
			Summary: long,
			Facts:   slices.Repeat([]string{long}, 30),
			Default: "k0",
		}
		for i := range 10 {
			option := cards.Option{Key: fmt.Sprint("k", i), Label: fmt.Sprint("Choice ", i, long), Consequence: long}
			draft.Options = append(draft.Options, option)
		}
		id, m := r.ask(draft)
		testkit.Contains(t, m.Text, "<b>bold</b> & co", "10 Choice 9", "Tap Show all")
		r.Tap(m, "Show all")
		testkit.Contains(t, string(r.AwaitFile(id).File.Content), "10 Choice 9"+strings.TrimSpace(long))
		testkit.Lacks(t, m.Text, "\nAnswered")
		for range 3 {
			r.Reply(m, long[:1500])
		}
		r.Tap(m, "Choice 9")
		r.Await("Answered: Choice 9")
	})
}

func TestTheMessageSaysWhatHappenedElsewhere(t *testing.T) {
	conform(t, func(t *testing.T, r *rig) {
		client := exec.Command("sleep", "600")
		running := testkit.Start(t, client)
		r.do(func(tx *cards.Tx) { tx.RegisterSession(cards.Origin{Session: "s1"}, proc.Find(running.PID()), false) })
		alert := question("Stuck")
		alert.Kind = cards.Alert
		stuck, _ := r.ask(alert)
		id, _ := r.ask(question("Which database?"))

		running.Kill()
		r.Await("#"+stuck, "Closed. That session has ended.")
		r.Await("#"+id, "That session has ended")
		r.do(func(tx *cards.Tx) { _, _ = tx.Choose(id, "pg", cards.ViaTerminal) })
		r.Await("Answered elsewhere", "Postgres", "waits until it is resumed")
		r.registerSession("s1", false)
		r.Await("Answered elsewhere", "queued for the agent")
	})
}

func TestTheBellRingsAgainWhileMailIsUnread(t *testing.T) {
	t.Parallel()
	r := newRig(t, onTelegram)
	id := r.raise(question("Which database?"))
	r.do(func(tx *cards.Tx) { _, _ = tx.Choose(id, "pg", cards.ViaTerminal) })
	first := bell.Read(r.store.SessionBell("s1"))
	r.start()
	testkit.Eventually(t, "another ring", func() bool { return bell.Read(r.store.SessionBell("s1")) != first })
}
