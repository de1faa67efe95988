package prose

import (
	"maps"
	"slices"
	"strings"
)

// A Subject is what a decision is about, in stems.
type Subject struct {
	// Topic is what was in question, and Scope the part of it that says where or what for.
	Topic, Scope Set
	// Chosen and Refused are the options.
	Chosen, Refused Set
	// Exclusive means that the topic has one answer at a time, as a question has.
	Exclusive bool
}

// SubjectWords returns the stems that say what was decided, and not how.
func SubjectWords(text string) Set {
	deciding := decidingWords.stems()
	return SetOf(slices.DeleteFunc(NormalWords(text), func(stem string) bool { return deciding[stem] }))
}

// Subject reads the choice. amendsOnly means that it is a request, and no rule by itself.
func (c Choice) Subject(amendsOnly bool) Subject {
	if s, swaps := c.subjectOfSwap(amendsOnly); swaps {
		return s
	}
	option, topic, exclusive := c.split()
	_, scope, _ := scopeMarks.Cut(" " + topic)
	s := Subject{
		Topic: SubjectWords(topic), Scope: SubjectWords(scope),
		Chosen: SubjectWords(option), Refused: SubjectWords(strings.Join(c.TurnedDown(), "\n")),
	}
	refused := maps.Clone(s.Refused)
	if c.Question != "" { // A word that the labels share tells none of them apart.
		s.Refused.Remove(s.Chosen)
	}
	s.Chosen.Remove(refused)
	for _, options := range []Set{s.Chosen, s.Refused} {
		s.Topic.Remove(options)
		s.Scope.Remove(options)
	}
	s.Exclusive = exclusive && (c.Question != "" || !s.Topic.Within(broadTopics.stems()))
	return s
}

// Remove takes the other's words out of the set.
func (s Set) Remove(other Set) {
	maps.DeleteFunc(s, func(word string, _ bool) bool { return other[word] })
}

// subjectOfSwap is for a request to change over, and for a yes to a question that proposes one.
func (c Choice) subjectOfSwap(amendsOnly bool) (Subject, bool) {
	said := c.Answer
	asked := PlainSentences(c.Question)
	if c.Agrees() && len(asked) > 0 {
		said = asked[len(asked)-1]
	} else if c.Question != "" || !amendsOnly && plainChoiceMarks.In(" "+strings.ToLower(said)) {
		return Subject{}, false
	}
	change, ok := readSwap(said)
	if !ok && amendsOnly {
		change, ok = readImplement(said)
	}
	if !ok {
		return Subject{}, false
	}
	from := change.from + "\n" + strings.Join(Rejected(said), "\n")
	s := Subject{Topic: SubjectWords(change.topic), Chosen: SubjectWords(change.to), Refused: SubjectWords(from)}
	return s, true
}

// split parts an answered question, "use pnpm for installs" or "keep amounts in cents" into option and topic.
func (c Choice) split() (option, topic string, exclusive bool) {
	if c.Question != "" {
		return c.Chosen(), c.Question, true
	}
	said, forbids := " "+c.Answer, c.Forbids() != ""
	if _, rest, found := choosingMarks.Cut(said); found {
		option = topicMarks.Before(rest)
		topic = rest[len(option):]
		return option, topic, !forbids && soleTopicMarks.Opens(topic)
	}
	if _, rest, found := keepingMarks.Cut(said); found {
		if topic, option, found := valueMarks.Cut(" " + rest); found {
			return option, topic, !forbids
		}
	}
	// In "the timeout is 30 seconds", the number is the option.
	var numbers, others []string
	for token := range Tokens(said) {
		if token[0] <= '9' {
			numbers = append(numbers, token)
		} else {
			others = append(others, token)
		}
	}
	if len(numbers) > 0 && !forbids {
		return strings.Join(numbers, " "), strings.Join(others, " "), true
	}
	if len(SubjectWords(said)) == 1 && !forbids { // As in "we decided on SQLite".
		return said, "", false
	}
	return "", said, false
}

// All returns the stems of the topic and of the options.
func (s Subject) All() Set {
	all := maps.Clone(s.Topic)
	maps.Copy(all, s.Chosen)
	maps.Copy(all, s.Refused)
	return all
}

// Purpose is the topic without the kind of thing that is chosen: "job queue" for "which database for the job queue?".
func (s Subject) Purpose() Set {
	purpose := maps.Clone(s.Topic)
	purpose.Remove(kindsOfOption.stems())
	return purpose
}

// A swap is a request to take up one option, perhaps in place of another, and perhaps for some topic.
type swap struct{ to, from, topic string }

// AsksToSwap reports whether a request is to change over from one option to another, for good.
func AsksToSwap(request string) bool {
	lower := strings.ToLower(request) + " "
	_, swaps := readSwap(request)
	if !swaps {
		_, swaps = readImplement(request)
	}
	isQuestion := strings.HasSuffix(request, "?") && !politeQuestions.Opens(lower)
	isLasting := len(request) <= maxRule && !isPassing(lower) && !isLocal(request)
	return swaps && isLasting && !isQuestion
}

// readSwap reads "move the queue from A to B", "replace A with B in the queue" and "the queue should use B".
func readSwap(sentence string) (s swap, ok bool) {
	said := " " + strings.TrimRight(sentence, ".!?")
	lead, rest, found := swapMarks.Cut(said)
	if !found || unsureMarks.In(strings.ToLower(lead)+" ") {
		return s, false
	}
	verb := strings.ToLower(strings.TrimSpace(said[len(lead) : len(said)-len(rest)]))
	switch {
	case replacingVerbs.Has(verb):
		s.from, rest, found = replacementMarks.Cut(rest)
		s.from, s.topic, _ = replacedInMarks.Cut(s.from)
	case usingVerbs.Has(verb) || strings.HasPrefix(verb, "go"):
		if subjectMarks.In(lead+" ") || subjectOpenings.Opens(strings.ToLower(lead)) {
			s.topic = lead[strings.LastIndexAny(strings.TrimRight(lead, ", "), ",;")+1:]
		}
	default:
		s.topic, rest, found = destinationMarks.Cut(" " + rest)
		s.topic, s.from, _ = originMarks.Cut(s.topic)
	}
	rest = swapEnds.Before(rest)
	s.to = newOptionEnds.Before(rest)
	if _, place, named := swapPlaceMarks.Cut(rest[len(s.to):]); named {
		s.topic += " " + insteadMarks.Before(place)
	}
	return s, found
}

// readImplement reads "implement the job queue with SQLite", but not "build", which may only mean to compile it once.
// "With" also brings in a feature, so it takes only an option of one word, for a topic narrower than the app.
func readImplement(request string) (s swap, ok bool) {
	lead, rest, _ := implementMarks.Cut(" " + strings.TrimRight(request, ".!?"))
	asks := lead == "" || implementLeads.Has(strings.ToLower(strings.TrimSpace(lead)))
	s.topic, rest, _ = meansMarks.Cut(rest)
	s.to = insteadMarks.Before(rest)
	topic := SubjectWords(s.topic)
	return s, asks && len(strings.Fields(s.to)) == 1 && len(topic) > 0 && !topic.Within(broadTopics.stems())
}
