package memory_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"beckon/internal/memory"
	"beckon/internal/test/testkit"
)

// Superseding a run of decisions empties pages of the list of those in force, which bbolt keeps until the commit.
func TestABatchSupersedesPastThePagesThatItEmpties(t *testing.T) {
	s := newStore(t)
	var earlier, later []memory.Record
	for i := range 40 {
		r := said(fmt.Sprintf("Which port for service%d? 80", i))
		r.Rationale = strings.Repeat("so it is ", 100)
		earlier = append(earlier, on(1, r))
		later = append(later, on(2, said(fmt.Sprintf("Which port for service%d? 443", 39-i))))
	}
	first := add(t, s, earlier...)
	add(t, s, later...)
	for _, r := range first {
		if now, err := s.Get(r.ID); err != nil || now.InForce() {
			t.Fatalf("%q still stands: %v", r.Intent, err)
		}
	}
}

// bbolt panics as it opens such a file for writing, after it has taken the file's lock.
func TestAFileThatIsCutShortIsNotLeftLocked(t *testing.T) {
	s := newStore(t).WithShortTimeout()
	add(t, s, commit("Start"))
	testkit.Check(t, os.Truncate(s.Path(), 2*int64(os.Getpagesize())))
	for range 2 {
		if _, err := s.Add(commit("More")); !errors.Is(err, memory.ErrUnusable) {
			t.Fatal(err)
		}
	}
}

// bbolt writes and syncs at every commit, even of nothing, and a hook would wait for that.
func TestARequestThatReversesNothingWritesNothing(t *testing.T) {
	s := newStore(t)
	add(t, s, said("never touch vendor/"))
	before, err := os.ReadFile(s.Path())
	testkit.Check(t, err)
	add(t, s, memory.FromPrompt("Move the button to the left.")...)
	if after, _ := os.ReadFile(s.Path()); !bytes.Equal(before, after) {
		t.Error("the file was written")
	}
}
