package memory

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// supersede settles a new decision of the owner's against those in force. A replay may bring it after a later one.
func (t *tx) supersede(r *stored) {
	const candidates = 12
	subject := subjectOf(r.Record)
	terms := map[term]asked{}
	for stem := range subject.all() {
		terms[wordTerm.of(stem)] = asked{wordTerm, 1}
	}
	m := t.match(terms, nil)
	m.wanted = make([]bool, len(m.score))
	for _, key := range t.newest(inForceList, len(m.score)) {
		m.wanted[numberIn(key)] = true
	}
	for _, n := range m.best(m.score, candidates) {
		switch other := t.load(n); {
		case !other.Time.After(r.Time) && subject.replaces(subjectOf(other.Record)):
			other.SupersededBy, r.Supersedes = r.ID, append(r.Supersedes, other.ID)
			t.save(other)
		case other.Time.After(r.Time) && r.SupersededBy == "" && subjectOf(other.Record).replaces(subject):
			r.SupersededBy, other.Supersedes = other.ID, append(other.Supersedes, r.ID)
			t.save(other)
		}
	}
}

// subject is what a decision is about, in stems.
type subject struct {
	// topic is what was in question, and scope the part of it that says where or what for.
	topic, scope set
	// chosen and refused are the options.
	chosen, refused set
	// exclusive means that the topic has one answer at a time, as a question has.
	exclusive bool
}

// deciding holds the words that say how something was decided, and not what.
var deciding = sync.OnceValue(func() set {
	return setOf(Words("always never use prefer keep stick switch avoid stop must please actually instead rather ever longer anymore allow fine ok okay yes may " +
		"rule decide agree want need let make sure back forward touch edit modify change alter one plan implementation proceed continue approach option " +
		"would could thing way repo project codebase"))
})

// broadTopics have room for many decisions.
var broadTopics = sync.OnceValue(func() set {
	return setOf(Words("test code doc app api backend frontend server client everything new file script ci production build"))
})

func subjectWords(text string) set {
	return setOf(slices.DeleteFunc(Words(text), func(w string) bool { return deciding()[w] }))
}

func subjectOf(r Record) subject {
	choice, topic, exclusive := splitChoice(r)
	_, scope, _ := cutAny(" "+topic, " for ", " in ", " on ", " under ")
	s := subject{topic: subjectWords(topic), scope: subjectWords(scope), chosen: subjectWords(choice), refused: subjectWords(strings.Join(r.Rejected, "\n"))}
	if r.Intent != "" { // A word that the labels share tells none of them apart.
		shared := maps.Clone(s.refused)
		maps.DeleteFunc(s.refused, func(w string, _ bool) bool { return s.chosen[w] })
		maps.DeleteFunc(s.chosen, func(w string, _ bool) bool { return shared[w] })
	}
	for w := range s.refused {
		delete(s.chosen, w)
	}
	isOption := func(w string, _ bool) bool { return s.chosen[w] || s.refused[w] }
	maps.DeleteFunc(s.topic, isOption)
	maps.DeleteFunc(s.scope, isOption)
	s.exclusive = exclusive && (r.Intent != "" || !s.topic.within(broadTopics()))
	return s
}

// splitChoice parts an answered question, "use pnpm for installs" or "keep amounts in cents" into the choice and its topic.
func splitChoice(r Record) (choice, topic string, exclusive bool) {
	if r.Intent != "" {
		label, _, _ := cutAny(r.Decision, "\n", " — ", " - ", ": ", " (", ". ")
		return label, r.Intent, true
	}
	said, forbids := " "+r.Decision, r.Forbids() != ""
	if _, rest, found := cutAny(said, " use ", " using ", " prefer ", " switch to ", " back to ", " stick with ", " go with "); found {
		choice, _, _ = cutAny(rest, " for ", " as ", " in ", " on ", " under ", " when ", " to ")
		topic = rest[len(choice):]
		return choice, topic, !forbids && startsWith(topic, " for ", " as ")
	}
	if _, rest, found := cutAny(said, " keep ", " store ", " set ", " indent "); found {
		if topic, choice, found = cutAny(" "+rest, " in ", " as ", " to ", " at ", " with "); found {
			return choice, topic, !forbids
		}
	}
	// In "the timeout is 30 seconds", the number is the choice.
	var numbers, others []string
	for token := range tokens(said) {
		if token[0] <= '9' {
			numbers = append(numbers, token)
		} else {
			others = append(others, token)
		}
	}
	if len(numbers) > 0 && !forbids {
		return strings.Join(numbers, " "), strings.Join(others, " "), true
	}
	if len(subjectWords(said)) == 1 && !forbids { // As in "we decided on SQLite".
		return said, "", false
	}
	return "", said, false
}

func (s subject) all() set {
	all := maps.Clone(s.topic)
	maps.Copy(all, s.chosen)
	maps.Copy(all, s.refused)
	return all
}

// replaces errs towards keeping both, since a decision that is wrongly dropped is missed by nobody until it is broken.
func (s subject) replaces(earlier subject) bool {
	alike := s.topic.likeness(earlier.topic)
	if s.all().likeness(earlier.all()) == 1 || s.exclusive && earlier.exclusive && alike == 1 {
		return true
	}
	crossed := s.chosen.within(earlier.refused) || earlier.chosen.within(s.refused) || s.refused.within(earlier.chosen) || earlier.refused.within(s.chosen)
	// A choice for somewhere else is an exception to the earlier one, or has nothing to do with it.
	elsewhere := len(s.scope) > 0 && !s.scope.within(earlier.all()) && !earlier.scope.within(s.all())
	related := len(s.topic) == 0 || len(earlier.topic) == 0 || s.topic.within(earlier.topic) || earlier.topic.within(s.topic) || alike > 0.5
	return crossed && related && !elsewhere
}
