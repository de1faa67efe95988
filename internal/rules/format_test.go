package rules

import (
	"testing"

	"beckon/internal/test/fixture"
)

func TestFormat1OpensWhole(t *testing.T) {
	fixture.WantWholeLines[storedBook](t, "rules/*.json")
	fixture.WantWholeLines[progress](t, "sessions/*/rules.json")
}
