package prose

import (
	"slices"
	"strconv"
	"strings"
)

// A Relation is how a prompt stands to what came before it.
type Relation int

// The relations.
const (
	// NewTask stands by itself.
	NewTask Relation = iota
	// GoesOn leans on the task in hand.
	GoesOn
	// Accepts goes on too, and takes up what the agent last said.
	Accepts
)

// Follows reads a prompt that comes after the agent's last words.
func Follows(lastWords, prompt string) Relation {
	return relate(lastWords, prompt, func() bool { return proposes(lastWords) })
}

// FollowsQuestion is [Follows] for last words that are known to be a question, however they are put.
func FollowsQuestion(question, prompt string) Relation {
	return relate(question, prompt, func() bool { return true })
}

func relate(lastWords, prompt string, isProposal func() bool) Relation {
	const terse, short = 2, 8 // Words with content.
	const longest = 80        // Words. A longer prompt is no aside.
	words := Names(prompt)
	content := len(contentOf(words))
	consents := Consents(lastWords, prompt)
	movesOn := content > terse && movingOn.HasAny(words[:3]) // As in "ok, now raise the limit".
	switch {
	case consents && (content == 0 || !movesOn && isProposal()):
		return Accepts
	case content <= terse && takesUp(prompt, content):
		return Accepts
	case len(words) > longest:
	case picksFromAList(prompt):
		return Accepts
	case len(workWords(prompt)) <= terse && givesGoAhead(prompt) && isProposal():
		return Accepts
	case OnlyAsks(prompt), len(workWords(prompt)) <= terse, len(workWords(prompt)) <= short && givesGoAhead(prompt):
		return GoesOn
	}
	refersBack := continuations.opening(words) > 0 || content <= short && references.HasAny(words)
	if consents || content <= terse || refersBack {
		return GoesOn
	}
	return NewTask
}

// givesGoAhead finds one after an aside, as in "I'll make the bucket, you can get started".
func givesGoAhead(prompt string) bool {
	if strings.Contains(prompt, "?") || (negations + "," + puttingOff).within(Names(prompt)) {
		return false
	}
	return slices.ContainsFunc(answerParts(prompt), func(part span) bool {
		order := part.words[leadIns.skip(part.words):]
		n := starting.opening(order)
		onlyStarts := n > 0 && len(without(contentOf(order[n:]), choreWords+",work,implement")) == 0
		return onlyStarts || urgings.opening(order) > 0
	})
}

// takesUp reports whether a terse prompt picks one of the agent's options, or orders what it described: "fix that".
func takesUp(prompt string, content int) bool {
	s := spanOf(prompt)
	if (negations + "," + puttingOff + "," + declining).within(s.words) || strings.Contains(prompt, "?") {
		return false
	}
	order, isOrder := readOrder(s)
	return choices.HasAny(s.words) || content == 0 && isOrder && order.Act.Changes()
}

// proposes tells a question or a plan from a report of finished work, to which there is nothing to agree.
func proposes(lastWords string) bool {
	lower := strings.ToLower(strings.ReplaceAll(lastWords, "’", "'"))
	return offerMarks.In(lower) || IsForeign(lower) || planningWords.HasAnyForm(Names(lower)...)
}

// SaysNothing reports whether a text, such as "yes, go ahead", has no word about the work.
func SaysNothing(text string) bool { return len(contentOf(Names(text))) == 0 }

// NamesTask reports whether a prompt says by itself what is to be done, and so stands as the task in place of
// the one in hand. A go-ahead does not, and nor does "fix it".
func NamesTask(prompt string) bool {
	const short, enough = 5, 2000 // Words, and bytes.
	prompt = prompt[:min(len(prompt), enough)]
	words := Names(prompt)
	if len(words) == 0 || FollowsQuestion("A proposal.", prompt) == Accepts {
		return false
	}
	content := len(contentOf(words))
	if references.HasAny(words) {
		return content > 2 || content == 2 && len(words) > short
	}
	return len(words) > 1 && content > 0
}

// A Task is what kind of work a prompt asks for.
type Task struct {
	// Builds means that it asks for something to be built or mended, and Docs that it speaks of prose.
	Builds, Docs bool
	// Broad means that its words do not bound the work, and Redo that it asks to undo or to put back.
	Broad, Redo bool
}

// ReadTask passes over what comes after the work, such as "and make sure that all tests pass".
func ReadTask(prompt string) Task {
	var (
		kept  []string
		broad bool
	)
	for i, s := range Sentences(prompt) {
		for j, clause := range phrases(strings.ReplaceAll(withoutFollowUp(s.Text), " and ", ";")) {
			words := clause.Words()
			order := joined(words[politeWords.skip(words):])
			if i > 0 && j == 0 && (order.starts(followUps) || clause.starts(allTests)) {
				break
			}
			kept = append(kept, words...)
			broad = broad || order.starts(broadVerbs)
		}
	}
	work := joined(kept)
	return Task{
		Builds: work.Has(buildWords),
		Docs:   work.Has(docWords),
		Broad:  broad || work.Has(broadWords),
		Redo:   PhraseOf(prompt).Has(redoWords),
	}
}

// withoutFollowUp cuts a sentence where it goes on to what comes after the work, as in "and update the README".
func withoutFollowUp(sentence string) string {
	fields := strings.Fields(sentence)
	for i := 1; i < len(fields); i++ {
		joins := sequenceWords.Has(fields[i-1]) || strings.HasSuffix(fields[i-1], ",")
		if joins && PhraseOf(strings.Join(first(fields[i:], 3), " ")).starts(followUps) {
			return strings.TrimSuffix(strings.Join(fields[:i], " "), " and")
		}
	}
	return sentence
}

// Value returns a number in digits, or a truth value as it is. It reports false for any other word.
func Value(word string) (value string, ok bool) {
	if smallNumbers.Has(word) {
		return strconv.Itoa(slices.Index(slices.Collect(smallNumbers.items()), word)), true
	}
	return word, IsNumber(word) || truthValues.Has(word)
}

// PointsToFiles reports whether the files in the sentence are ones to work on, and not examples or ones to leave
// alone. A long report names files in passing, so there only an order counts.
func (s Sentence) PointsToFiles(inLongReport bool) bool {
	if inLongReport && !s.said.starts(pointingOrders) {
		return false
	}
	spares := s.said.IsNegated() && s.said.Has(editingForms) || len(Prohibitions(s.Text).OfFiles()) > 0
	return !spares && !s.said.starts(traceOpenings) && !s.said.Has(inPassing)
}
