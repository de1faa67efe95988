package agent

import (
	"testing"

	"beckon/internal/test/fixture"
)

func TestFormat1OpensWhole(t *testing.T) {
	fixture.WantWholeLines[state](t, "sessions/*/"+mainState)
	fixture.WantWholeLines[state](t, "sessions/*/"+subagentPrefix+"*")
}
