package agent

import (
	"strings"
	"time"

	"beckon/detect"
	"beckon/internal/history"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/text"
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
	return v.record(history.Entry{Detector: history.Work, Action: history.Ended, Effort: history.Effort{
		Steps: t.Steps, Failed: t.Failed, Words: len(strings.Fields(v.in.LastWords)), Tokens: t.Context / bytesPerToken,
	}})
}

// record keeps every action, in every mode, so that shadow mode can be judged before it is left.
func (v *visit) record(e history.Entry) error {
	e.Session, e.Subagent, e.Mode = v.in.Session, v.in.Subagent, v.Config.Mode
	if e.Turn.IsZero() {
		e.Turn = v.state.Tally.Began
	}
	if edited := v.state.Orient.Outcome().Files; len(edited) > 0 && e.Detector != history.Scope && (e.Action == detect.Hint || e.Action == detect.Block) {
		e.File = edited[0]
	}
	e.Repo, _ = gitdir.Describe(v.in.Dir)
	e.Evidence = text.Clip(v.mask(e.Evidence), 1000)
	return history.Record(v.StateDir, e)
}
