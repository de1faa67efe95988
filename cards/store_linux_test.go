package cards_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"beckon/cards"
	"beckon/internal/test/testkit"
)

func TestALackOfMemoryIsNotCalledDamage(t *testing.T) {
	const room = 1 << 40
	dir := t.TempDir()
	s := store{cards.Open(dir), t}
	s.raise(question(""))
	if err := os.Truncate(filepath.Join(dir, "cards.db"), 2*room); err != nil { // A hole, which takes no space.
		t.Skip(err)
	}
	var limit syscall.Rlimit
	testkit.Check(t, syscall.Getrlimit(syscall.RLIMIT_AS, &limit))
	testkit.Check(t, syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: min(limit.Cur, room), Max: limit.Max}))
	_, err := s.Raise(question(""))
	testkit.Check(t, syscall.Setrlimit(syscall.RLIMIT_AS, &limit))
	if !errors.Is(err, syscall.ENOMEM) || errors.Is(err, cards.ErrUnusable) {
		t.Errorf("got %v", err)
	}
}
