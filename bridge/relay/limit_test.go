package relay

import (
	"testing"
	"time"

	"beckon/cards"
	"beckon/internal/test/fake/fakenet"
	"beckon/internal/test/testkit"
)

func TestAnotherMachinesLimitIsInTheOwnersZoneAndContinuedThere(t *testing.T) {
	t.Parallel()
	server, zone := fakenet.NewNATS(t), time.FixedZone("JST", 9*60*60)
	hub := newHub(t, server, "home")
	hub.notify.Zone = zone
	hub.start().up()
	laptop := newMachine(t, server, "laptop").start().up()
	resets := time.Now().Add(3 * time.Hour).UTC()
	id := laptop.raise(cards.Card{
		Kind: cards.Notice, Title: "Limit", Origin: cards.Origin{Session: "s1"}, Limit: cards.Limit{Resets: resets},
	})
	notice := hub.dm.Await("Limit", resets.In(zone).Format("15:04 JST"))

	laptop.stop()
	hub.dm.Tap(notice, "Continue then")
	hub.dm.AwaitToasts(1)
	laptop.start().await("the errand", func(tx *cards.Tx) bool {
		e, found := tx.NextErrand()
		if found && e.Kind == cards.ErrandContinue && e.Args == id {
			testkit.Check(t, tx.ContinueAtReset(e.Args, e.Via))
		}
		return found
	})
	if booked := hub.dm.Await("beckon will continue it then"); len(booked.Buttons) > 0 {
		t.Errorf("the notice still has %+v", booked.Buttons)
	}
}
