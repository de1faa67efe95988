package history

import (
	"path/filepath"
	"testing"
	"time"

	"beckon/detect"
	"beckon/internal/test/fixture"
)

func TestFormat1OpensWhole(t *testing.T) {
	fixture.WantWholeLines[Entry](t, "verdicts.jsonl")
	fixture.WantWholeLines[Call](t, "sessions/*/steps.jsonl")
	fixture.WantWholeLines[Opinion](t, "sessions/*/opinion.json")
	fixture.WantWholeLines[Turn](t, "sessions/*/turns.jsonl")
	fixture.WantWholeLines[batch](t, "sessions/*/deeds.jsonl")
	state := filepath.Dir(fixture.Paths(t, "verdicts.jsonl")[0])
	summary, err := Summarise(state, time.Time{})
	if err != nil || summary.WithDrift != 1 || summary.Actions[Loop][detect.Hint] != 2 ||
		len(Calls(state, "s1", 100)) != 12 || LatestOpinion(state, "s1").Done != 0.1 {
		t.Errorf("got %+v: %v", summary, err)
	}
}
