package prose

import (
	"slices"
	"strings"
)

// beforePaste stops at the sentence that brings in somebody else's text.
func beforePaste(sentences []string) []string {
	for i, sentence := range sentences {
		if bringsInText(sentence) {
			return sentences[:i]
		}
	}
	return sentences
}

// afterCredit drops what comes before a sentence such as "^ from a blog post".
func afterCredit(sentences []string) []string {
	for i, sentence := range slices.Backward(sentences) {
		if i > 0 && givesCredit(sentence) {
			return sentences[i:]
		}
	}
	return sentences
}

func givesCredit(sentence string) bool {
	const longest = 120
	if len(sentence) > longest {
		return false
	}
	said := PhraseOf(sentence)
	pointsBack := said.Has(backReferences) && said.Has(attributions) || said.starts("from,source,via,according to")
	return upwardArrows.Opens(sentence) || pointsBack && said.Has(sources)
}

func bringsInText(sentence string) bool {
	lead, _, colon := strings.Cut(sentence+" ", ": ")
	words := plainWords(lead)
	points, reads, namesText := pointers.HasAny(words), readingVerbs.HasAny(words), textNouns.HasAny(words)
	switch {
	case ourRules.HasAny(words) && !reads && !theirs.HasAny(words):
		return false
	case colon && quotingVerbs.HasAny(words):
		return true
	case strings.HasSuffix(sentence, ":"):
		return points || reads || namesText
	}
	return points && namesText && (colon || reads)
}

// splitOffRule parts a rule from the request that it is tacked on to.
func splitOffRule(sentence string) []string {
	request, _, found := tackedOnMarks.Cut(sentence)
	if !found || len(request) < len("use pnpm") || strings.HasSuffix(sentence, "?") {
		return []string{sentence}
	}
	return []string{request, strings.TrimLeft(sentence[len(request):], ",; -—")}
}

// trimOpenings drops "No, actually," and the like, and says what they announce.
func trimOpenings(sentence string) (rest string, announced announcement) {
	for {
		lead, after, corrects := correctingOpenings.Cut(sentence)
		if corrects && lead == "" {
			after = strings.TrimLeft(strings.TrimPrefix(after, "s"), " ,:;.!—-")
			sentence, _ = toldOpenings.trim(after)
			announced = max(announced, aCorrection)
			if act, forbids := toldNotOpenings.trim(sentence); forbids {
				sentence = "don't " + act
			}
		}
		word, after, _ := strings.Cut(sentence, " ")
		bare := strings.ToLower(strings.TrimRight(word, ",:;.!—-"))
		setOff := len(bare) < len(word) || afterAnnouncement.Opens(after)
		switch {
		case announcingRule.Has(bare) && setOff:
			announced, after = aRule, strings.TrimPrefix(after, "that ")
		case announcingCorrection.Has(bare) && setOff, bare == "actually":
			announced = max(announced, aCorrection)
		case after == "" || !emptyOpenings.Has(bare) && bare != "":
			return sentence, announced
		}
		sentence = after
	}
}

// CutReason parts what a sentence decides from why.
func CutReason(sentence string) (decision, reason string) {
	decision, reason, _ = reasonMarks.Cut(sentence)
	return strings.TrimRight(decision, " ,;.!—-"), strings.TrimRight(reason, " .!")
}

// Contrasts reports whether a step of a plan takes one option over another.
func Contrasts(step string) bool { return contrastMarks.In(step) }

// ChoosesOption reports whether a step of a plan says what to use.
func ChoosesOption(step string) bool { return choosingStepOpenings.Opens(step) }

// CutRejected takes out of a plan, in Markdown, the sections that list what it turns down, and returns the options
// that they name.
func CutRejected(plan string) (kept string, options []string) {
	var out strings.Builder
	turnedDown := false
	for line := range strings.Lines(plan) {
		plain := strings.TrimSpace(strings.ReplaceAll(line, "**", ""))
		item := TrimBullet(plain)
		isBold := strings.HasPrefix(line, "**") && strings.HasSuffix(strings.TrimSpace(line), "**")
		isHeading := item == plain && (line[0] == '#' || isBold || strings.HasSuffix(plain, ":"))
		isOption := item != plain && !nestedOpenings.Opens(line) && !chosenMarks.In(strings.ToLower(item))
		if isHeading {
			turnedDown = rejectedHeadings.In(strings.ToLower(plain))
		} else if turnedDown && isOption {
			options = appendNew(options, strings.TrimSuffix(listedOptionEnds.Before(item), "."))
		}
		if !turnedDown {
			out.WriteString(line)
		}
	}
	return out.String(), options
}
