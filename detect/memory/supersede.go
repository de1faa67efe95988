package memory

import (
	"maps"
	"slices"
	"strings"
)

// supersede settles a new decision of the owner's against those in force. A replay may bring it after a later one.
func (t *tx) supersede(r *stored) {
	for _, other := range t.rivals(r.Record) {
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

// reverses reports whether a request takes up what a decision in force turned down, or gives up what it chose.
func (t *tx) reverses(r Record) bool {
	s := subjectOf(r)
	return slices.ContainsFunc(t.rivals(r), func(other stored) bool { return s.crosses(t.withPast(other.Record)) && t.replaces(r, other.Record) })
}

// withPast returns a decision's subject with what it displaced, so that going back to that reverses it in turn.
func (t *tx) withPast(r Record) subject {
	s := subjectOf(r)
	s.displaced = set{}
	for _, id := range r.Supersedes {
		if earlier, found := t.find(id); found {
			maps.Copy(s.displaced, subjectOf(earlier.Record).chosen)
		}
	}
	maps.DeleteFunc(s.displaced, func(w string, _ bool) bool { return s.chosen[w] })
	return s
}

// rivals returns the decisions in force that have most words in common with a record.
func (t *tx) rivals(r Record) (found []stored) {
	const candidates = 12
	terms := map[term]asked{}
	for stem := range subjectOf(r).all() {
		terms[wordTerm.of(stem)] = asked{kind: wordTerm, weight: 1}
	}
	stemmer{}.respell(terms, spelledAlike(r.Text()+"\n"+strings.Join(r.Rejected, "\n")))
	m := t.match(terms, nil)
	m.wanted = make([]bool, len(m.score))
	for _, key := range t.newest(inForceList, len(m.score)) {
		m.wanted[numberIn(key)] = true
	}
	for _, n := range m.best(m.score, candidates) {
		found = append(found, t.load(n))
	}
	return found
}

// replaces errs towards keeping both, since a decision that is wrongly dropped is missed by nobody until it is broken.
func (t *tx) replaces(r, old Record) bool {
	if old.Time.After(r.Time) {
		return false
	}
	s, earlier := subjectOf(r), t.withPast(old)
	if len(s.topic) > 0 && r.Intent != "" && r.Intent == old.Intent || s.all().likeness(earlier.all()) == 1 || s.exclusive && earlier.exclusive && s.topic.likeness(earlier.topic) == 1 {
		return true
	}
	// A choice for somewhere else is an exception to the earlier one, or has nothing to do with it.
	if !s.crosses(earlier) || len(s.scope) > 0 && !s.scope.within(earlier.all()) && !earlier.scope.within(s.all()) {
		return false
	}
	now, then := s.purpose(), earlier.purpose()
	switch {
	case len(then) == 0:
		return len(now) == 0 || !r.Passing && !r.Agrees()
	case len(now) > len(then) && r.Intent == "": // It is narrower, as "for the queue's tests" is.
		return false
	case len(now) > 0:
		return now.within(then) || then.within(now) || now.likeness(then) > 0.5
	}
	// It does not say what it is for, so it is for whatever its session was working on.
	said, work := setOf(ProseWords(r.Text())), subjectWords(r.During)
	if maps.DeleteFunc(work, func(w string, _ bool) bool { return said[w] }); len(work) < 2 { // One word is no task.
		work = t.workBefore(r)
	}
	if len(work) == 0 && earlier.chosen.within(said) {
		return true
	}
	maps.Copy(work, said)
	return 2*then.shared(work) > len(then)
}

// workBefore returns the words of the last turn or decision in a record's session.
func (t *tx) workBefore(r Record) set {
	const recent = 20
	var latest Record
	for _, list := range []string{string(Turn), inForceList} {
		for _, key := range t.newest(list, recent) {
			if other := t.load(numberIn(key)); r.Session != "" && other.Session == r.Session && other.Time.Before(r.Time) && other.Time.After(latest.Time) {
				latest = other.Record
			}
		}
	}
	return setOf(ProseWords(latest.Intent + "\n" + latest.Decision))
}
