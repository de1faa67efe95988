package relay

import (
	"testing"

	"beckon/cards"
	"beckon/internal/sys/proc"
	"beckon/internal/test/testkit"
)

func TestAReplyToAnOriginalsMessageReachesItsCopyOnAnotherMachine(t *testing.T) {
	_, hub, laptop := pair(t)
	older := laptop.raise(cards.Card{Kind: cards.Notice, Title: "An older turn", Origin: cards.Origin{Session: "s1"}})
	message := hub.dm.Await("An older turn")
	laptop.do(func(tx *cards.Tx) {
		tx.EndSession("s1")
		_, err := tx.Tell("s1", "go on", "Telegram")
		testkit.Check(t, err)
	})
	hub.dm.Await("go on", "has ended")
	laptop.do(func(tx *cards.Tx) {
		tx.RegisterSession(cards.Origin{Session: "s2"}, proc.Process{}, false)
		tx.ClaimLaunch(tx.BeginLaunch("s1"), "s2")
	})
	hub.dm.Await("go on", "[s2]", "queued for the agent")

	hub.dm.Reply(message, "use the cache")
	laptop.wantMail(older, "steer:use the cache")
	hub.dm.Await("use the cache", "queued for the agent")
	if session := laptop.card(older).Origin.Session; session != "s2" || len(hub.dm.Find("What you sent is kept")) > 0 {
		t.Errorf("it went to %s, and the DM is:\n%s", session, hub.dm.Phone())
	}
}
