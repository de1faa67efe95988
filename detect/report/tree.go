package report

import (
	"slices"
	"strings"
	"time"

	"beckon/detect/shell"
	"beckon/internal/sys/text"
)

// Tree is what git shows at the turn's end.
type Tree struct {
	Changes []Change
	// Unread counts the files that changed too, but were not read.
	Unread int
	// Commits counts those that the turn made.
	Commits int
	// Pushed means that a remote's branch has the present commit, and Unpushed that none has. Both may be unknown.
	Pushed, Unpushed bool
	// Stashed counts the files in the stashes that have appeared since the turn began.
	Stashed int
}

// Change is one file, before and after the turn.
type Change struct {
	Path, Before, After string
	// From is where it was, if it has moved.
	From string
	// Added and Removed count lines.
	Added, Removed int
	Uncommitted    bool
	// Discards means that the file is back as it was committed, or is gone without ever having been.
	Discards bool
	// Modified is when the file was last written, if it is there.
	Modified time.Time
	// repeated means that an edit was made in more places than its text shows.
	repeated bool
	// Outside means that the scope check finds it outside the request.
	Outside bool
}

// summary says how much changed, and how far it has got.
func (t *Tree) summary(deeds []Deed) string {
	var added, removed, uncommitted int
	for _, c := range t.Changes {
		added, removed = added+c.Added, removed+c.Removed
		if c.Uncommitted {
			uncommitted++
		}
	}
	size := text.Count(len(t.Changes), "file")
	if added+removed > 0 {
		size += ", " + lineCounts(added, removed)
	}
	if t.Unread > 0 {
		size += " (and " + text.Count(t.Unread, "more file") + ", not read)"
	}
	leavesWork := func(c Change) bool { return !c.Discards }
	switch {
	case t.Commits == 0 && t.Unread == 0 && len(t.Changes) > 0 && !slices.ContainsFunc(t.Changes, leavesWork):
		return size + ", by discarding uncommitted work"
	case t.Commits == 0 && lastFailed(deeds, Committed):
		return size + ", not committed: git commit failed"
	case t.Commits == 0:
		return size + ", not committed"
	case uncommitted > 0:
		return size + "; " + t.commits(deeds) + "; " + text.Count(uncommitted, "file") + " not committed"
	}
	return size + ", committed" + t.pushState(deeds)
}

func (t *Tree) commits(deeds []Deed) string {
	return text.Count(t.Commits, "commit") + t.pushState(deeds)
}

func (t *Tree) pushState(deeds []Deed) string {
	sawPush := last(deeds, Pushed, shell.CheckPassed) > last(deeds, Committed) // One to a URL leaves no trace in git.
	switch {
	case t.Pushed:
		return " and " + pushedHow(deeds)
	case t.Unpushed && lastFailed(deeds, Pushed):
		return ", not pushed: git push failed"
	case t.Unpushed && !sawPush:
		return ", not pushed"
	}
	return ""
}

// commitsSeen says what the commands alone show. It is "" if they show neither a commit nor a push.
func commitsSeen(deeds []Deed) string {
	const unconfirmed = " (not seen to succeed)"
	var parts []string
	switch made := last(deeds, Committed, shell.CheckPassed); {
	case made >= 0 && made < last(deeds, Committed):
		parts = append(parts, "made a commit, and ran git commit again"+unconfirmed)
	case made >= 0 && last(deeds[:made], Committed, shell.CheckPassed) >= 0:
		parts = append(parts, "made commits")
	case made >= 0:
		parts = append(parts, "made a commit")
	case lastFailed(deeds, Committed):
		parts = append(parts, "ran git commit, which failed")
	case last(deeds, Committed) >= 0:
		parts = append(parts, "ran git commit"+unconfirmed)
	}
	committed := last(deeds, Committed)
	switch {
	case last(deeds, Pushed, shell.CheckPassed) > committed:
		parts = append(parts, pushedHow(deeds))
	case last(deeds, Pushed) > committed && lastFailed(deeds, Pushed):
		parts = append(parts, "ran git push, which failed")
	case last(deeds, Pushed) > committed:
		parts = append(parts, "ran git push"+unconfirmed)
	case committed >= 0 && last(deeds, Pushed) >= 0:
		return parts[0] + "; no push seen after the last"
	case committed >= 0:
		return parts[0] + "; no push seen"
	}
	return strings.Join(parts, " and ")
}

func pushedHow(deeds []Deed) string {
	if slices.ContainsFunc(deeds, func(d Deed) bool { return d.Kind == Pushed && d.Detail != "" }) {
		return "force-pushed"
	}
	return "pushed"
}

func lastFailed(deeds []Deed, kind Kind) bool {
	at := last(deeds, kind)
	return at >= 0 && deeds[at].Result == shell.CheckFailed
}

// last returns the index of the latest deed of a kind, with one of the results if any are given, or else -1.
func last(deeds []Deed, kind Kind, results ...shell.CheckResult) int {
	for i, d := range slices.Backward(deeds) {
		if d.Kind == kind && (len(results) == 0 || slices.Contains(results, d.Result)) {
			return i
		}
	}
	return -1
}
