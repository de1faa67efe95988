package history

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"beckon/cards"
	"beckon/detect"
	"beckon/detect/monitor"
	"beckon/detect/orient"
	"beckon/detect/report"
)

// This file decides whether trouble is over. An agent that stops repeating a failure may only have given up.

// resultOn returns how an alert says that its trouble ended: put right, or left with the turn. It may say neither.
func resultOn(alert cards.Card) Result {
	script, _ := monitor.ScriptOf(cmp.Or(alert.Topic, Loop))
	switch alert.Outcome {
	case "":
	case script.Outcomes.Fixed:
		return cleared
	case script.Outcomes.WithTurn:
		return left
	}
	return ""
}

// passedAt returns when what failed in an episode first passed, in any later step or turn, or the zero time.
func (p Past) passedAt(ep Episode) time.Time {
	isAboutFailure := slices.Contains([]string{Loop, string(orient.Spiral), string(orient.FalseProgress)}, ep.Detector)
	if !isAboutFailure {
		return time.Time{}
	}
	from := ep.Began
	for _, c := range p.Calls {
		if c.Subagent == ep.subagent && !c.Time.After(ep.Began) {
			from = c.Time // It is the step that the first hint was about.
		}
	}
	failed := p.mostFailed(ep, from)
	// A check is known by what it covers, and by its verdict even when a pipe hides its exit code.
	check, found := report.LastFailure(p.Deeds, from, ep.alarmed)
	if !found {
		return p.passAfter(failed, ep.alarmed)
	}
	isCheck := func(d report.Deed) bool { return d.Kind == report.Checked && d.Time.Equal(failed.Time) }
	if check.Passed.IsZero() || failed.Tool != detect.Shell || slices.ContainsFunc(p.Deeds, isCheck) {
		return check.Passed
	}
	// Another command failed beside the check, and the trouble may have been either.
	passed := p.passAfter(failed, ep.alarmed)
	if passed.IsZero() || passed.After(check.Passed) {
		return passed
	}
	return check.Passed
}

// mostFailed returns the call that an episode is about. Others may have failed in passing, as an edit often does.
func (p Past) mostFailed(ep Episode, from time.Time) (most Call) {
	times := map[Call]int{}
	for _, c := range p.Calls {
		if c.Subagent != ep.subagent || !c.Failed || c.Time.Before(from) || c.Time.After(ep.alarmed) {
			continue
		}
		times[c.gist()]++
		if times[c.gist()] > times[most.gist()] {
			most = c
		}
	}
	return most
}

// gist is what a call has in common with its repeats.
func (c Call) gist() Call { return Call{Tool: c.Tool, Text: c.Text} }

// passAfter returns when a call that failed first passed after a moment, or the zero time.
func (p Past) passAfter(failed Call, moment time.Time) time.Time {
	if !failed.Failed || strings.HasSuffix(failed.Text, "…") { // Two long commands may differ past the cut.
		return time.Time{}
	}
	for _, c := range p.Calls {
		if c.Time.After(moment) && c.Passed && c.gist() == failed.gist() {
			return c.Time
		}
	}
	return time.Time{}
}
