package prose

import "slices"

// A Complaint is a sentence of the owner's that says that something does not work.
type Complaint struct {
	Text string
	// Persists means that it is about a fault that the agent knew of, as "still broken" and "that didn't help" are.
	Persists bool
}

// Complains looks at how a prompt opens, since that is where the verdict on the last turn is.
func Complains(sentences []Sentence) (complaint Complaint, found bool) {
	const opening = 3 // Sentences.
	for _, s := range first(sentences, opening) {
		describesCase := s.said.starts(conditions) && !s.said.starts(ownTrials) // As a review does.
		if describesCase || s.Asks() && s.said.starts(yesOrNoOpenings) {
			continue
		}
		for _, clause := range phrases(unquoted(s.Text)) {
			isFault := reportsFault(clause)
			if (isFault || !s.Asks() || clause.starts("why")) && saysItPersists(clause, isFault) {
				return Complaint{Text: s.Text, Persists: true}, true
			}
			if isFault && !found {
				complaint, found = Complaint{Text: s.Text}, true
			}
		}
	}
	return complaint, found
}

func reportsFault(clause Phrase) bool {
	before, _, found := cutAt(clause, malfunctions)
	return found && isPlainlySo(before)
}

func saysItPersists(clause Phrase, isFault bool) bool {
	const terse = 12 // Words. In a longer clause, "still" and "again" are mostly part of an argument.
	isTerse := len(clause.Words()) <= terse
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
