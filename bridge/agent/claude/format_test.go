package claude

import (
	"path/filepath"
	"testing"

	"beckon/internal/test/fixture"
)

func TestFormat1OpensWhole(t *testing.T) {
	fixture.WantWholeLines[claims](t, "sessions/*/claims")
	if recorded := Adapter().Target.Recorded(filepath.Dir(fixture.Paths(t, "installed")[0])); len(recorded) != 1 || filepath.Base(recorded[0]) != "settings.json" {
		t.Errorf("it was installed in %q", recorded)
	}
}
