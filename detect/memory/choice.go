package memory

import (
	"slices"
	"strings"

	"beckon/detect/internal/lex"
)

// Agrees reports whether the record is a yes to a question.
func (r Record) Agrees() bool {
	return r.answerStarts("yes ", "yep ", "yeah ", "ok ", "okay ", "sure ", "go ahead ", "do it ", "no problem ", "no objection")
}

// Refuses reports whether the record is a no to a question.
func (r Record) Refuses() bool {
	return r.answerStarts("no ", "nope ", "don t ", "do not ") && !r.Agrees()
}

func (r Record) answerStarts(openings ...string) bool {
	const opening = 16 // Bytes.
	return r.Intent != "" && r.Source != Plan && lex.Starts(strings.Join(plainWords(r.Decision[:min(len(r.Decision), opening)]), " ")+" ", openings...)
}

// Chosen returns the option that the record picks, or "" if it names none.
func (r Record) Chosen() string {
	if r.Intent != "" {
		label, _, _ := cutAny(r.Decision, "\n", " — ", " - ", ": ", " (", ". ")
		return label
	}
	for rest, found := " "+r.Decision, true; found; {
		var before string
		if before, rest, found = cutAny(rest, " use ", " using ", " prefer "); found && !lex.Has(strings.ToLower(before)+" ", "n't ", " not ", " never ", " stop ", " avoid ") {
			option, _, _ := cutAny(rest, ",", ";", " instead ", " rather ", " not ", " over ", " for ", " in ")
			return option
		}
	}
	return ""
}

// TurnedDown returns the rejected options. For an answer in the owner's own words, they are the question's other alternatives.
func (r Record) TurnedDown() []string {
	if len(r.Rejected) > 0 || r.Source == Plan || !strings.Contains(r.Intent, " or ") {
		return r.Rejected
	}
	fields := strings.Fields(r.Intent)
	or := slices.Index(fields, "or")
	if or < 1 || or == len(fields)-1 {
		return nil
	}
	first := or - 1
	for first > 0 && strings.HasSuffix(fields[first-1], ",") && strings.Count(r.Intent, ":") > 0 {
		first--
	}
	var others []string
	options, answer := append(fields[first:or:or], fields[or+1]), plainWords(r.Decision)
	for _, option := range options {
		if option = strings.Trim(option, ",?.`"); !setOf(plainWords(option)).within(setOf(answer)) {
			others = append(others, option)
		}
	}
	if len(others) != len(options)-1 || slices.ContainsFunc(answer, func(word string) bool { return lex.Among(word, "no not t never neither") }) {
		return nil
	}
	return others
}

// A swap is a request to take up one option, perhaps in place of another, and perhaps for some topic.
type swap struct{ to, from, topic string }

// readSwap reads "move the queue from A to B", "replace A with B in the queue", "the queue should use B" and the like.
func readSwap(sentence string) (s swap, ok bool) {
	said := " " + strings.TrimRight(sentence, ".!?")
	lead, rest, found := cutAny(said, " replace ", " swap ", " drop ", " ditch ", " switch ", " migrate ", " move ", " port ", " convert ", " change ", " rewrite ",
		" use ", " using ", " go with ", " going with ", " go back to ")
	if !found || lex.Has(strings.ToLower(lead)+" ", "n't ", " not ", " never ", " stop ", " if ", " why ", " how ", " whether ", " could ", " might ", " maybe ") {
		return s, false
	}
	switch verb := strings.ToLower(strings.TrimSpace(said[len(lead) : len(said)-len(rest)])); {
	case lex.Among(verb, "replace swap drop ditch"):
		s.from, rest, found = cutAny(rest, " with ", " by ", " out for ", " in favour of ", " in favor of ", " and use ", ", use ", " for ")
		s.from, s.topic, _ = cutAny(s.from, " in ", " from ")
	case lex.Among(verb, "use using") || strings.HasPrefix(verb, "go"):
		if lex.Has(lead+" ", " should ", " must ", " will ", " to ") || lex.Starts(strings.ToLower(lead), " make ", " have ", " for ", " in ") {
			s.topic = lead[strings.LastIndexAny(strings.TrimRight(lead, ", "), ",;")+1:]
		}
	default:
		s.topic, rest, found = cutAny(" "+rest, " over to ", " to ", " onto ", " on top of ")
		s.topic, s.from, _ = cutAny(s.topic, " from ", " off ")
	}
	rest, _, _ = cutAny(rest, " and ", ",", ";", " so ", " then ")
	s.to, _, _ = cutAny(rest, " for ", " in ", " as ", " instead", " rather ", " from ")
	if _, place, named := cutAny(rest[len(s.to):], " for ", " in ", " as "); named {
		place, _, _ = cutAny(place, " instead", " rather ")
		s.topic += " " + place
	}
	return s, found
}

// readImplement reads "implement the job queue with SQLite", but not "build", which may only mean to compile it once.
// Since "with" also brings in a feature, it takes only an option of one word, for a topic narrower than the app or its docs.
func readImplement(request string) (s swap, ok bool) {
	lead, rest, _ := cutAny(" "+strings.TrimRight(request, ".!?"), " implement ", " reimplement ")
	asks := slices.Contains([]string{"", " let's", " now", " can you", " could you", " would you"}, strings.ToLower(lead))
	s.topic, rest, _ = cutAny(rest, " with ", " on ")
	s.to, _, _ = cutAny(rest, " instead", " rather than ", ", not ")
	topic := subjectWords(s.topic)
	return s, asks && len(strings.Fields(s.to)) == 1 && len(topic) > 0 && !topic.within(broadTopics())
}
