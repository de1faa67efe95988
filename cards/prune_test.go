package cards

import (
	"errors"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"beckon/internal/records"
	"beckon/internal/sys/proc"
	"beckon/internal/test/testkit"
)

func TestPruningDropsOnlyWhatNobodyWaitsFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		store := Open(t.TempDir())
		raise := func(tx *Tx, session string) string {
			c, err := tx.Raise(Card{Title: "What now?", Origin: Origin{Session: session}})
			testkit.Check(t, err)
			return c.ID
		}
		var (
			open, unread string
			done         []string
		)
		testkit.Check(t, store.Update(func(tx *Tx) error {
			for _, session := range []string{"over", "resumable"} {
				tx.RegisterSession(Origin{Session: session}, proc.Process{}, false)
				tx.RingSession(session)
				tx.EndSession(session)
			}
			open, unread = raise(tx, ""), raise(tx, "resumable")
			for range 500 { // More than one batch.
				done = append(done, raise(tx, "over"))
				_, _ = tx.Cancel(done[len(done)-1], "", "")
			}
			for ref, card := range map[string]string{"chat/open": open, "chat/done": done[0]} {
				records.Put(tx.db, records.Targets, ref, map[string]string{"card": card})
				tx.db.PruneLater(records.Targets, ref, tx.db.Now)
			}
			_, err := tx.Write(unread, "later", ViaTerminal)
			return err
		}))
		has := func(id string) (found bool) {
			testkit.Check(t, store.View(func(tx *Tx) error {
				_, err := tx.Card(id)
				found = !errors.Is(err, ErrNotFound)
				return nil
			}))
			return found
		}
		pruneAfter := func(d time.Duration) {
			time.Sleep(d)
			for more, err := true, error(nil); more; testkit.Check(t, err) {
				more, err = store.Prune()
			}
		}

		pruneAfter(Retention - time.Hour)
		if !has(done[0]) {
			t.Error("a recent card was pruned")
		}
		pruneAfter(2 * time.Hour)
		if has(done[0]) || has(done[len(done)-1]) || !has(open) || !has(unread) {
			t.Error("the wrong cards were pruned")
		}
		pruneAfter(Retention + time.Hour)
		testkit.Check(t, store.View(func(tx *Tx) error {
			openBound := tx.db.Has(records.Targets, "chat/open")
			doneBound := tx.db.Has(records.Targets, "chat/done")
			if _, known := tx.Session("over"); known || doneBound || !openBound || len(tx.Mailbox("resumable")) != 1 {
				t.Errorf("session %v, buttons %v and %v, mail %v", known, doneBound, openBound, tx.Mailbox("resumable"))
			}
			return nil
		}))
		if _, err := os.Stat(store.SessionDir("over")); err == nil {
			t.Error("the session's folder was left")
		}
	})
}
