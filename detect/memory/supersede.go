package memory

import (
	"maps"
	"slices"
	"strings"
)

// supersede settles a new decision of the owner's against those in force. A replay may bring it after a later one.
func (t *tx) supersede(r *stored) {
	const candidates = 30
	subject := subjectOf(r.Record)
	m := t.match(Query{Text: r.Intent + "\n" + r.Decision + "\n" + strings.Join(r.Rejected, "\n")}.terms(), nil)
	m.wanted = make([]bool, len(m.score))
	for _, key := range t.newest(inForceList, len(m.score)) {
		m.wanted[numberIn(key)] = true
	}
	for _, n := range m.best(m.score, candidates) {
		other := t.load(n)
		switch {
		case !subject.same(subjectOf(other.Record)):
			continue
		case !other.Time.After(r.Time):
			other.SupersededBy, r.Supersedes = r.ID, append(r.Supersedes, other.ID)
		case r.SupersededBy == "":
			r.SupersededBy, other.Supersedes = other.ID, append(other.Supersedes, r.ID)
		}
		t.save(other)
	}
}

// subject is what a decision is about, in stems.
type subject struct {
	// topic is what was in question; chosen and refused are the options.
	topic, chosen, refused set
	// asked means that the topic is a question, or the like, which has one answer at a time.
	asked bool
}

// Words that say how something was decided, and not what.
const (
	deciding = "always never use prefer keep stick switch go avoid stop must please actually instead rather ever longer anymore allow " +
		"fine ok okay yes may rule decide want need let make sure back going forward touch edit modify change alter without one"
	// broadTopics have room for many decisions.
	broadTopics = "test code doc project repo app api backend frontend server client everything new file script ci production build"
)

func subjectOf(r Record) subject {
	stems := stemmer{}
	ignored := setOf(stems.words(deciding))
	meaning := func(text string) set {
		return setOf(slices.DeleteFunc(stems.words(text), func(w string) bool { return ignored[w] }))
	}
	s := subject{refused: meaning(strings.Join(r.Rejected, "\n"))}
	if r.Intent != "" {
		label, _, _ := strings.Cut(strings.NewReplacer(" — ", "\n", ": ", "\n", " (", "\n", ". ", "\n").Replace(r.Decision), "\n")
		s.topic, s.chosen, s.asked = meaning(r.Intent), meaning(label), true
	} else {
		choice, topic, exclusive := splitChoice(r.Decision)
		s.topic, s.chosen = meaning(topic), meaning(choice)
		s.asked = exclusive && !s.topic.within(setOf(stems.words(broadTopics)))
	}
	maps.DeleteFunc(s.refused, func(w string, _ bool) bool { return s.chosen[w] && len(s.chosen) > 0 && r.Intent != "" })
	maps.DeleteFunc(s.chosen, func(w string, _ bool) bool { return s.refused[w] })
	maps.DeleteFunc(s.topic, func(w string, _ bool) bool { return s.chosen[w] || s.refused[w] })
	return s
}

// splitChoice parts "use pnpm for installs" or "keep amounts in cents" into the choice and what it is for.
// Exclusive means that another choice for the same thing would replace it.
func splitChoice(decision string) (choice, topic string, exclusive bool) {
	lower := " " + strings.ToLower(decision) + " "
	if _, rest, found := cutAny(lower, " use ", " prefer ", " switch to ", " stick with ", " go with "); found {
		choice, topic, _ = cutAny(" "+rest, " for ", " as ", " in ", " on ", " when ", " to ")
		return choice, topic, !forbids(lower) && containsAny(lower, " for ", " as ")
	}
	if _, rest, found := cutAny(lower, " keep ", " store ", " set ", " indent "); found {
		if topic, choice, found = cutAny(" "+rest, " in ", " as ", " to ", " at ", " with "); found {
			return choice, topic, !forbids(lower)
		}
	}
	return decision, "", false
}

func (s subject) all() set {
	all := maps.Clone(s.topic)
	maps.Copy(all, s.chosen)
	maps.Copy(all, s.refused)
	return all
}

func (s subject) same(other subject) bool {
	alike := s.topic.likeness(other.topic)
	crossed := s.chosen.within(other.refused) || other.chosen.within(s.refused) || s.refused.within(other.chosen) || other.refused.within(s.chosen)
	switch {
	case s.all().likeness(other.all()) == 1:
		return true
	case s.asked && other.asked && alike == 1:
		return true
	}
	return crossed && (alike == 1 || len(s.topic)+len(other.topic) == 0 || s.topic.within(other.topic) || other.topic.within(s.topic))
}
