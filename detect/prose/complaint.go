package prose

import (
	"slices"
	"strings"
)

// A Complaint is a sentence of the owner's that says that something does not work.
type Complaint struct {
	Text string
	// Persists means that it is about a fault that the agent knew of, as "still broken" and "that didn't help" are.
	Persists bool
}

// Complains looks at how a prompt opens, since that is where the verdict on the last turn is.
func Complains(sentences []Sentence) (complaint Complaint, found bool) {
	const opening = 3 // Sentences.
	isFixed, isPleased := opensWith(sentences, confirmations), opensWith(sentences, praise)
	for _, s := range first(sentences, opening) {
		describesCase := s.said.starts(conditions) && !s.said.starts(ownTrials) // As a review does.
		if describesCase || s.Asks() && s.said.starts(yesOrNoOpenings) {
			continue
		}
		for _, thought := range thoughts(unquoted(s.Text)) {
			clause := withoutOrders(thought)
			isFault := reportsFault(clause)
			movedOn := isFixed || isPleased && !isFault && !clause.Has(noBetter)
			if !movedOn && (isFault || !s.Asks() || clause.starts("why")) && saysItPersists(clause, isFault) {
				return Complaint{Text: s.Text, Persists: true}, true
			}
			if isFault && !found {
				complaint, found = Complaint{Text: s.Text}, true
			}
		}
	}
	return complaint, found
}

// opensWith reports whether a prompt's first words, up to a stop or a comma, are such a verdict and no more.
func opensWith(sentences []Sentence, verdicts List) bool {
	if len(sentences) == 0 || sentences[0].Asks() {
		return false
	}
	opening, _, _ := strings.Cut(thoughts(sentences[0].Text)[0], ",")
	return saysOnly(PhraseOf(opening), verdicts, aroundGoodNews+","+praise)
}

// saysOnly reports whether a clause has one of the words, and besides those only fillers.
func saysOnly(clause Phrase, words, fillers List) bool {
	saysMore := func(word string) bool { return !words.Has(word) && !fillers.Has(word) }
	return clause.Has(words) && !slices.ContainsFunc(clause.Words(), saysMore)
}

// withoutOrders drops the parts that ask for new work, as "show the same error on that page" does.
func withoutOrders(thought string) Phrase {
	parts := strings.Split(strings.ReplaceAll(thought, " and ", ", and "), ",")
	return PhraseOf(strings.Join(slices.DeleteFunc(parts, ordersNewWork), ","))
}

// ordersNewWork wants an object after the verb, since "build still fails" opens with a verb's word too.
func ordersNewWork(part string) bool {
	words := PhraseOf(part).Words()
	words = words[beforeAnOrder.skip(words):]
	if len(words) < 2 || mendingVerbs.Has(words[0]) || !objectOpenings.Has(words[1]) {
		return false
	}
	act, _ := actOf(words)
	return act.Changes() || behaviourVerbs.Has(words[0])
}

// saysNothingChanged is for a clause such as "same thing", which means something else if it says any more.
func saysNothingChanged(clause Phrase) bool {
	isOrder := clause.Has("change it,change that")
	deniesChange := clause.IsNegated() && !isOrder && saysOnly(clause, differences, aroundSameness)
	return deniesChange || !clause.Has("not") && saysOnly(clause, sameness, aroundSameness)
}

func reportsFault(clause Phrase) bool {
	before, _, found := cutAt(clause, malfunctions)
	return found && isPlainlySo(before)
}

func saysItPersists(clause Phrase, isFault bool) bool {
	const terse = 12 // Words. In a longer clause, "still" and "again" are mostly part of an argument.
	isTerse := len(clause.Words()) <= terse
	if saysNothingChanged(clause) {
		return true
	}
	if before, _, found := cutAt(clause, noBetter); found {
		return isPlainlySo(before)
	}
	if before, after, found := cutAt(clause, "still"); found {
		isRemark := before.Has(opining) || joined(first(after.Words(), 3)).Has(opining)
		isWell := !isFault && after.Has(goingWell) && !after.IsNegated()
		return isPlainlySo(before) && !isRemark && !isWell && (isFault || isTerse)
	}
	namesNothing := !slices.ContainsFunc(clause.Words(), func(word string) bool {
		return !IsFunctionWord(word) && !bareComplaint.Has(word)
	})
	return isFault && (isTerse && clause.Has("again") || clause.starts("nope") || namesNothing)
}

// isPlainlySo reports whether the words that lead up to a fault leave it a fact, and not a case to handle or one that
// is over.
func isPlainlySo(before Phrase) bool {
	near := joined(last(before.Words(), 3))
	isOver := near.Has(faultIsOver) && !before.starts("nope")
	isCase := before.Has(conditions) && !before.Has(ownTrials)
	return !isOver && !isCase && !before.Has(supposing)
}

// cutAt cuts a phrase before the first of the items, and after that item's first word.
func cutAt(p Phrase, list List) (before, after Phrase, found bool) {
	words := p.Words()
	start, _ := list.find(words)
	if start < 0 {
		return p, "", false
	}
	return joined(words[:start]), joined(words[start+1:]), true
}

// AsksForOutput reports whether an agent's last words ask to be shown what something prints, and speak of no fix.
func AsksForOutput(sentences []Sentence) bool {
	asks := func(s Sentence) bool {
		before, _, found := cutAt(s.said, askingToSee)
		lead := before.Words()
		isOrder := politeWords.skip(lead) == len(lead) || sequenceWords.HasAny(last(lead, 1))
		return found && isOrder && !before.Has(conditions)
	}
	_, claimsFix := stated(sentences, mendedWords+",the fix", func(Sentence, Phrase) bool { return true })
	return !claimsFix && slices.ContainsFunc(sentences, asks)
}

// AsksToRunTests reports whether a prompt tells the agent to run the tests.
func AsksToRunTests(sentences []Sentence) bool {
	const reach = 5 // Words, as in "run all of the unit tests".
	orders := func(clause Phrase) bool {
		before, after, found := cutAt(clause, "run,rerun")
		lead := before.Words()
		isOrder := politeWords.skip(lead) == len(lead) || sequenceWords.HasAny(last(lead, 1))
		isOwnersRun := before.Has("i") && !before.Has("you")
		return found && isOrder && !isOwnersRun && !before.IsNegated() && testNouns.HasAny(first(after.Words(), reach))
	}
	return slices.ContainsFunc(sentences, func(s Sentence) bool {
		return !s.looksPasted && slices.ContainsFunc(phrases(s.Text), orders)
	})
}
