package prose

import (
	"slices"
	"strings"
	"unicode"
)

// forceOfObject reads all that follows the verb of a request. That is firm if it is a chain of things with known
// links, as in "a job to ci.yml", which an explanation may follow.
func forceOfObject(verb string, object span) Force {
	end := explanationStart(verb, object)
	things, explanation := withoutClosings(object.upTo(end)), object.from(end)
	switch {
	case otherTimes.within(object.words), negations.HasAny(things.words):
		return Withheld
	case !areThings(things), !isExplanation(explanation.words):
		return Unclear
	}
	return Firm
}

// explanationStart returns where "so that…" or "to run…" begins, which is the object's length if neither does.
func explanationStart(verb string, object span) int {
	for i := 1; i < len(object.words); i++ {
		rest := object.words[i:]
		isPurpose := rest[0] == "to" && (opensWithVerb(rest[1:]) || behaviours.opening(rest[1:]) > 0)
		isPurpose = isPurpose || rest[0] == "to" && verb == "use" && isName(object, i-1)
		isMeans := rest[0] == "by" && len(rest) > 1 && strings.HasSuffix(rest[1], "ing")
		isResult := verb == "make" && isName(object, i-1) && (opensWithVerb(rest) || behaviours.Has(rest[0]))
		isRemark := strings.Contains(object.gap(i), ",") && isPlainFact(object.from(i))
		if isPurpose || isMeans || isResult || isRemark || explanations.opening(rest) > 0 {
			return i
		}
	}
	return len(object.words)
}

// isExplanation allows a condition only in what a program does: "that fails when there are no tests".
func isExplanation(words []string) bool {
	start, _ := provisos.find(words)
	if start < 0 {
		return !(retractions + ",already").within(words) && !IsForeign(strings.Join(words[min(1, len(words)):], " "))
	}
	describesBehaviour := behaviours.HasAnyForm(words[:start]...) || words[0] == "that"
	return describesBehaviour && !people.HasAny(words[start:])
}

func withoutClosings(s span) span {
	for i := 1; i < len(s.words); i++ {
		rest := s.words[i:]
		if closings.skip(rest) == len(rest) || answerJoints.Has(rest[0]) && isPleasantry(rest) {
			return s.upTo(i)
		}
	}
	return s
}

// areThings cuts the words at each link and comma, and wants each piece understood.
func areThings(s span) bool {
	const links = valueLinks + "," + placeLinks
	start, afterFile := 0, false
	for i := 1; i <= len(s.words); i++ {
		isLast := i == len(s.words)
		if !isLast && !links.Has(s.words[i]) && !strings.ContainsAny(s.gap(i), ",(") {
			continue
		}
		piece, link := s.slice(start, i), ""
		if links.Has(piece.words[0]) {
			piece, link = piece.from(1), piece.words[0]
		} else if start == 0 && piece.words[0] == "my" {
			piece = piece.from(1)
		}
		isAside := start > 0 && link == ""
		isOldValue := link == "from" && !isLast && s.words[i] == "to"
		isPlace := placeLinks.Has(link) && !isOldValue
		isDefinite := definiteWords.HasAny(piece.words)
		needsName := afterFile && (isAside || isPlace || looseLinks.Has(link)) || isPlace && !isDefinite
		needsName = needsName || afterFile && link == "for" && !isDefinite
		isNamed := hasName(piece) || link == "from" && isProperName(piece)
		if !isThing(piece, isLast) || needsName && !isNamed || start > 0 && talkNouns.HasAny(piece.words) {
			return false
		}
		start, afterFile = i, afterFile || slices.ContainsFunc(piece.words, isPath)
	}
	return true
}

// isThing reads "the lint job" or "node 22". A name ends a thing, so an unknown word after one is a leftover.
func isThing(s span, isLast bool) bool {
	if people.HasAny(s.words) || provisos.within(s.words) || foreignWords.HasAny(s.words) {
		return false
	}
	hasArticle, ended := false, false
	for i, word := range s.words {
		switch {
		case determiners.Has(word) && (!ended || word == "s" || word == "up" || word == "out"):
			hasArticle, ended = true, word == "it" || word == "them"
		case isName(s, i), IsNumber(word):
			ended = ended || isLast || isPath(word)
		case ended, functionWords.Has(word):
			return false
		default:
			// With no article, the first word may be a package's name, as in "install zod".
			ended = isLast && !hasArticle && !objectFillers.Has(word) && !needless.Has(word)
		}
	}
	return true
}

// isName reports whether a word is plainly of the project: a path, a known part, or something written as code.
func isName(s span, i int) bool {
	word, at := s.words[i], s.places[i]
	written := s.text[at.start:at.end]
	hasInnerCapital := strings.ContainsFunc(written[1:], unicode.IsUpper) && written != strings.ToUpper(written)
	isCode := hasInnerCapital || strings.ContainsAny(word, "_@") || strings.HasSuffix(s.text[:at.start], "`")
	isVersion := i > 0 && strings.ContainsAny(word, "0123456789") && !functionWords.Has(s.words[i-1])
	return isPath(word) || isCode || isVersion ||
		(partNouns + "," + CINames + "," + DeploymentNames + "," + Technologies).HasAnyForm(word)
}

func hasName(s span) bool {
	for i := range s.words {
		if isName(s, i) {
			return true
		}
	}
	return false
}

// isProperName reports whether the span is one word with a capital, such as the model "Post".
func isProperName(s span) bool {
	return len(s.words) == 1 && unicode.IsUpper(rune(s.text[s.places[0].start]))
}
