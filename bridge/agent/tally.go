package agent

import (
	"strings"
	"time"

	"beckon/bridge/stats"
	"beckon/detect"
)

// tally counts a turn's work, for `beckon metrics`.
type tally struct {
	Began  time.Time `json:"began,omitzero"`
	Steps  int       `json:"steps,omitempty"`
	Failed int       `json:"failed,omitempty"`
	// Judged has the judge's hints that were given.
	Judged []string `json:"judged,omitempty"`
	// Context is the bytes of prompts, calls and results since the session began or was compacted. It outlasts the turn.
	Context int `json:"context,omitempty"`
}

func (t *tally) add(calls []detect.Event) {
	for _, call := range calls {
		t.Steps, t.Context = t.Steps+1, t.Context+len(call.Input)+len(call.Output)
		if call.Result == detect.Failed {
			t.Failed++
		}
	}
}

// recordTurn closes the tally.
func (v *visit) recordTurn() error {
	const bytesPerToken = 4
	t := v.state.Tally
	if t.Began.IsZero() || v.off {
		return nil
	}
	defer func() { v.state.Tally = tally{Context: t.Context + len(v.in.LastWords)} }()
	return v.record(stats.Entry{Detector: stats.Work, Action: stats.Ended, Effort: stats.Effort{
		Steps: t.Steps, Failed: t.Failed, Words: len(strings.Fields(v.in.LastWords)), Tokens: t.Context / bytesPerToken,
	}})
}
