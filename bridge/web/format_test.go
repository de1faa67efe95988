package web

import (
	"testing"

	"beckon/internal/test/fixture"
)

func TestFormat1OpensWhole(t *testing.T) { fixture.WantWholeLines[key](t, "page/*") }
