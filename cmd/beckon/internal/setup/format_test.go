package setup

import (
	"path/filepath"
	"testing"

	"beckon/config"
	"beckon/internal/state"
	"beckon/internal/test/fixture"
)

func TestFormat1OpensWhole(t *testing.T) {
	fixture.WantWholeLines[made](t, "made.jsonl")
	for _, store := range fixture.Paths(t, "cards.db") {
		stateDir := filepath.Dir(store)
		if _, foreign := state.Dir(stateDir).Sort(); foreign != nil {
			t.Errorf("a purge would leave %q", foreign)
		}
		if cfg, err := config.Load(filepath.Join(stateDir, "../config.toml")); err != nil || !cfg.Relay.On() {
			t.Errorf("its config is %+v: %v", cfg, err)
		}
	}
}
