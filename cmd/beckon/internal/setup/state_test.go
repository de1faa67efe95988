package setup

import (
	"path/filepath"
	"strings"
	"testing"

	"beckon/internal/sys/journal"
	"beckon/internal/test/testkit"
)

func TestAPurgeKnowsAllThatAFullJournalLeaves(t *testing.T) {
	state := t.TempDir()
	for _, name := range []string{"verdicts.jsonl", "sessions/s1/steps.jsonl"} {
		for range 2 {
			testkit.Check(t, journal.Append(filepath.Join(state, name), strings.Repeat("x", 1<<20)))
		}
	}
	if _, foreign := sortState(state); foreign != nil {
		t.Errorf("a purge would leave %q", foreign)
	}
}
