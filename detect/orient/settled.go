package orient

import (
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/prose"
)

// A question is in stems, with those of what leads up to it.
type question struct{ asked, preamble []string }

// A match is a decision on much the same subject as a question. Sure means that it answers that very question.
type match struct {
	detect.Decision
	sure bool
}

// settled returns the decision that best answers a question, which comes after the given words.
func settled(decisions []detect.Decision, before, text string, t task) (best match, ok bool) {
	const longest = 600
	before, text = ends(before, longest), ends(text, longest)
	forms := []question{{prose.QuestionGist(text), prose.QuestionGist(before)}}
	i := max(strings.LastIndex(text, ": "), strings.LastIndex(text, ". "), strings.LastIndex(text, " — "))
	if i > 0 && !strings.Contains(text[:i], "?") { // What follows the question is only a remark.
		forms = append(forms, question{prose.QuestionGist(text[i:]), prose.QuestionGist(before + " " + text[:i])})
	}
	most := 0
	for _, decision := range decisions {
		for _, choice := range choicesIn(decision) {
			for form, q := range forms {
				n := q.answeredBy(choice.Choice, t)
				if n > most && !countsOtherwise(text, choice.Choice) {
					best, most = match{choice, q.isAnsweredInFull(choice.Choice, form == 0)}, n
				}
			}
		}
	}
	return best, most > 0
}

// countsOtherwise reports whether a question has a number that the choice has not, as that of another step.
func countsOtherwise(question string, c prose.Choice) bool {
	known := prose.PhraseOf(textOf(c)).Words()
	return slices.ContainsFunc(without(prose.PhraseOf(question).Words(), known), prose.IsNumber)
}

// isAnsweredInFull is stricter than answeredBy. A question that is only the end of what was asked must offer the
// same options, since what leads up to it may have changed its subject.
func (q question) isAnsweredInFull(c prose.Choice, isWhole bool) bool {
	if c.Question == "" {
		return isWhole
	}
	subject := prose.QuestionGist(c.Question)
	sameSubject := isWhole && shared(subject, q.asked) == len(subject)
	return c.Settles() && len(without(q.asked, knownOf(c))) == 0 && (sameSubject || q.offersBoth(c))
}

func (q question) offersBoth(c prose.Choice) bool {
	return q.offers(c.Chosen()) && q.offers(strings.Join(c.TurnedDown(), " "))
}

// kindOfChoice is implied by some: to choose Postgres is to choose one.
const kindOfChoice = "\ndatabase"

func textOf(c prose.Choice) string {
	return c.Question + "\n" + c.Answer + "\n" + strings.Join(c.Rejected, "\n")
}

// knownOf returns the stems of all that a choice speaks of.
func knownOf(c prose.Choice) []string {
	if slices.ContainsFunc(prose.PhraseOf(c.Chosen()).Words(), isDatabase) {
		return prose.QuestionGist(textOf(c) + kindOfChoice)
	}
	return prose.QuestionGist(textOf(c))
}

// choicesIn returns the decision, or for a plan one for each step that says what to use.
func choicesIn(d detect.Decision) (choices []detect.Decision) {
	if !d.IsPlan {
		return []detect.Decision{d}
	}
	for step := range strings.SplitSeq(d.Answer, "\n") {
		if prose.ChoosesOption(step) {
			d.Question, d.Answer = "", step
			choices = append(choices, d)
		}
	}
	return choices
}

// answeredBy returns how many of the question's stems the choice has, or 0 if it asks something more or something else.
func (q question) answeredBy(c prose.Choice, t task) int {
	if !mayShare(strings.ToLower(textOf(c))+kindOfChoice, q.asked) {
		return 0
	}
	known, subject := knownOf(c), prose.QuestionGist(c.Question)
	n, onSubject := shared(q.asked, known), shared(subject, q.asked)
	novel := without(q.asked, known)
	// A question that hardly names its subject takes it from what leads up to it.
	context := without(q.preamble, q.asked)
	led := shared(context, subject) > 0
	hardlyNamed := onSubject < 2 && (len(subject) < 2 || 2*onSubject < len(subject))
	ledElsewhere := hardlyNamed && len(context) > 0 && !led
	offersBoth := q.offersBoth(c)
	hasNumber := func(stem string) bool { return strings.ContainsAny(stem, "0123456789") }
	switch {
	case slices.ContainsFunc(novel, hasNumber):
	case c.Question != "" && (ledElsewhere || len(subject) == 0 && !offersBoth):
	case n >= 3*len(novel) && n >= 3 && onSubject == len(subject):
		return n
	case len(novel) > 0:
	case onSubject == len(subject) && onSubject > 0, n >= 2 && 2*onSubject >= len(subject):
		return n
	case n >= 2 && offersBoth && (led || t.mayBeAbout(subject)):
		return n
	}
	return 0
}

func isDatabase(word string) bool { return prose.Drivers(word) != nil }

func (q question) offers(option string) bool { return shared(prose.QuestionGist(option), q.asked) > 0 }

func (t task) mayBeAbout(stems []string) bool {
	return len(t.Terms) == 0 || slices.ContainsFunc(stems, t.Terms.has)
}

func without(stems, others []string) []string {
	return slices.DeleteFunc(slices.Clone(stems), func(stem string) bool { return slices.Contains(others, stem) })
}

// mayShare saves stemming a text, in lower case, that has at most half of the stems.
func mayShare(text string, stems []string) bool {
	n := 0
	for _, stem := range stems {
		if strings.Contains(text, stem[:max(1, len(stem)-1)]) {
			n++
		}
	}
	return 2*n > len(stems)
}
