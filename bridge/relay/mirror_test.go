package relay

import (
	"testing"
	"testing/synctest"
	"time"

	"beckon/cards"
	"beckon/internal/records"
	"beckon/internal/test/testkit"
)

func theirCard(revision int, status cards.Status, keys ...string) cards.Card {
	c := cards.Card{
		ID:       "k7f2",
		Title:    "Which?",
		Status:   status,
		Revision: revision,
		Default:  keys[0],
		Origin:   cards.Origin{Session: "s1"},
	}
	for _, key := range keys {
		c.Options = append(c.Options, cards.Option{Key: key})
	}
	return c
}

func TestAMirrorNeverGoesBackNorChangesItsOptions(t *testing.T) {
	testkit.Check(t, update(cards.Open(t.TempDir()), func(tx Tx) error {
		m := tx.Meet("laptop", "a", time.Now())
		for _, theirs := range []cards.Card{
			theirCard(2, cards.StatusOpen, "a"),
			theirCard(1, cards.StatusCancelled, "a"),
			theirCard(3, cards.StatusOpen, "a", "b"),
		} {
			testkit.Check(t, tx.Mirror(m, theirs))
		}
		if open := tx.OpenCards(); len(open) != 1 || len(open[0].Options) != 1 {
			t.Errorf("the open cards are %+v", open)
		}
		testkit.Check(t, tx.Mirror(m, theirCard(4, cards.StatusCancelled, "a")))
		testkit.Check(t, tx.Mirror(m, theirCard(5, cards.StatusOpen, "a")))
		if open := tx.OpenCards(); len(open) > 0 {
			t.Errorf("%+v was opened again", open)
		}
		return nil
	}))
}

func TestAMachineThatStaysAwayIsForgottenAndThenPruned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := cards.Open(t.TempDir())
		testkit.Check(t, update(store, func(tx Tx) error {
			m := tx.Meet("laptop", "a", time.Now())
			tx.MirrorSessions(m, []cards.Session{{Origin: cards.Origin{Session: "s1"}}}, time.Time{})
			testkit.Check(t, tx.Mirror(m, theirCard(1, cards.StatusOpen, "a")))
			_, err := tx.Choose("k7f2", "a", "Telegram")
			return err
		}))
		after := func(d time.Duration, check func(Tx)) {
			time.Sleep(d)
			testkit.Check(t, Pruner(store)(t.Context()))
			_, err := store.Prune()
			testkit.Check(t, err)
			testkit.Check(t, view(store, func(tx Tx) error { check(tx); return nil }))
		}
		after(cards.Retention-time.Hour, func(tx Tx) {
			if len(tx.OpenCards()) != 1 || len(tx.Mirrors().OwedMachines()) != 1 {
				t.Error("it was given up too soon")
			}
		})
		after(2*time.Hour, func(tx Tx) {
			c, _ := tx.Card("k7f2")
			if c.Status != cards.StatusCancelled || c.Remote.Refusal == "" || len(tx.LiveSessions()) > 0 {
				t.Errorf("the card is %+v, and the live sessions %+v", c, tx.LiveSessions())
			}
		})
		after(cards.Retention+time.Hour, func(tx Tx) {
			left := tx.Records().Keys(records.Meta, "relay/", "")
			if len(left)+len(tx.Sessions()) > 0 || tx.Records().Has(records.Cards, "k7f2") {
				t.Errorf("left are %q and %+v", left, tx.Sessions())
			}
		})
	})
}
