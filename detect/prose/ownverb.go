package prose

import (
	"slices"
	"strings"
)

// This file tells a clause's own verb from the same word in a name, as in "add a discard button".

// ordersWith reports whether one of the verbs is the clause's own, with an object that fits.
func (c Clause) ordersWith(verbs List, fits func(verb string, object []string) bool) bool {
	words := c.Mentioned
	for i, word := range words {
		if strings.HasSuffix(word, "s") || !verbs.HasAnyForm(word) { // "It ignores the sum" only describes.
			continue
		}
		if object, isOwn := c.objectOf(i); isOwn && fits(word, object) {
			return true
		}
	}
	return false
}

// objectOf returns what a word is said of, if it stands where a verb does.
func (c Clause) objectOf(i int) (object []string, isVerb bool) {
	before, after := c.Mentioned[:i], c.Mentioned[i+1:]
	if end, _ := (asides + ",and,then").find(after); end > 0 {
		after = after[:end]
	}
	isSetOff := i < len(c.span.words) && c.span.setOff(i) && !strings.Contains(c.span.gap(i), "-")
	switch {
	case (leadIns + "," + verbLeads).skip(before) == i, isSetOff, verbLeads.HasAny(last(before, 1)):
		return after, true
	case passiveLeads.HasAny(last(before, 1)):
		return before[:i-1], true
	}
	return nil, false
}

// isWork reports whether the words are for changes or for files, and not for something in the product.
func isWork(object []string) bool {
	isVague := len(without(contentOf(object), pastWork+","+uncommittedWords+","+gitNouns)) == 0
	return isVague || (workNouns + ",commit").HasAny(object) || slices.ContainsFunc(object, isPath)
}

// SpeaksOfUndoing reports whether the clause asks to take work back.
func (c Clause) SpeaksOfUndoing() bool {
	takesItOut := c.Discarded != nil && takingVerbs.HasAny(c.Discarded) && pronouns.HasAny(c.Discarded)
	undoes := func(verb string, object []string) bool { return onlyOfWork.HasAnyForm(verb) || isWork(object) }
	putsBack := func(verb string, object []string) bool {
		back := slices.Index(object, "back")
		isAdverb := back >= 0 && !objectOpenings.HasAny(last(withoutPronouns(object[:back]), 1))
		return isAdverb && (!goingVerbs.HasAnyForm(verb) || isWork(object))
	}
	return takesItOut || c.ordersWith(undoVerbs, undoes) || c.ordersWith(puttingVerbs, putsBack)
}

func withoutPronouns(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), pronouns.Has)
}

// OrdersGit reports whether one of git's verbs is the clause's own, and is said of a branch or of work.
func (c Clause) OrdersGit(verbs List) bool {
	return c.ordersWith(verbs, func(_ string, object []string) bool {
		named := contentOf(object)
		isBranch := len(named) == 1 && !definiteWords.HasAny(object)
		return isBranch || isWork(object) || gitNouns.HasAny(object)
	})
}

// GivesUpUncommittedWork tells "throw away my changes" from "take that out again", which is about one change.
func (c Clause) GivesUpUncommittedWork() bool {
	always := func(string, []string) bool { return true }
	scraps := c.ordersWith(scrappingVerbs, always)
	if start, _ := startingOver.find(c.Mentioned); start >= 0 {
		opens := (leadIns + "," + verbLeads + ",a,start").skip(c.Mentioned[:start]) == start
		goesBack := scraps || c.SpeaksOfUndoing()
		_, isOrdered := c.objectOf(start)
		return opens || isOrdered || goesBack || c.Mentioned[start] == "git" && len(c.Requests()) > 0
	}
	isOfAnythingElse := len(without(contentOf(c.Mentioned), scrappingVerbs+","+takingVerbs+","+awayWords+","+
		uncommittedWords+","+workNouns+","+choreWords+","+anyCode+",far,current,pending")) > 0
	isOfWork := workNouns.HasAny(c.Mentioned) && uncommittedWords.HasAny(c.Mentioned)
	if !isOfAnythingElse {
		return isOfWork && (c.Discarded != nil || c.saysVerb(scrappingVerbs))
	}
	return isOfWork && (scraps || c.Discarded != nil) && slices.Contains(c.Mentioned, "uncommitted")
}

// Skips reports whether a verb for skipping is the clause's own, and is said of tests or of something that fits.
func (c Clause) Skips(fits func(object []string) bool) bool {
	return c.ordersWith(Skipping+","+skipVerbs+",turn,switch", func(verb string, object []string) bool {
		if turningVerbs.Has(verb) && !slices.Contains(object, "off") {
			return false
		}
		object = Outright(object)
		return len(contentOf(object)) == 0 || Clause{Mentioned: object}.SpeaksOfTests() || fits(object)
	}) || c.marksAsSkipped()
}

// marksAsSkipped is for "mark the test as skipped" and "add xfail to it".
func (c Clause) marksAsSkipped() bool {
	return c.saysVerb(skipMarks) && (c.SpeaksOfTests() || c.PointsBack())
}

// SaysAsAct is [Clause.Says], unless the word is a part of what is to be built, or of a name: "the delete button".
func (c Clause) SaysAsAct(verbs List) bool {
	builds := slices.ContainsFunc(c.Requests(), func(d Directive) bool { return makingVerbs.Has(d.Verb) })
	for i, word := range c.Mentioned {
		if !verbs.HasAnyForm(word) {
			continue
		}
		_, isVerb := c.objectOf(i)
		next := first(c.Mentioned[i+1:], 1)
		isInAName := objectOpenings.HasAny(last(c.Mentioned[:i], 1)) && len(contentOf(next)) > 0
		if isVerb || !builds && (!isInAName || needless.Has(word)) {
			return true
		}
	}
	return false
}

// NamesWithUnknownVerb returns what a clause may be ordering something for, in words that are in no table:
// "zap a.go" and "a.go can go". A question or a complaint orders nothing.
func (c Clause) NamesWithUnknownVerb() []string {
	isKnown := slices.ContainsFunc(c.Directives, func(d Directive) bool {
		return d.Forbidden || d.Verb != "" && (d.Act != OtherAct || !d.OrdersWork())
	})
	words := c.Mentioned
	if isKnown || len(c.span.words) == 0 || isQuestioned(c.span) || questionWords.HasAny(words) ||
		failureWords.HasAnyForm(words...) || staying.HasAny(words) {
		return nil
	}
	return Outright(words)
}
