package orient

import (
	"slices"
	"strings"

	"beckon/detect/internal/lex"
	"beckon/detect/memory"
)

// A question is in stems, with those of what leads up to it.
type question struct{ asked, preamble []string }

func askedStems(text string) []string {
	stems := stemsBut(text, askingStems+" approach option")
	if i := slices.Index(stems, "db"); i >= 0 {
		stems[i] = "databas"
	}
	return stems
}

// settled returns the decision that best answers a question, which comes after the given words.
func settled(records []memory.Record, before, text string, t task) (best memory.Record, ok bool) {
	const longest = 600
	before, text = ends(before, longest), ends(text, longest)
	forms := []question{{askedStems(text), askedStems(before)}}
	if i := max(strings.LastIndex(text, ": "), strings.LastIndex(text, ". "), strings.LastIndex(text, " — ")); i > 0 {
		forms = append(forms, question{askedStems(text[i:]), askedStems(before + " " + text[:i])})
	}
	most := 0
	for _, record := range records {
		for _, r := range choicesIn(record) {
			for _, q := range forms {
				if n := q.answeredBy(r, t); n > most {
					best, most = r, n
				}
			}
		}
	}
	return best, most > 0
}

// choicesIn returns the record, or for a plan one for each step that says what to use.
func choicesIn(r memory.Record) (choices []memory.Record) {
	if r.Source != memory.Plan {
		return []memory.Record{r}
	}
	for step := range strings.SplitSeq(r.Decision, "\n") {
		if lex.Starts(step, "Use ", "We use ", "We will use ", "We'll use ", "Store ", "Keep ") {
			r.Intent, r.Decision = "", step
			choices = append(choices, r)
		}
	}
	return choices
}

// answeredBy returns how many of the question's stems the record has, or 0 if it asks something more or something else.
func (q question) answeredBy(r memory.Record, t task) int {
	said := r.Intent + "\n" + r.Decision + "\n" + strings.Join(r.Rejected, "\n")
	if !mayShare(strings.ToLower(said)+" databas", q.asked) {
		return 0
	}
	if slices.ContainsFunc(phraseOf(r.Chosen()).words(), func(word string) bool { return drivers(word) != "" }) {
		said += "\ndatabase"
	}
	known, subject := askedStems(said), askedStems(r.Intent)
	n, onSubject := shared(q.asked, known), shared(subject, q.asked)
	novel := slices.DeleteFunc(slices.Clone(q.asked), func(stem string) bool { return slices.Contains(known, stem) })
	// A question that hardly names its subject takes it from what leads up to it.
	context := slices.DeleteFunc(slices.Clone(q.preamble), func(stem string) bool { return slices.Contains(q.asked, stem) })
	led, offersBoth := shared(context, subject) > 0, shared(askedStems(r.Chosen()), q.asked) > 0 && shared(askedStems(strings.Join(r.TurnedDown(), " ")), q.asked) > 0
	switch {
	case slices.ContainsFunc(novel, func(stem string) bool { return strings.ContainsAny(stem, "0123456789") }):
	case r.Intent != "" && onSubject < 2 && len(context) > 0 && !led && (len(subject) < 2 || 2*onSubject < len(subject)):
	case r.Intent != "" && len(subject) == 0 && !offersBoth:
	case len(novel) == 0 && onSubject == len(subject) && onSubject > 0, len(novel) == 0 && n >= 2 && 2*onSubject >= len(subject):
		return n
	case n >= 3*len(novel) && n >= 3 && onSubject == len(subject):
		return n
	case len(novel) == 0 && n >= 2 && offersBoth && (led || len(t.Terms) == 0 || slices.ContainsFunc(subject, t.Terms.has)):
		return n
	}
	return 0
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
