package guard

import (
	"slices"
	"time"

	"beckon/detect/prose"
)

// A leave is one thing that the owner allowed or forbade, and when.
type leave struct {
	prose.Leave
	at time.Time
	// onlyChores means that the words that gave it asked for no other work.
	onlyChores bool
}

// consent is what the owner has said that holds now, newest first.
type consent []leave

// consent reads the owner's words back to the prompt that set the task in hand, and standing orders before that.
func (s *State) consent() (c consent) {
	inTask := true
	for _, words := range slices.Backward(s.Said) {
		accepted := prose.Accepted(words.To, words.Text)
		all := slices.Concat(prose.Proposed(accepted), prose.Proposed(words.Chosen), prose.Leaves(words.Text))
		for _, l := range slices.Backward(all) {
			if inTask || l.Standing {
				c = append(c, leave{l, words.Time, prose.NamesNoWork(words.Text)})
			}
		}
		if words.Opens && prose.Follows(words.To, words.Text) == prose.NewTask {
			inTask = false
		}
	}
	return c
}

// gives reports whether the latest word on a deed, among those that fit, allows it.
func (c consent) gives(deed prose.Deed, fits func(leave) bool) bool {
	for _, l := range c {
		if l.Deed == deed && (fits == nil || fits(l)) {
			return !l.Forbidden
		}
	}
	return false
}

// toDiscard does not cover what the owner has changed since they spoke, nor an ignored file that they did not name.
func (c consent) toDiscard(f File) bool {
	return c.gives(prose.Discarding, func(l leave) bool {
		if l.Forbidden {
			return l.Whole || l.Names(f.Name, false)
		}
		isNew := f.Kinds.Any(Untracked | Ignored)
		isSwept := l.Whole && !f.Kinds.Any(History) && (!f.Kinds.Any(Ignored) || l.SpeaksOfIgnored())
		return (isSwept || l.Names(f.Name, isNew)) && !f.Changed.After(l.at)
	})
}

// toCommit takes a bare "commit" to be about the session's own work, unless it had none when the owner said so.
// "Commit the changes", said by itself, also covers the other changes to tracked files.
func (c consent) toCommit(f File, own func() []File) bool {
	return c.gives(prose.Committing, func(l leave) bool {
		if l.Whole || l.Names(f.Name, true) || l.onlyChores && l.SpeaksOfChanges() && f.Kinds.Any(changed) {
			return true
		}
		hadWork := slices.ContainsFunc(own(), func(o File) bool { return !l.onlyChores || !o.Changed.After(l.at) })
		return !l.Forbidden && !hadWork
	})
}
