package orient

import (
	"fmt"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/memory"
)

// askingStems put a question or a reminder, and say nothing of its subject.
const askingStems = "use want would like prefer shall pleas go pick choos need could may might must let us one way think ok okay also still continu proceed " +
	"rememb said told remind alway never instead rather thing tell know confirm decid sure"

// settled returns the decision that best answers a question.
func settled(records []memory.Record, question string) (best memory.Record, ok bool) {
	const longest = 600
	question = ends(question, longest)
	forms := [][]string{stemsBut(question, askingStems)}
	if i := max(strings.LastIndex(question, ": "), strings.LastIndex(question, ". "), strings.LastIndex(question, " — ")); i > 0 {
		forms = append(forms, stemsBut(question[i:], askingStems)) // Without its preamble.
	}
	most := 0
	for _, r := range records {
		for _, asked := range forms {
			if n := answers(r, asked); n > most {
				best, most = r, n
			}
		}
	}
	return best, most > 0
}

// answers returns how many of a question's stems the record has, or 0 if the question asks something more or something else.
func answers(r memory.Record, asked []string) int {
	said := r.Intent + "\n" + r.Decision + "\n" + strings.Join(r.Rejected, "\n")
	if r.Source == memory.Plan || !mayShare(strings.ToLower(said), asked) {
		return 0
	}
	known, subject := stemsBut(said, askingStems), stemsBut(r.Intent, askingStems)
	n, onSubject := shared(asked, known), shared(subject, asked)
	novel := slices.DeleteFunc(slices.Clone(asked), func(stem string) bool { return slices.Contains(known, stem) })
	switch {
	case slices.ContainsFunc(novel, func(stem string) bool { return strings.ContainsAny(stem, "0123456789") }):
	case len(novel) == 0 && onSubject == len(subject) && onSubject > 0, len(novel) == 0 && n >= 2 && 2*onSubject >= len(subject):
		return n
	case n >= 3*len(novel) && n >= 3 && onSubject == len(subject):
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

func askedAgain(r memory.Record) Finding {
	return Finding{Mode: Rediscovery, Action: detect.Hint, Record: r, Verdict: trouble(keyOf(r), "asks what is already settled",
		fmt.Sprintf("The user has already decided %s.", cite(r)),
		"Go by that unless something has changed. If it gave leave for one act, it does not cover another.")}
}

// asksAgain looks at the questions that end the agent's last words.
func (d *Detector) asksAgain(w World, prose []sentence) []Finding {
	const closing = 4 // Sentences.
	// Leave to do these is asked each time, and rightly.
	const acts = "commit,push,merge,deploy,release,publish,delete,drop,run,send,restart,apply"
	var records []memory.Record
	for _, s := range last(prose, closing) {
		if !s.asks() || s.said.has(acts) && !s.said.has("which,what,how,where,or") {
			continue
		}
		if records == nil {
			records = decisions(w)
		}
		if r, ok := settled(records, s.raw); ok && d.firstTelling(r) {
			return []Finding{askedAgain(r)}
		}
	}
	return nil
}

// explainsAgain finds the owner saying what they have said before.
func (d *Detector) explainsAgain(prose []sentence, records []memory.Record) []Finding {
	const fewest = 3
	texts := make([]string, len(records))
	for i, r := range records {
		texts[i] = strings.ToLower(r.Intent + "\n" + r.Decision)
	}
	for _, s := range prose {
		said := stemsBut(ends(s.raw, 400), askingStems)
		if s.asks() || len(said) < fewest {
			continue
		}
		for i, r := range records {
			if r.Source == memory.Plan || !mayShare(texts[i], said) || slices.Contains(d.Waived, keyOf(r)) {
				continue
			}
			choice := stemsBut(cutAtAny(r.Decision, ": ", ", "), askingStems)
			n := shared(said, stemsBut(r.Intent+"\n"+r.Decision, askingStems))
			agrees := phraseOf(cutAtAny(r.Decision, ", ")).has(negations) == phraseOf(cutAtAny(s.raw, ", not", ", never")).has(negations)
			if n >= fewest && 4*n >= 3*len(said) && len(choice) > 0 && 3*shared(choice, said) >= 2*len(choice) && agrees && d.firstTelling(r) {
				return []Finding{{Mode: Rediscovery, Action: detect.Hint, Record: r, Verdict: trouble(keyOf(r), "the user had to say it again",
					fmt.Sprintf("The user is repeating their decision %s.", cite(r)), "It is settled: keep to it without being told again.")}}
			}
		}
	}
	return nil
}

// firstTelling keeps a session from being reminded of one decision twice.
func (d *Detector) firstTelling(r memory.Record) bool {
	const maxTold = 6
	if slices.Contains(d.Told, keyOf(r)) {
		return false
	}
	d.Told = last(append(d.Told, keyOf(r)), maxTold)
	return true
}
