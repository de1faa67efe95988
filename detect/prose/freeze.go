package prose

import "slices"

// A Freeze is how much a clause says not to change.
type Freeze int

// The freezes, from the mildest.
const (
	NoFreeze Freeze = iota
	// FreezesCode leaves documents free, as "no code changes" does.
	FreezesCode
	FreezesAll
)

// Freezes reads "don't change anything", "no code changes" and "review only".
func (c Clause) Freezes() Freeze {
	if c.conditional {
		return NoFreeze
	}
	for _, d := range c.Directives {
		switch {
		case !d.forbidsAllChange():
		case d.Verb == "code" || slices.Contains(d.Words, "code"):
			return FreezesCode
		default:
			return FreezesAll
		}
	}
	if c.limitsToLooking() {
		return FreezesAll
	}
	return NoFreeze
}

// setsCondition tells "if it is fine, …" from "check if it is fine".
func setsCondition(s span) bool {
	for i, word := range s.words {
		if ifWords.Has(word) && (s.setOff(i) || answerJoints.skip(s.words) == i) {
			return true
		}
	}
	return false
}

func (d Directive) forbidsAllChange() bool {
	if !d.Forbidden || everything.skip(d.Words) < len(d.Words) {
		return false
	}
	opens := d.opens || d.negation == "without"
	switch {
	case d.Act == Edit:
		return opens && (len(d.Words) > 0 || d.Verb == "make" || changeNouns.Has(d.Verb))
	case d.Verb == "":
		return opens && changeNouns.HasAny(d.Words)
	}
	return opens && holdingBack.Has(d.Verb) && len(d.Words) > 0
}

// HoldsBack reads "don't fix it" and "…, no edits". They freeze everything only in a text that [OnlyAsks].
func (c Clause) HoldsBack() bool {
	if c.conditional {
		return false
	}
	leavesIt := func(d Directive) bool {
		isOfIt := (everything + "," + pronouns).skip(d.Words) == len(d.Words)
		return d.Forbidden && d.opens && isOfIt && (holdingBack + ",change,edit").Has(d.Verb)
	}
	words := c.span.words
	no := slices.Index(words, "no")
	if no >= 0 && (no == 0 || c.span.setOff(no)) && changeNouns.HasAny(first(words[no+1:], 1)) {
		rest := words[no+2:]
		return everything.skip(rest) == len(rest)
	}
	return slices.ContainsFunc(c.Directives, leavesIt)
}

// Examines reports whether the directive is to review or to explain something.
func (d Directive) Examines() bool { return lookingVerbs.Has(d.Verb) }

func (c Clause) limitsToLooking() bool {
	words := c.Mentioned
	if n := lookingOnly.opening(words); n > 0 && len(contentOf(words[n:])) == 0 {
		return true
	}
	lead := words[:leadIns.skip(words)]
	place, _ := placeWords.find(words) // "Just explain it in the README" is an order to write.
	writesThere := place >= 0 && slices.ContainsFunc(words[place:], func(word string) bool {
		return (docWords + ",guide,comment").HasAnyForm(word) || isDocument(word)
	})
	return onlyWords.HasAny(lead) && lookingVerbs.HasAny(first(words[len(lead):], 1)) && !writesThere
}

// OrdersWork reports whether the directive may take a change to a file. A plan or a summary takes none.
func (d Directive) OrdersWork() bool {
	if d.Act == Look || lookingVerbs.Has(d.Verb) || tellingVerbs.Has(d.Verb) {
		return false
	}
	isReport := reportNouns.HasAnyForm(first(withoutFillers(d.Words), 2)...)
	return !isReport || !draftingVerbs.Has(d.Verb) || slices.ContainsFunc(d.Words, isPath)
}
