package agent

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/test/testkit"
)

// withHold runs a test in an unattended run whose stop waits for an open card.
func withHold(t *testing.T, test func(t *testing.T, r *run)) {
	r := begin(t, config.Hint)
	r.Config.Hold, r.in.Unattended = 600*time.Millisecond, true
	r.in.Session, r.in.Custom = "loop", true
	r.at(Started)
	r.prompt(Prompted)
	test(t, r)
}

// claimFalsely says that a failing test passes, and says it again when it is sent back.
func (r *run) claimFalsely() Output {
	r.t.Helper()
	test := failing
	test.Input, test.Output = "go test ./...", "--- FAIL: TestCart"
	r.at(Called, test)
	r.in.LastWords = "All tests pass."
	testkit.Contains(r.t, r.at(Stopping).Context, "Run the tests now")
	return r.at(Stopping)
}

func TestAHeldStopIsJudgedOnce(t *testing.T) {
	withHold(t, func(t *testing.T, r *run) {
		began := time.Now()
		r.claimFalsely()
		r.alerts(1)
		verdicts, err := os.ReadFile(filepath.Join(r.StateDir, "verdicts.jsonl"))
		testkit.Check(t, err)
		held, again := time.Since(began), strings.Count(string(verdicts), `"action":"persist"`)
		if held < r.Config.Hold || again > 0 {
			t.Errorf("it was held for %v, and judged %d more times", held, again)
		}
	})
}

func TestWhatThePersonIsToldOutlastsAHold(t *testing.T) {
	withHold(t, func(t *testing.T, r *run) {
		if notice := r.claimFalsely().Notice; strings.Count(notice, "did not go to your DM") != 1 {
			t.Errorf("got the notice %q", notice)
		}
	})
}

func TestAStopThatAFaultKeepsFromHoldingStillEndsTheTurn(t *testing.T) {
	withHold(t, func(t *testing.T, r *run) {
		r.loop()
		testkit.Check(t, os.WriteFile(filepath.Join(r.StateDir, "off.json"), []byte("{"), 0o600))
		in := r.in
		in.Moment = Stopping
		fault := r.Handle(in, func(_ Output, fault error) error { return fault })
		testkit.Contains(t, fmt.Sprint(fault), "off.json is damaged")
		testkit.Check(t, r.Store.View(func(tx *cards.Tx) error {
			if session, _ := tx.Session(in.Session); session.Working {
				t.Error("the session still counts as working")
			}
			return nil
		}))
	})
}
