package learn

import (
	"errors"
	"os"
	"strings"
	"testing"

	"beckon/config"
	"beckon/internal/memory"
	"beckon/internal/sys/lockfile"
	"beckon/internal/test/testkit"
)

// A hook copies the answers of every repository to memory, so it meets the faults of the others too.
func TestAnotherRepositorysDamageCostsNoDecision(t *testing.T) {
	state := t.TempDir()
	other, rule := memory.For(state, t.TempDir()), memory.FromNote("never touch vendor/")
	_, err := other.Add(rule)
	testkit.Check(t, err)
	testkit.Check(t, os.WriteFile(other.Path(), []byte(strings.Repeat("junk", 5000)), 0o600))
	_, err = other.Add(rule)

	r := In(state, config.Config{}, t.TempDir())
	r.Note(err)
	r.Add(rule)
	if got := r.Decisions(); len(got) != 1 || !errors.Is(r.Fault, memory.ErrUnusable) {
		t.Errorf("in force: %v; fault: %v", got, r.Fault)
	}
}

func TestAHookWaitsForMemoryOnce(t *testing.T) {
	r := In(t.TempDir(), config.Config{}, t.TempDir())
	r.Note(memory.ErrUnusable)
	r.Note(lockfile.ErrBusy)
	r.Add(memory.FromNote("never touch vendor/"))
	if _, err := os.Stat(r.Memory().Path()); err == nil {
		t.Error("it tried again")
	}
}
