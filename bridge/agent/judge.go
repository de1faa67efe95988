package agent

import (
	"cmp"
	"hash/crc32"
	"slices"

	"beckon/config"
	"beckon/detect"
	"beckon/internal/history"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

// keepSteps follows the tally of the same calls.
func (v *visit) keepSteps() (err error) {
	const shown, masked = 160, 4000 // A secret that the first cut splits lies far beyond the second.
	if !v.Config.KeepsSteps() {
		return nil
	}
	for i, call := range v.in.Calls {
		step := history.Step{
			Time: v.now, Turn: v.state.Tally.Began, Number: v.state.Tally.Steps - len(v.in.Calls) + i + 1, Subagent: v.in.Subagent,
			Tool: call.Tool, Failed: call.Result == detect.Failed,
			Text: text.Clip(text.Line(redact.Clean(text.Clip(call.QuotableInput(), masked), v.Config.Secrets()...)), shown),
		}
		if call.Tool != detect.Edit && call.Tool != detect.Wait { // Theirs repeat when all is well.
			step.Output = crc32.ChecksumIEEE([]byte(call.Output))
		}
		err = cmp.Or(err, history.RecordStep(v.StateDir, v.in.Session, step))
	}
	return err
}

// heedJudge turns the judge's odds into one of three fixed hints, each at most once a turn. Code
// comes first: it stays quiet while a detector is speaking, and it climbs no ladder and raises no card.
func (v *visit) heedJudge() error {
	const sure = 0.8
	const stale = 8 // After more steps than this, the odds are no longer about what the agent is doing.
	if !v.Config.Model.Judges() || v.in.Subagent != "" || v.out.Context != "" || v.state.Ladder.Hints > 0 && !v.state.Ladder.Paused || len(v.state.Lost) > 0 {
		return nil
	}
	o, t := history.LatestOpinion(v.StateDir, v.in.Session), &v.state.Tally
	if !o.Turn.Equal(t.Began) || t.Steps-o.Steps > stale {
		return nil
	}
	name, hint := "done", "This may be finished. Verify it, and if so, stop and say what you did."
	switch highest := max(o.Done, o.Stalled, o.Drifting); {
	case highest < sure:
		return nil
	case highest == o.Stalled:
		name, hint = "stalled", "The last steps may not be getting closer. Say what you have ruled out, and try another approach."
	case highest == o.Drifting:
		name, hint = "drifting", "The last steps may have left the task. Read the request again, and do only what it needs."
	}
	if slices.Contains(t.Judged, name) {
		return nil
	}
	if t.Judged = append(t.Judged, name); v.Config.Mode != config.Shadow {
		v.addContext("[beckon] " + hint)
	}
	return v.record(history.Entry{Detector: history.Judge, Action: detect.Hint, Evidence: "The judge thinks that it is " + name + "."})
}
