package turn

import (
	"slices"

	"beckon/detect/scope"
)

// A pastChange is one turn's change to one file, with enough to know the change that takes it back.
type pastChange struct {
	// Before is the file's state at that turn's prompt, and After at its last check.
	Path, Before, After string
	// Clean means that the file held no uncommitted work but the session's own when the turn began.
	Drift, Clean bool
}

// remember replaces what is known of this turn's changes.
func (t *Turn) remember(changes []change, files []scope.File) {
	t.Changes = nil
	for _, c := range changes {
		drifts := func(f scope.File) bool { return f.Path == c.Path && f.Verdict == scope.Drift }
		if c.before != "" {
			t.Changes = append(t.Changes, pastChange{
				Path: c.Path, Before: c.before, After: c.after,
				Drift: slices.ContainsFunc(files, drifts), Clean: !c.dirty || t.madeAllOf(c),
			})
		}
	}
}

// past returns the changes that the next turn may undo.
func (t *Turn) past() []pastChange {
	const most = 500
	all := slices.Concat(t.Past, t.Changes)
	return all[max(0, len(all)-most):]
}

// madeAllOf reports whether all that was uncommitted in a file at the prompt is the work of earlier turns.
func (t *Turn) madeAllOf(c change) bool {
	for _, d := range slices.Backward(t.Past) {
		if d.Path != c.Path {
			continue
		}
		if d.After == "" { // It is from a file too large to read, or from before these were kept.
			return d.Before == c.after
		}
		return d.Clean && d.After == c.before
	}
	return false
}

// undone gives the verdict on the earlier change that this one takes back, or "".
// Once work is committed it is the project's, and only the turn just before can be undone.
func (t *Turn) undone(c change) scope.Verdict {
	for i, d := range slices.Backward(t.Past) {
		switch {
		case d.Path != c.Path || d.Before != c.after:
		case d.Drift && !slices.ContainsFunc(t.Kept, scope.File{Path: d.Path}.Owns):
			return scope.Drift
		case c.dirty || i >= len(t.Past)-t.Recent:
			return scope.InScope
		}
	}
	return ""
}
