package prose

import (
	"slices"
	"strings"

	"beckon/internal/sys/text"
)

// A Reply is what an answer comes to.
type Reply int

// The replies. Other is all that is not clear, and so neither grants nor denies.
const (
	Other Reply = iota
	Yes
	No
)

func (r Reply) String() string { return [...]string{"other", "yes", "no"}[r] }

// maxAnswer is how much of an answer is read, in characters.
const maxAnswer = 300

// Answer reads a reply to a question. A Yes may come with a condition, as "yes, but keep the tests" does, and a No
// with something else to do, as "no, use pnpm instead" does. An answer that says both is Other.
func Answer(answer string) Reply {
	parts := answerParts(text.Clip(answer, maxAnswer))
	if len(parts) == 0 {
		return Other
	}
	opening, rest := readPart(parts[0]), parts[1:]
	says := func(reply Reply) bool {
		return slices.ContainsFunc(rest, func(part span) bool { return readPart(part) == reply })
	}
	switch {
	case opening == Yes && !slices.ContainsFunc(parts, takesBack) && holdsUp(parts):
		return Yes
	case opening == Yes:
		return Other
	case says(Yes) || slices.ContainsFunc(rest, func(part span) bool { return givingLeave.within(part.words) }):
		return Other
	case opening == No:
		return No
	case len(rest) > 0 && isOnly(plainNo, rest[len(rest)-1]): // As in "sounds risky, no".
		return No
	}
	return Other
}

// answerParts cuts an answer at its punctuation, and before a "but". It drops courtesies.
func answerParts(answer string) (parts []span) {
	for sign := range yesSigns.items() {
		answer = strings.ReplaceAll(answer, sign, " yes, ")
	}
	for sign := range noSigns.items() {
		answer = strings.ReplaceAll(answer, sign, " no, ")
	}
	all := spanOf(answer)
	start := 0
	for i := 1; i <= len(all.words); i++ {
		if i < len(all.words) && !all.setOff(i) && all.words[i] != "but" {
			continue
		}
		part := all.slice(start, i)
		part = part.from(courtesies.skip(part.words))
		if len(part.words) > 0 {
			parts = append(parts, part)
		}
		start = i
	}
	return parts
}

// readPart reads the words between two marks of punctuation.
func readPart(part span) Reply {
	part = part.from(answerJoints.skip(part.words))
	words := part.words
	if len(words) == 0 || isQuestioned(part) {
		return Other
	}
	if n := anyYes.opening(words); n > 0 {
		rest := part.from(n)
		isFirm := firmYes.opening(words) == n
		if isFirm || isOnly(anyYes+","+asidesOfAnswer, part) || okWords.Has(words[0]) && leadsOn(rest) {
			return Yes
		}
		return Other
	}
	if n := forbidding.opening(words); n > 0 && n < len(words) && figuresOfSpeech.opening(words[n:]) == 0 {
		if act, _ := actOf(words[n:]); act != OtherAct || refusableActs.Has(words[n]) {
			return No
		}
	}
	if n := plainNo.opening(words); n > 0 && goesOnFromNo(part.from(n)) {
		return No
	}
	if firmNo.opening(words) > 0 {
		return No
	}
	return Other
}

// goesOnFromNo tells "no thanks" and "no use pnpm" from "no idea".
func goesOnFromNo(rest span) bool {
	rest = rest.from((plainNo + "," + asidesOfAnswer).skip(rest.words))
	order, isOrder := readOrder(rest)
	isKnown := isOrder && order.Act != OtherAct
	return len(rest.words) == 0 || isKnown && figuresOfSpeech.opening(rest.words) == 0
}

// leadsOn reports whether what follows an "OK" gets on with the work or limits it, as "explain it first" does not.
func leadsOn(rest span) bool {
	rest = rest.from(asidesOfAnswer.skip(rest.words))
	order, isOrder := readOrder(rest)
	builds := isOrder && order.Act.Changes() && order.Act != Skip && order.Act != Remove
	return builds || forbidding.opening(rest.words) > 0
}

// holdsUp reports whether an opening yes is one, given what follows. "OK" also opens a remark or a question.
func holdsUp(parts []span) bool {
	if len(parts) == 1 || firmYes.opening(parts[0].words) > 0 {
		return true
	}
	next := parts[1]
	return next.words[0] == "but" || readPart(next) == Yes || leadsOn(next)
}

// takesBack finds what undoes a yes, such as "later" or "don't do it". A limit on it, such as "not CI", does not.
func takesBack(part span) bool {
	words := part.words[(anyYes + "," + answerJoints).skip(part.words):]
	refusal := (plainNo + ",not").opening(words)
	return puttingOff.within(words) || refusal > 0 && len(contentOf(words[refusal:])) == 0
}

func isQuestioned(part span) bool {
	return strings.HasPrefix(strings.TrimSpace(part.text[part.places[len(part.places)-1].end:]), "?")
}

func isOnly(list List, part span) bool {
	return list.skip(part.words) == len(part.words) && !isQuestioned(part)
}

// Consents reports whether an answer agrees to what a question proposes: it is a yes, or gives the question's own
// verb back, as "Add it" does to "Add the dependency?".
func Consents(question, answer string) bool {
	if Answer(answer) == Yes {
		return true
	}
	said := spanOf(text.Clip(answer, maxAnswer))
	said = said.from((okWords + "," + asidesOfAnswer).skip(said.words))
	if len(said.words) == 0 || isQuestioned(said) {
		return false
	}
	verb, object := said.words[0], said.words[1:]
	if (pronouns + "," + courtesies).skip(object) < len(object) {
		return false
	}
	return slices.ContainsFunc(Clauses(question), func(c Clause) bool {
		return slices.ContainsFunc(c.Directives, func(d Directive) bool { return !d.Forbidden && d.Verb == verb })
	})
}

// Grants is a stricter [Consents], for where a yes puts the question itself in the request. What follows the yes may
// limit it, add to it or repeat the question. It must not be a condition, or another way, as in "OK, write it by hand".
func Grants(question, answer string) bool {
	if !Consents(question, answer) {
		return false
	}
	asked := SetOf(Words(question))
	isAsked := func(word string) bool { return asked[word] }
	for i, part := range answerParts(text.Clip(answer, maxAnswer)) {
		isRider := riderOpenings.Has(part.words[0]) || forbidding.opening(part.words) > 0
		echoes := slices.ContainsFunc(Words(strings.Join(contentOf(part.words), " ")), isAsked)
		isYes := i == 0 || readPart(part) == Yes || len(contentOf(part.words)) == 0
		if caveats.HasAny(part.words) || !isYes && !isRider && !echoes {
			return false
		}
	}
	return true
}
