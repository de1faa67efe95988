package cards

import (
	"testing"
	"testing/synctest"
	"time"

	"beckon/internal/test/testkit"
)

func theirCard(revision int, status Status, keys ...string) Card {
	c := Card{ID: "k7f2", Title: "Which?", Status: status, Revision: revision, Default: keys[0], Origin: Origin{Session: "s1"}}
	for _, key := range keys {
		c.Options = append(c.Options, Option{Key: key})
	}
	return c
}

func TestAMirrorNeverGoesBackNorChangesItsOptions(t *testing.T) {
	testkit.Check(t, Open(t.TempDir()).Update(func(tx *Tx) error {
		m := tx.Meet("laptop", "a", time.Now())
		for _, theirs := range []Card{
			theirCard(2, StatusOpen, "a"), theirCard(1, StatusCancelled, "a"), theirCard(3, StatusOpen, "a", "b"),
		} {
			testkit.Check(t, tx.Mirror(m, theirs))
		}
		if open := tx.OpenCards(); len(open) != 1 || len(open[0].Options) != 1 {
			t.Errorf("the open cards are %+v", open)
		}
		testkit.Check(t, tx.Mirror(m, theirCard(4, StatusCancelled, "a")))
		testkit.Check(t, tx.Mirror(m, theirCard(5, StatusOpen, "a")))
		if open := tx.OpenCards(); len(open) > 0 {
			t.Errorf("%+v was opened again", open)
		}
		return nil
	}))
}

func TestAMachineThatStaysAwayIsForgottenAndThenPruned(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := Open(t.TempDir())
		testkit.Check(t, store.Update(func(tx *Tx) error {
			m := tx.Meet("laptop", "a", time.Now())
			tx.MirrorSessions(m, []Session{{Origin: Origin{Session: "s1"}}}, time.Time{})
			testkit.Check(t, tx.Mirror(m, theirCard(1, StatusOpen, "a")))
			_, err := tx.Choose("k7f2", "a", "Telegram")
			return err
		}))
		after := func(d time.Duration, check func(*Tx)) {
			time.Sleep(d)
			_, err := store.Prune()
			testkit.Check(t, err)
			testkit.Check(t, store.View(func(tx *Tx) error { check(tx); return nil }))
		}
		after(Retention-time.Hour, func(tx *Tx) {
			if len(tx.OpenCards()) != 1 || len(tx.OwedMachines()) != 1 {
				t.Error("it was given up too soon")
			}
		})
		after(2*time.Hour, func(tx *Tx) {
			if c, _ := tx.Card("k7f2"); c.Status != StatusCancelled || c.Remote.Refusal == "" || len(tx.LiveSessions()) > 0 {
				t.Errorf("the card is %+v, and the live sessions %+v", c, tx.LiveSessions())
			}
		})
		after(Retention+time.Hour, func(tx *Tx) {
			if left := tx.keys(metaBucket, "relay/", ""); len(left)+len(tx.Sessions()) > 0 || tx.has(cardsBucket, "k7f2") {
				t.Errorf("left are %q and %+v", left, tx.Sessions())
			}
		})
	})
}
