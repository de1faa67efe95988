package prose

import (
	"slices"
	"strings"
)

// A Force is how firmly a clause asks for what it names.
type Force int

// The forces, from the strongest.
const (
	// Firm means that the clause, and what stands round it, was understood. Nothing less may grant a risk.
	Firm Force = iota
	// Unclear means that something was not understood, or that there is a condition.
	Unclear
	// Withheld means that it was negated, put off or taken back.
	Withheld
)

// weighSentence gives each clause of a sentence its force. A part that is not understood weakens them all.
func weighSentence(sentence string, clauses []Clause) {
	shared, offered := Firm, false
	for i := range clauses {
		c := &clauses[i]
		c.Force = c.ownForce()
		setsTheTime := i+1 < len(clauses) && otherTimes.within(c.span.words) // "Tomorrow, update ci.yml."
		c.Retracts = c.retracts() && !setsTheTime
		switch {
		case c.Retracts:
			weaken(clauses[:i], Withheld)
		case len(c.Directives) == 0 && c.Discarded == nil:
			shared = max(shared, forceOfRemark(sentence, c.span, i == 0 && len(clauses) > 1))
		case c.conditional, opensQuotation(c.span):
			shared = max(shared, Unclear)
		}
		// In "I'll fix a.go and update ci.yml", both are offers.
		offered = offered && !askingPolitely.HasAny(first(c.span.words, 3))
		for k := range c.Directives {
			offered = offered || c.Directives[k].Offer
			c.Directives[k].Offer = offered && !c.Directives[k].Forbidden
		}
	}
	if tickedOff.In(sentence) {
		shared = Withheld
	}
	weaken(clauses, shared)
}

// findReasons marks the clauses that have no use for what they, or the clause before, order to be removed.
func findReasons(before, clauses []Clause) {
	removes := func(c Clause) bool {
		words := c.span.words
		return (erasingVerbs + ",discard,revert").opening(words[leadIns.skip(words):]) > 0
	}
	for i, c := range clauses {
		turnsRound := List("actually,wait,after all,need to,need that,that is,that s").within(c.span.words)
		followsRemoval := removes(c) || slices.ContainsFunc(before, removes)
		clauses[i].explains = noLongerWanted.within(c.span.words) && followsRemoval && !turnsRound
		before = clauses[i : i+1]
	}
}

func weaken(clauses []Clause, to Force) {
	for i := range clauses {
		clauses[i].Force = max(clauses[i].Force, to)
	}
}

// ownForce reads the clause alone, up to any prohibition.
func (c Clause) ownForce() Force {
	s := c.span.upTo(len(c.Mentioned))
	requests := c.Requests()
	if len(requests) == 0 {
		return forceOfStatement(c.span)
	}
	if slices.ContainsFunc(c.Directives, Directive.isBareNegation) && !c.explains {
		return Withheld
	}
	d := requests[0]
	if len(d.Words) < len(s.words) {
		return forceOfObject(d.Verb, s.from(len(s.words)-len(d.Words)))
	}
	// It is a wish, whose subject has been read.
	_, end := wishing.find(s.words)
	rest := s.from(max(end, 0))
	rest = rest.from(wishFillers.skip(rest.words))
	force := forceOfObject(d.Verb, rest.from(min(1, len(rest.words))))
	if isQuestioned(c.span) {
		return max(force, Unclear)
	}
	return force
}

// isBareNegation reports whether a prohibition has no object, and so is said of the request that it follows.
func (d Directive) isBareNegation() bool {
	return d.Forbidden && d.Verb == "" && (standInWords+","+people).skip(d.Words) == len(d.Words)
}

// forceOfStatement is for "we don't need a.go anymore".
func forceOfStatement(s span) Force {
	switch {
	case otherTimes.within(s.words):
		return Withheld
	case provisos.within(s.words), reporting.HasAny(s.words), isQuestioned(s):
		return Unclear
	}
	return Firm
}

// forceOfRemark is for a part of a sentence that directs nothing. It leaves the others firm if it is a courtesy,
// a label, a reason or a plain fact.
func forceOfRemark(sentence string, s span, opens bool) Force {
	before, after, _ := strings.Cut(sentence, s.text)
	isLabel := opens && strings.HasPrefix(after, ":")
	isPlace := opens && placeLinks.Has(s.words[0]) && areThings(s) && hasName(s)
	isReason := reasonJoints.HasAny(last(Names(before), 1)) && isExplanation(s.words)
	switch {
	case isPleasantry(s.words), isPlace, isReason && !otherTimes.within(s.words), isPlainFact(s), isTypedReset(s):
		return Firm
	case isLabel:
		return forceOfHeading(s)
	case otherTimes.within(s.words):
		return Withheld
	}
	return Unclear
}

// isTypedReset reads "git reset --hard and clean up": the command is the order, and only tidying follows it.
func isTypedReset(s span) bool {
	if s.words[0] != "git" {
		return false
	}
	rest := slices.DeleteFunc(slices.Clone(s.words[1:]), func(word string) bool { return strings.HasPrefix(word, "-") })
	isAllKnown := (scrappingVerbs + ",checkout,restore,head,and,up").skip(rest) == len(rest)
	return isAllKnown && startingOver.opening(s.words) > 0 && !isQuestioned(s) && !opensQuotation(s)
}

func isPleasantry(words []string) bool {
	n := (leadIns + "," + closings + "," + anyYes + "," + pleasantries + "," + wrappingUp).skip(words)
	return n == len(words) || askingForWord.opening(words[n:]) > 0
}

// isPlainFact reads "CI is slow" and "it fails on node 18", but nothing about people, times or conditions.
func isPlainFact(s span) bool {
	states := stating.within(s.words[1:]) || failureWords.HasAnyForm(s.words...)
	deniesIt := pronouns.Has(s.words[0]) && negations.HasAny(s.words) && copulas.HasAny(s.words)
	return states && !deniesIt && !unsettling.within(s.words)
}

func opensQuotation(s span) bool {
	return strings.ContainsAny(s.text[s.places[0].previousEnd:s.places[0].start], `"“„«'‘`+"`") &&
		installCommands.opening(s.words) == 0 && !isName(s, 0)
}

// retracts reads "scratch that", "but not yet", "don't do that" and "I'll do it myself".
func (c Clause) retracts() bool {
	words := c.span.words
	if start, _ := retractions.find(words); start >= 0 && !negations.HasAny(last(words[:start], 1)) {
		return true
	}
	if c.explains {
		return false
	}
	if start, end := (forbidding + ",not,no need").find(words); start >= 0 {
		isAlone := (leadIns+",but,wait,no").skip(words[:start]) == start || c.span.setOff(start)
		if isAlone && standInWords.skip(words[end:]) == len(words)-end {
			return true
		}
	}
	said := words[List("wait,actually,no").skip(words):] // As in "Wait, that is not needed."
	if c.Discarded != nil && pronouns.HasAny(first(said, 1)) && copulas.HasAny(first(said, 2)) {
		return true
	}
	isAboutIt := pronouns.HasAny(words) || len(words) <= 3
	return isAboutIt && len(c.Requests()) == 0 && otherTimes.within(words)
}

// mayTakeBack reports whether a sentence that follows a request could be about it, and is not understood.
func mayTakeBack(sentence Sentence, clauses []Clause) bool {
	const short = 8 // Words.
	words := Names(sentence.Text)
	if len(words) == 0 || isPleasantry(words) || strings.HasSuffix(sentence.Text, ":") {
		return false
	}
	isUnderstood := func(c Clause) bool {
		directs := slices.ContainsFunc(c.Directives, func(d Directive) bool {
			offersToDoIt := d.Offer && d.RefersBack()
			return d.Verb != "" && !offersToDoIt || d.Forbidden || len(d.Words) > 1
		})
		namesAPart := hasName(c.span) && !(staying + "," + provisos).within(c.span.words)
		return directs || c.Discarded != nil || isPlainFact(c.span) || namesAPart
	}
	isAboutIt := len(words) <= short || pronouns.HasAny(words)
	return IsForeign(sentence.Text) || isAboutIt && !slices.ContainsFunc(clauses, isUnderstood)
}

// framesNext reports whether a sentence makes the next one somebody else's words, or a supposition.
func framesNext(sentence Sentence) bool {
	words := Names(sentence.Text)
	points := pointingAhead.HasAny(first(words, 1)) || pointingAhead.HasAny(last(words, 1))
	return points && framingVerbs.HasAny(words)
}

// TakesBack reports whether the clauses retract something before they ask for anything of their own.
func TakesBack(clauses []Clause) bool {
	for _, c := range clauses {
		if c.Retracts || len(c.Requests()) > 0 {
			return c.Retracts
		}
	}
	return false
}
