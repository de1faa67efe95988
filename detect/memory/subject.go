package memory

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"beckon/detect/internal/lex"
)

// subject is what a decision is about, in stems.
type subject struct {
	// topic is what was in question, and scope the part of it that says where or what for.
	topic, scope set
	// chosen and refused are the options.
	chosen, refused set
	// displaced is what the decisions that it superseded had chosen.
	displaced set
	// exclusive means that the topic has one answer at a time, as a question has.
	exclusive bool
}

// deciding holds the words that say how something was decided, and not what.
var deciding = sync.OnceValue(func() set {
	return setOf(Words("always never use prefer keep stick switch avoid stop must please actually instead rather ever longer anymore allow fine ok okay yes may " +
		"rule decide agree want need let make sure back forward touch edit modify change alter one plan implementation proceed continue approach option " +
		"would could shall go thing way repo project codebase"))
})

// broadTopics have room for many decisions.
var broadTopics = sync.OnceValue(func() set {
	return setOf(Words("test code doc app api backend frontend server client everything new file script ci production build"))
})

var kinds = sync.OnceValue(func() set {
	return setOf(Words("database db storage store backend engine library package manager framework tool"))
})

func subjectWords(text string) set {
	return setOf(slices.DeleteFunc(ProseWords(text), func(w string) bool { return deciding()[w] }))
}

func subjectOf(r Record) subject {
	if s, ok := subjectOfSwap(r); ok {
		return s
	}
	choice, topic, exclusive := splitChoice(r)
	_, scope, _ := cutAny(" "+topic, " for ", " in ", " on ", " under ")
	s := subject{topic: subjectWords(topic), scope: subjectWords(scope), chosen: subjectWords(choice), refused: subjectWords(strings.Join(r.TurnedDown(), "\n"))}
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

// subjectOfSwap is for a request to change over, and for a yes to a question that proposes one.
func subjectOfSwap(r Record) (s subject, ok bool) {
	said := r.Decision
	if asked := sentences(r.Intent); r.Agrees() && len(asked) > 0 {
		said = asked[len(asked)-1]
	} else if r.Intent != "" || !r.Passing && lex.Has(" "+strings.ToLower(said), " use ", " using ", " go with ") {
		return s, false
	}
	change, ok := readSwap(said)
	if !ok && r.Passing {
		change, ok = readImplement(said)
	}
	if !ok {
		return s, false
	}
	from := change.from + "\n" + strings.Join(rejected(said), "\n")
	return subject{topic: subjectWords(change.topic), chosen: subjectWords(change.to), refused: subjectWords(from)}, true
}

// splitChoice parts an answered question, "use pnpm for installs" or "keep amounts in cents" into the choice and its topic.
func splitChoice(r Record) (choice, topic string, exclusive bool) {
	if r.Intent != "" {
		return r.Chosen(), r.Intent, true
	}
	said, forbids := " "+r.Decision, r.Forbids() != ""
	if _, rest, found := cutAny(said, " use ", " using ", " prefer ", " switch to ", " back to ", " stick with ", " go with "); found {
		choice, _, _ = cutAny(rest, " for ", " as ", " in ", " on ", " under ", " when ", " to ")
		topic = rest[len(choice):]
		return choice, topic, !forbids && lex.Starts(topic, " for ", " as ")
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

// purpose is the topic without the words for the kind of thing that is chosen: "job queue" for "which database for the job queue?".
func (s subject) purpose() set {
	purpose := maps.Clone(s.topic)
	maps.DeleteFunc(purpose, func(w string, _ bool) bool { return kinds()[w] })
	return purpose
}

// crosses reports whether one takes up what the other turned down.
func (s subject) crosses(other subject) bool {
	return s.chosen.within(other.refused) || s.chosen.within(other.displaced) || other.chosen.within(s.refused) || s.refused.within(other.chosen) || other.refused.within(s.chosen)
}
