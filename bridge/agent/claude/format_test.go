package claude

import (
	"path/filepath"
	"testing"

	"beckon/internal/test/fixture"
)

func TestFormat1OpensWhole(t *testing.T) {
	fixture.WantWholeLines[claims](t, "sessions/*/claims")
	recorded := Adapter().Recorded(filepath.Dir(fixture.Paths(t, "installed")[0]))
	if len(recorded) != 1 || filepath.Base(recorded[0]) != "settings.json" {
		t.Errorf("it was installed in %q", recorded)
	}
}
