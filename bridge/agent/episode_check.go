package agent

import (
	"time"

	"beckon/detect"
	"beckon/detect/monitor"
	"beckon/detect/orient"
	"beckon/detect/report"
	"beckon/detect/watch"
	"beckon/internal/history"
)

// A detector sees only that a failure has stopped. Whether the check has passed is for the turn's report to say,
// which knows a narrower run, an empty one and one that still goes on. Only an episode with a card comes here.

// failedCheck returns when the check failed that trouble found just now is about, or the zero time.
func (e *episodes) failedCheck(topic string) time.Time {
	var from time.Time
	switch topic {
	case monitor.Loop:
		from = e.now
	case string(orient.Spiral): // It is found at an edit, after the failure.
		from = e.journal.soFar().Began
	}
	if from.IsZero() {
		return from
	}
	failure, _ := report.LastFailure(history.Deeds(e.StateDir, e.in.Session, from), from, e.now)
	return failure.At
}

// passedAt returns when a run that covers the episode's check first passed, or the zero time.
func (e *episodes) passedAt(ep episode) time.Time {
	failure, _ := report.LastFailure(history.Deeds(e.StateDir, e.in.Session, ep.Check), ep.Check, ep.Check)
	return failure.Passed
}

func (e *episodes) isFixed(ep episode, v detect.Verdict) bool {
	if ep.Check.IsZero() {
		return v.Fixed
	}
	return !e.passedAt(ep).IsZero()
}

// notePass ends a corrected loop whose check has just passed, in another spelling or after the loop was left.
func (e *episodes) notePass() {
	ep := e.state.Episodes[monitor.Loop]
	if ep.Check.IsZero() || ep.Answer != watch.Delivered || !e.passedAt(ep).Equal(e.now) {
		return
	}
	e.setWorked(ep, true, scriptOf(monitor.Loop).Outcomes.Fixed)
	e.ended(monitor.Loop, watch.GivenUp)
	delete(e.state.Episodes, monitor.Loop)
}
