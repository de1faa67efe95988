package report

import (
	"slices"
	"strings"
	"time"

	"beckon/detect/shell"
)

// Outcome says how a Send back ended. The turn's deeds reach back to those of the report that was sent,
// and sent is when that turn ended. rebased means that the tree shows only what changed after that.
func (t Turn) Outcome(reported []Line, sent time.Time, rebased bool) (outcome string, fixed bool) {
	now := t.Lines()
	var standing []string
	for _, old := range reported {
		if !old.Wrong() || old.Subject == "" && old.Topic != OfUnchecked {
			continue
		}
		if left := t.leftOf(old, now, sent, rebased); left != "" && !slices.Contains(standing, left) {
			standing = append(standing, left)
		}
	}
	switch {
	case len(standing) > 0:
		return capital(strings.Join(standing, "; ")), false
	case !slices.ContainsFunc(reported, Line.Wrong):
		return "The agent has answered.", false
	case slices.ContainsFunc(now, Line.Wrong):
		return "That is fixed, but the next report has something new.", true
	}
	return "Fixed: none of this stands any more.", true
}

// leftOf says what is left of a fact, or "" if nothing is.
func (t Turn) leftOf(old Line, now []Line, sent time.Time, rebased bool) string {
	at := slices.IndexFunc(now, func(l Line) bool {
		return l.Wrong() && l.Topic == old.Topic && (l.Subject == old.Subject || l.Topic == OfScope)
	})
	isSubject := func(c Change) bool { return c.Path == old.Subject }
	switch {
	case old.Topic == OfFailure:
		return t.leftOfFailure(old.Subject, sent)
	case old.Topic == OfUnchecked && at < 0:
		if !slices.ContainsFunc(now, func(l Line) bool { return l.Mark == Good }) {
			return "no check was seen to pass"
		}
	case at >= 0:
		return "still so: " + now[at].Text
	case rebased && t.Tree != nil && slices.ContainsFunc(t.Tree.Changes, isSubject):
		return "changed again: " + old.Subject
	case rebased:
		return "left as it was: " + old.Subject
	}
	return ""
}

func (t Turn) leftOfFailure(command string, sent time.Time) string {
	runs := runsOf(t.Deeds)
	for i, r := range slices.Backward(runs) {
		if r.Text != command || r.Time.After(sent) {
			continue
		}
		for _, next := range slices.Backward(runs[i+1:]) {
			switch {
			case !next.Time.After(sent) || !next.covers(r):
			case next.Result == shell.CheckPassed:
				return ""
			case next.failed():
				return "still failing: " + next.name()
			default:
				return "not seen to pass: " + next.name()
			}
		}
		return "not run again: " + r.name()
	}
	return "not seen to pass: " + command
}
