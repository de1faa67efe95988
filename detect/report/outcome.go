package report

import (
	"cmp"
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
		if !old.Wrong() {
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
	// A line with no subject stands for all that did not fit in the report.
	mayHideIt := func(l Line) bool { return l.Topic == old.Topic && (l.Subject == "" || old.Subject == "") }
	switch {
	case old.Topic == OfFailure && old.Subject == "":
		if slices.ContainsFunc(now, mayHideIt) {
			return "not every check was seen to pass"
		}
	case old.Topic == OfFailure:
		return t.leftOfFailure(old.Subject, sent)
	case old.Topic == OfUnchecked && at < 0:
		if !slices.ContainsFunc(now, func(l Line) bool { return l.Mark == Good }) {
			return "no check was seen to pass"
		}
	case at >= 0:
		return "still so: " + now[at].Text
	case t.Tree == nil, t.Tree.Unread > 0, slices.ContainsFunc(now, mayHideIt), rebased && old.Subject == "":
		return "could not tell: " + cmp.Or(old.Subject, "the other files")
	case rebased && slices.ContainsFunc(t.Tree.Changes, isSubject):
		return "changed again: " + old.Subject
	case rebased:
		return "left as it was: " + old.Subject
	}
	return ""
}

func (t Turn) leftOfFailure(command string, sent time.Time) string {
	runs := t.runs()
	for i, r := range slices.Backward(runs) {
		if r.name() != command || r.Time.After(sent) {
			continue
		}
		for _, next := range slices.Backward(runs[i+1:]) {
			switch {
			case !next.Time.After(sent) || !next.covers(r):
			case next.Result == shell.CheckPassed && (next.stale || next.doubted):
				return "not run again after the last edit: " + next.name()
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
