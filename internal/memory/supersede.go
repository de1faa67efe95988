package memory

import (
	"maps"
	"slices"
	"strings"

	"beckon/detect/prose"
)

// supersede settles a new decision of the owner's against those in force. A replay may bring it after a later one.
func (t *tx) supersede(r *stored) {
	for _, other := range t.rivals(r.Record, inForceList, unenforcedList) {
		switch {
		case t.replaces(r.Record, other.Record):
			other.SupersededBy, r.Supersedes = r.ID, append(r.Supersedes, other.ID)
			t.save(other)
		case other.Time.After(r.Time) && r.SupersededBy == "" && t.replaces(other.Record, r.Record):
			r.SupersededBy, other.Supersedes = other.ID, append(other.Supersedes, r.ID)
			t.save(other)
		}
	}
}

// amends reports whether a record goes against a decision in force: everywhere, or as an exception in one folder.
func (t *tx) amends(r Record) bool {
	if r.Source == Plan || r.choice().IsForNow() {
		return false
	}
	r.Unenforced = false
	s := subjectOf(r)
	return slices.ContainsFunc(t.rivals(r, inForceList), func(other stored) bool {
		reverses := t.withPast(other.Record).isCrossedBy(s) && t.replaces(r, other.Record)
		return other.InForce() && reverses || r.isExceptionTo(other.Record)
	})
}

func subjectOf(r Record) prose.Subject { return r.choice().Subject(r.AmendsOnly) }

// An earlierSubject is that of a stored decision.
type earlierSubject struct {
	prose.Subject
	// displaced is what the decisions that it superseded had chosen. Going back to that reverses it in turn.
	displaced prose.Set
}

func (t *tx) withPast(r Record) earlierSubject {
	s := earlierSubject{subjectOf(r), prose.Set{}}
	for _, id := range r.Supersedes {
		if earlier, found := t.find(id); found {
			maps.Copy(s.displaced, subjectOf(earlier.Record).Chosen)
		}
	}
	s.displaced.Remove(s.Chosen)
	return s
}

// isCrossedBy reports whether one of the two takes up what the other turned down.
func (e earlierSubject) isCrossedBy(s prose.Subject) bool {
	takesUp := s.Chosen.Within(e.Refused) || e.Refused.Within(s.Chosen) || s.Chosen.Within(e.displaced)
	givesUp := e.Chosen.Within(s.Refused) || s.Refused.Within(e.Chosen)
	return takesUp || givesUp
}

// rivals returns the decisions of some lists that have most words in common with a record.
func (t *tx) rivals(r Record, lists ...string) (found []stored) {
	const candidates = 12
	terms := map[term]asked{}
	for stem := range subjectOf(r).All() {
		terms[wordTerm.of(stem)] = asked{kind: wordTerm, weight: 1}
	}
	respell(prose.Stemmer{}, terms, prose.SpelledAlike(r.Text()+"\n"+strings.Join(r.Rejected, "\n")))
	m := t.match(terms, nil)
	m.wanted = make([]bool, len(m.score))
	for _, list := range lists {
		for _, key := range t.newest(list, len(m.score)) {
			m.wanted[numberIn(key)] = true
		}
	}
	for _, n := range m.best(m.score, candidates) {
		found = append(found, t.load(n))
	}
	return found
}

// replaces errs towards keeping both, since nobody misses a decision that is wrongly dropped until it is broken.
func (t *tx) replaces(r, old Record) bool {
	if old.Time.After(r.Time) || r.choice().Folder() != old.choice().Folder() {
		return false
	}
	s, earlier := subjectOf(r), t.withPast(old)
	sameQuestion := len(s.Topic) > 0 && r.Intent != "" && r.Intent == old.Intent
	if r.Unenforced && !old.Unenforced { // What may be for the moment ends only an answer to the same question.
		return sameQuestion && !r.choice().IsForNow()
	}
	sameTopic := s.Exclusive && earlier.Exclusive && s.Topic.Likeness(earlier.Topic) == 1
	if sameQuestion || sameTopic || s.All().Likeness(earlier.All()) == 1 {
		return true
	}
	// A choice for somewhere else is an exception to the earlier one, or has nothing to do with it.
	elsewhere := len(s.Scope) > 0 && !s.Scope.Within(earlier.All()) && !earlier.Scope.Within(s.All())
	if elsewhere || !earlier.isCrossedBy(s) {
		return false
	}
	now, then := s.Purpose(), earlier.Purpose()
	switch {
	case len(then) == 0:
		return len(now) == 0 || !r.AmendsOnly && !r.choice().Agrees()
	case len(now) > len(then) && r.Intent == "": // It is narrower, as "for the queue's tests" is.
		return false
	case len(now) > 0:
		return now.Within(then) || then.Within(now) || now.Likeness(then) > 0.5
	}
	// It does not say what it is for, so it is for whatever its session was working on.
	said, work := prose.SetOf(prose.NormalWords(r.Text())), prose.SubjectWords(r.During)
	work.Remove(said)
	if len(work) < 2 { // One word is no task.
		work = t.workBefore(r)
	}
	if len(work) == 0 && earlier.Chosen.Within(said) {
		return true
	}
	maps.Copy(work, said)
	return 2*then.Shared(work) > len(then)
}

// workBefore returns the words of the last turn or decision in a record's session.
func (t *tx) workBefore(r Record) prose.Set {
	const recent = 20
	var latest Record
	for _, list := range []string{string(Turn), inForceList, unenforcedList} {
		for _, key := range t.newest(list, recent) {
			other := t.load(numberIn(key))
			sameSession := r.Session != "" && other.Session == r.Session
			if sameSession && other.Time.Before(r.Time) && other.Time.After(latest.Time) {
				latest = other.Record
			}
		}
	}
	return prose.SetOf(prose.NormalWords(latest.Intent + "\n" + latest.Decision))
}
