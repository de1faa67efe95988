// Package examples has things to copy: configs, the Slack manifest, the Claude Code plugin and small programs.
// Its tests load them all.
package examples

import (
	"path/filepath"
	"testing"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestTheConfigShowsTheDefaults(t *testing.T) {
	cfg, err := config.Load("config.toml")
	testkit.Check(t, err)
	want := config.Default()
	if cfg.Mode != want.Mode || cfg.Hold != want.Hold || cfg.Notify != want.Notify || !cfg.HasChat() {
		t.Errorf("got %+v, want %+v", cfg, want)
	}
}

// answered runs a program, answers its card, and returns what the program printed.
func answered(t *testing.T, key, program string, args ...string) string {
	h := testkit.NewHome(t, "")
	running := testkit.Start(t, h.Command(program, args...))
	var open []cards.Card
	testkit.Eventually(t, "the card", func() bool {
		open = testkit.Decode[[]cards.Card](t, h.Run("list", "--json"))
		return len(open) > 0
	})
	h.Run("answer", open[0].ID, key)
	running.Wait(t)
	return running.Output()
}

func TestTheGoProgramGetsItsAnswer(t *testing.T) {
	program, err := testkit.Build("./ask", "ask")
	testkit.Check(t, err)
	testkit.Contains(t, answered(t, "now", program), "rebuilding: now")
}

func TestTheScriptRunsOnlyWhatWasAgreed(t *testing.T) {
	script, err := filepath.Abs("confirm.sh")
	testkit.Check(t, err)
	testkit.Contains(t, answered(t, "run", script, "/bin/echo", "deployed"), "deployed")
	testkit.Lacks(t, answered(t, "skip", script, "/bin/echo", `"answer":{"option":"run" deployed`), "deployed")
}
