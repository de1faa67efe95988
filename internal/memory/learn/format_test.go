package learn

import (
	"testing"

	"beckon/internal/test/fixture"
)

func TestFormat1OpensWhole(t *testing.T) { fixture.WantWholeLines[storedTrail](t, "memory/*.trail") }
