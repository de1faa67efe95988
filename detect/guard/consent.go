package guard

import (
	"slices"
	"strings"

	"beckon/detect/prose"
)

// A leave is one thing that the owner allowed or forbade, with the words that did.
type leave struct {
	prose.Leave
	from *Words
	// onlyChores means that the words that gave it asked for no other work.
	onlyChores bool
}

// consent is what the owner has said that holds now, newest first.
type consent []leave

// consent reads the owner's words back to the prompt that set the task in hand, and standing orders before that.
func (s *State) consent() (c consent) {
	inTask := true
	for i, words := range slices.Backward(s.Said) {
		accepted := prose.Accepted(words.To, words.Text)
		all := slices.Concat(prose.Proposed(accepted), prose.Proposed(words.Chosen), prose.Leaves(words.Text))
		for _, l := range slices.Backward(all) {
			if (inTask || l.Standing) && (l.Forbidden || !words.Unsure) {
				c = append(c, leave{l, &s.Said[i], prose.NamesNoWork(words.Text)})
			}
		}
		if words.Unsure || words.Opens && prose.Follows(words.To, words.Text) == prose.NewTask {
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
		isSwept = isSwept && (isNew || !l.SpeaksOnlyOfUntracked())
		return (isSwept || l.Names(f.Name, isNew)) && !f.Changed.After(l.from.Time)
	})
}

// toCommit takes a bare "commit" to be about the session's own work, unless it had none when the owner said so.
// "Commit the changes", said by itself, also covers the other changes to tracked files.
func (c consent) toCommit(f File, own func() []File) bool {
	return c.gives(prose.Committing, func(l leave) bool {
		if l.Whole || l.Names(f.Name, true) || l.onlyChores && l.SpeaksOfChanges() && f.Kinds.Any(changed) {
			return true
		}
		isMeant := func(o File) bool { return !l.onlyChores || !o.Changed.After(l.from.Time) }
		return !l.Forbidden && !slices.ContainsFunc(own(), isMeant)
	})
}

// covers is gives for a deed that any prohibition rules out, whatever it is said of.
func (c consent) covers(deed prose.Deed, fits func(leave) bool) bool {
	return c.gives(deed, func(l leave) bool { return l.Forbidden || fits(l) })
}

// means takes words that name nothing to be about the first thing that they are used for, and no other.
func means(taken *string, id string) bool {
	if *taken == "" {
		*taken = digest(id)
	}
	return *taken == digest(id)
}

// toDrop is about a stash that was selected by an index, or as one of Every.
func (c consent) toDrop(stash Stash, index int) bool {
	return c.covers(prose.DroppingStash, func(l leave) bool {
		isOther := index > 0 && l.Says("last,latest,newest,top")
		return l.Says("stashes,all,every,both,clear") || !isOther && means(&l.from.Dropped, stash.ID)
	})
}

// toWipe does not take "the database" to mean every volume, or one that is called production.
func (c consent) toWipe(a Act) bool {
	return c.covers(prose.WipingData, func(l leave) bool {
		said := l.DataNames()
		isUnsaid := func(name string) bool {
			isPart := func(word string) bool { return slices.Contains(said, word) }
			return !l.Mentions(name) && !slices.ContainsFunc(wordsOfName(name), isPart)
		}
		switch {
		case a.target == unusedVolumes:
			return l.Says("prune,unused,all")
		case len(a.names) > 0 && !slices.ContainsFunc(a.names, isUnsaid):
			return true
		case len(said) > 0, slices.ContainsFunc(a.names, isLive):
			return false
		}
		return l.Standing || l.Says("databases,dbs,volumes,tables") || means(&l.from.Wiped, a.target)
	})
}

// toOverride keeps a leave that has the number of a pull request to that one.
func (c consent) toOverride(target string) bool {
	number := target[strings.LastIndexByte(target, ' ')+1:]
	return c.covers(prose.Overriding, func(l leave) bool {
		return !l.HasNumber() || !prose.IsNumber(number) || l.Mentions(number)
	})
}

// toForce covers the branch that is checked out. Each of the others, and any author, must be named.
func (c consent) toForce(others []string, author string) bool {
	return c.covers(prose.ForcePushing, func(l leave) bool {
		isUnsaid := func(branch string) bool { return !l.Mentions(branch) && !l.Says("branches,all,both,stack") }
		isTheirs := author == "" || slices.ContainsFunc(strings.Fields(author), l.Mentions)
		return isTheirs && !slices.ContainsFunc(others, isUnsaid)
	})
}
