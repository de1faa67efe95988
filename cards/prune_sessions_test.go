package cards

import (
	"os"
	"testing"
	"time"

	"beckon/internal/sys/proc"
	"beckon/internal/test/testkit"
)

func TestPruningEndsTheSessionsThatLeftWithoutAFarewell(t *testing.T) {
	store := Open(t.TempDir())
	running := proc.Find(os.Getpid())
	dead := running
	dead.Started = "at another time"
	sessions := map[string]struct {
		client      proc.Process
		idle        time.Duration
		kept, ended bool
	}{
		"running":   {running, 2 * Retention, true, false},
		"unknown":   {proc.Process{}, 20 * time.Hour, true, false},
		"silent":    {proc.Process{}, 30 * time.Hour, true, true},
		"asking":    {proc.Process{}, Retention / 2, true, false},
		"abandoned": {proc.Process{}, 2 * Retention, false, false},
		"just-died": {dead, time.Hour, true, true},
		"long-dead": {dead, 2 * Retention, false, false},
	}
	testkit.Check(t, store.Update(func(tx *Tx) error {
		for id, s := range sessions {
			tx.RegisterSession(Origin{Session: id}, s.client, false)
			testkit.Check(t, os.MkdirAll(store.SessionDir(id), 0o700))
			testkit.Check(t, os.Chtimes(store.SessionDir(id), time.Time{}, time.Now().Add(-s.idle)))
		}
		_, err := tx.Raise(Card{Kind: Decision, Title: "Which database?", Origin: Origin{Session: "asking"}})
		return err
	}))
	_, err := store.Prune()
	testkit.Check(t, err)
	testkit.Check(t, store.View(func(tx *Tx) error {
		for id, want := range sessions {
			s, known := tx.Session(id)
			_, err := os.Stat(store.SessionDir(id))
			if known != want.kept || (err == nil) != want.kept || s.Ended.IsZero() == want.ended {
				t.Errorf("%s: known %v, ended %v, folder: %v", id, known, s.Ended, err)
			}
		}
		return nil
	}))
}
