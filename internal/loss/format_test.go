package loss

import (
	"testing"

	"beckon/internal/test/fixture"
)

func TestFormat1OpensWhole(t *testing.T) {
	fixture.WantWholeLines[ledger](t, "sessions/*/guard/ledger.json")
	fixture.WantWholeLines[spell](t, "sessions/*/guard/calls.jsonl")
}
