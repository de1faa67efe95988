package agent

import (
	"slices"

	"beckon/detect"
	"beckon/detect/watch"
	"beckon/internal/history"
)

// takeOpinion turns the optional judge's odds into one of three fixed hints, each at most once a turn.
// It climbs no ladder, so it never leads to a card.
func (j *turnJournal) takeOpinion() (f watch.Finding, isNews bool) {
	const stale = 8 // After more steps than this, the odds are no longer about what the agent is doing.
	if !j.Config.Model.Judges() || !j.isMain() {
		return f, false
	}
	opinion := history.LatestOpinion(j.StateDir, j.in.Session)
	if !opinion.Turn.Equal(j.tally.Began) || j.tally.Steps-opinion.Steps > stale {
		return f, false
	}
	name, hint := hintFor(opinion)
	if name == "" || slices.Contains(j.tally.Judged, name) {
		return f, false
	}
	j.tally.Judged = append(j.tally.Judged, name)
	return watch.Finding{
		Script: watch.Script{Topic: history.Judge}, Action: detect.Hint, Hint: hint,
		Verdict: detect.Verdict{Evidence: "The judge thinks that it is " + name + "."},
	}, true
}

// hintFor returns nothing if the judge is not sure.
func hintFor(o history.Opinion) (name, hint string) {
	const sure = 0.8
	switch highest := max(o.Done, o.Stalled, o.Drifting); {
	case highest < sure:
		return "", ""
	case highest == o.Stalled:
		return "stalled",
			"The last steps may not be getting closer. Say what you have ruled out, and try another approach."
	case highest == o.Drifting:
		return "drifting", "The last steps may have left the task. Read the request again, and do only what it needs."
	}
	return "done", "This may be finished. Verify it, and if so, stop and say what you did."
}
