package history

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"beckon/cards"
	"beckon/detect/monitor"
	"beckon/detect/orient"
	"beckon/detect/report"
)

// This file decides whether trouble is over. An agent that stops repeating a failure may only have given up.

// saysFixed reports whether an alert's own detector has seen its trouble put right, and not merely left.
func saysFixed(alert cards.Card) bool {
	script, _ := monitor.ScriptOf(cmp.Or(alert.Topic, Loop))
	return alert.Outcome != "" && alert.Outcome == script.Outcomes.Fixed
}

// passedAt returns when what failed in an episode first passed, in any later step or turn, or the zero time.
func (p Past) passedAt(ep Episode) time.Time {
	isAboutFailure := slices.Contains([]string{Loop, string(orient.Spiral), string(orient.FalseProgress)}, ep.Detector)
	if !isAboutFailure {
		return time.Time{}
	}
	from, failed := ep.Began, Call{}
	for _, c := range p.Calls {
		if c.Subagent == ep.subagent && !c.Time.After(ep.Began) {
			from = c.Time // It is the step that the first hint was about.
		}
	}
	for _, c := range p.Calls {
		if c.Subagent == ep.subagent && c.Failed && !c.Time.Before(from) && !c.Time.After(ep.alarmed) {
			failed = c
		}
	}
	// A check is known by what it covers, and by its verdict even when a pipe hides its exit code.
	check, found := report.LastFailure(p.Deeds, from, ep.alarmed)
	if found && !check.At.Before(failed.Time) {
		return check.Passed
	}
	if !failed.Failed || strings.HasSuffix(failed.Text, "…") { // Two long commands may differ past the cut.
		return time.Time{}
	}
	for _, c := range p.Calls {
		if c.Time.After(ep.alarmed) && !c.Failed && c.Tool == failed.Tool && c.Text == failed.Text {
			return c.Time
		}
	}
	return time.Time{}
}
