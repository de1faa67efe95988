package examples

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"beckon/cards"
	"beckon/internal/test/testkit"
)

func wantHintThenAnswer(t *testing.T, program string, args ...string) {
	t.Helper()
	h := testkit.NewHome(t, "")
	h = h.With("PATH=" + filepath.Dir(testkit.Binary(t)) + ":/usr/bin:/bin")
	running := testkit.Start(t, h.Command(program, args...))
	var open []cards.Card
	testkit.Eventually(t, "the card", func() bool {
		open = testkit.Decode[[]cards.Card](t, h.Run("list", "--json"))
		return len(open) > 0 || running.Exited()
	})
	if len(open) != 1 || open[0].Origin.Task != "Show the release notes" || open[0].Origin.Agent != "example loop" {
		t.Fatalf("the open cards are %+v", open)
	}
	h.Run("answer", open[0].ID, "In the wiki")
	if code := running.Wait(t); code != 0 || strings.Count(running.Output(), "> In the wiki") != 1 {
		t.Errorf("exit code %d, and the answer should have come once", code)
	}
	testkit.Contains(t, running.Output(), "This looks like a loop", "I will look there")
	testkit.Contains(t, h.Run("show", open[0].ID), "picked up")
	testkit.Contains(t, h.Run("status", "--json"), `"sessions":[]`)
}

func TestTheGoLoopGetsAHintAndItsAnswer(t *testing.T) {
	program, err := testkit.Build("./loop", "loop")
	testkit.Check(t, err)
	wantHintThenAnswer(t, program)
}

func TestThePythonLoopGetsAHintAndItsAnswer(t *testing.T) {
	python, err := exec.LookPath("python3")
	if err != nil {
		t.Skip("python3 is missing")
	}
	script, err := filepath.Abs("loop.py")
	testkit.Check(t, err)
	wantHintThenAnswer(t, python, script)
}
