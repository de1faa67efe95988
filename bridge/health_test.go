package bridge

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"beckon/cards"
	"beckon/internal/test/testkit"
)

func TestARecoveryThatCouldNotBeRecordedIsRecordedLater(t *testing.T) {
	dir := t.TempDir()
	store := cards.Open(dir)
	testkit.Check(t, store.Update(func(tx *cards.Tx) error {
		Extend(tx).StartServing("", []Link{{Address: "chat"}}, time.Now())
		return nil
	}))
	cr := &chatRunner{
		router:    &Router{Store: store, Log: slog.New(slog.DiscardHandler)},
		info:      Info{Address: "chat"},
		awake:     time.Now(),
		reconnect: func() {},
	}
	s := newSender(cr)
	cr.Report(errors.New("no network"))
	s.recordProblem("no network")

	lock := filepath.Join(dir, "cards.lock")
	testkit.Check(t, errors.Join(os.Remove(lock), os.Symlink("cards.lock", lock))) // The store cannot be opened.
	cr.Report(nil)
	s.recordProblem("")
	testkit.Check(t, os.Remove(lock))

	cr.recorded = cr.recorded.Add(-heartbeat)
	_, err := cr.pulse(t.Context())
	s.recordProblem("")
	testkit.Check(t, errors.Join(err, store.View(func(tx *cards.Tx) error {
		if link := Extend(tx).Link("chat"); !link.Receiving || link.Problem != "" || link.SendProblem != "" {
			t.Errorf("the chat still counts as out of reach: %q, %q", link.Problem, link.SendProblem)
		}
		return nil
	})))
}
