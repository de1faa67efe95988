package llm

import (
	"testing"

	"beckon/internal/test/fixture"
)

func TestFormat1OpensWhole(t *testing.T) { fixture.WantWholeLines[ledger](t, "model.json") }
