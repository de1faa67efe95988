package relay

import (
	"testing"
	"time"

	"beckon/cards"
	"beckon/internal/sys/proc"
	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// offlineShop is a pair whose spoke lists a folder, and has then gone to sleep.
func offlineShop(t *testing.T) (hub, laptop *machine) {
	_, hub, laptop = pair(t)
	laptop.do(func(tx *cards.Tx) { tx.SetFolders("", []string{"~/src/shop"}) })
	hub.await("the folder", func(tx *cards.Tx) bool { return len(tx.Folders()) == 1 })
	laptop.stop()
	hub.await("the spoke to be offline", func(tx *cards.Tx) bool { return !tx.Machines()[0].Online })
	return hub, laptop
}

func TestStopTakesBackAStartOnAnOfflineMachine(t *testing.T) {
	hub, _ := offlineShop(t)
	hub.dm.Type("new shop delete old data")
	hub.dm.Await("Asked for a session", "is offline")
	hub.dm.Type("stop all")
	hub.dm.Await("is called off")
	hub.do(func(tx *cards.Tx) {
		for _, o := range tx.Orders(tx.Machines()[0].Key()) {
			if o.Kind == cards.OrderErrand {
				t.Errorf("%+v is still queued", o)
			}
		}
	})
}

func TestAStartThatWaitedLongForItsMachineIsAskedAboutAndKeepsItsWords(t *testing.T) {
	hub, laptop := offlineShop(t)
	own := hub.dm.Write(fakechat.Act{Text: "new shop delete old data"})
	hub.dm.Do(fakechat.Act{On: own, Text: "but back it up"})
	hub.dm.Await("as soon as it has started")
	hub.stop()
	hub.store = hub.store.WithClock(func() time.Time { return time.Now().Add(time.Hour) })
	hub.start().up()
	laptop.start().up()
	question := hub.dm.Await("laptop is back only now", "delete old data")
	hub.awaitNoOrders()
	hub.dm.Tap(question, "Go ahead")
	laptop.await("the errand", func(tx *cards.Tx) bool {
		e, found := tx.NextErrand()
		if found {
			origin := cards.Origin{Session: "s2", Repo: "shop"}
			tx.RegisterSession(origin, proc.Process{}, false)
			testkit.Check(t, tx.FinishErrand(e, cards.Card{Title: "Started", Origin: origin}))
		}
		return found
	})
	laptop.await("the words", func(tx *cards.Tx) bool {
		mail := tx.Mailbox("s2")
		return len(mail) == 1 && mail[0].Typed == "but back it up"
	})
}

func TestStatusSaysWhatAnotherMachinesSessionWaitsFor(t *testing.T) {
	_, hub, laptop := pair(t)
	laptop.do(func(tx *cards.Tx) {
		tx.RegisterSession(cards.Origin{Session: "s2", Repo: "api"}, proc.Process{}, false)
		tx.BeginDeskWait("s1", cards.DeskWait{What: "Trust this folder?"})
		tx.KeepQuestion("s2", cards.Untold{Words: "It is built.\nShall I push?"}, "")
	})
	hub.await("the sessions", func(tx *cards.Tx) bool { return len(tx.LiveSessions()) == 2 })
	hub.dm.Type("status")
	hub.dm.Await("a prompt at the desk: “Trust this folder?”", "Waits for your answer: “Shall I push?”")
}

func TestWordsThatWaitedOnTheHubUndoNoLaterStop(t *testing.T) {
	_, hub, laptop := pair(t)
	hub.await("the session", func(tx *cards.Tx) bool { return len(tx.LiveSessions()) == 1 })
	said := time.Now()
	hub.dm.Type("stop")
	hub.dm.Await("Stopping this session")
	hub.do(func(tx *cards.Tx) {
		tx.AsOf(said, func() {
			_, err := tx.Tell(tx.LiveSessions()[0].Origin.Session, "deploy it", "Telegram")
			testkit.Check(t, err)
		})
	})
	laptop.await("the mail", func(tx *cards.Tx) bool { return len(tx.Mailbox("s1")) == 2 })
	laptop.do(func(tx *cards.Tx) {
		if s, _ := tx.Session("s1"); !s.Halted {
			t.Error("the older words lifted the halt")
		}
	})
}
