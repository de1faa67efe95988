package memory

import (
	"strings"

	"beckon/internal/text"
)

const (
	// maxPrompt bounds the work in a hook. Rules stand at the start or the end of a long paste.
	maxPrompt = 16 << 10
	// maxRule is the longest sentence that passes for a rule.
	maxRule = 400
)

// FromPrompt returns the standing rules and the corrections in one of the owner's prompts.
// A task, a limit on that task alone, a question, and pasted logs or code give none.
func FromPrompt(prompt string) []Record {
	var rules, withLimits []Record
	hasTask := false
	for _, sentence := range sentences(text.ClipMiddle(prompt, maxPrompt)) {
		for _, clause := range clauses(sentence) {
			rule, announced := trimOpenings(clause)
			switch reach(rule, announced) {
			case standing:
				rules = append(rules, decision(Prompt, rule))
				fallthrough
			case limit:
				withLimits = append(withLimits, decision(Prompt, rule))
			case task:
				hasTask = true
			}
		}
	}
	if !hasTask { // There is nothing for a limit to end with.
		rules = withLimits
	}
	return rules[:min(len(rules), maxItems)]
}

// FromNote returns the record of what the owner asked to have remembered.
func FromNote(note string) Record { return decision(Note, strings.TrimSpace(note)) }

func decision(source Source, sentence string) Record {
	said, why, _ := cutAny(sentence, " because ", " since ", " so that ", " as it ", " otherwise ")
	said = strings.TrimRight(said, " ,;.!—-")
	return Record{Source: source, Decision: said, Rationale: strings.TrimRight(why, " .!"), Rejected: rejected(said)}
}

// clauses parts a rule from the request that it is tacked on to.
func clauses(sentence string) []string {
	first, _, found := cutAny(sentence, ", and never ", ", but never ", " and never ", " but never ", "; never ", ", and always ", ", but always ", "; always ",
		", and remember", ", and from now on", " and from now on", "; we ", " - we ", " — we ")
	if !found || len(first) < len("use pnpm") || strings.HasSuffix(sentence, "?") {
		return []string{sentence}
	}
	return []string{first, strings.TrimLeft(sentence[len(first):], ",; -—")}
}

// trimOpenings drops "No, actually," and the like, and says what they announce.
func trimOpenings(sentence string) (rest string, announced opening) {
	for {
		word, after, _ := strings.Cut(sentence, " ")
		bare := strings.ToLower(strings.TrimRight(word, ",:;.!—-"))
		setOff := len(bare) < len(word) || startsWith(after, "- ", "— ", "we ", "use ", "that ")
		switch {
		case among(bare, "remember rule convention") && setOff:
			announced, after = aRule, strings.TrimPrefix(after, "that ")
		case among(bare, "no nope wrong important") && setOff, bare == "actually":
			announced = max(announced, aCorrection)
		case after == "" || !among(bare, "please and also but ok okay oh btw note") && bare != "":
			return sentence, announced
		}
		sentence = after
	}
}

// rejected returns what a rule rules out.
func rejected(rule string) []string {
	_, option, found := cutAny(" "+rule, " instead of ", " rather than ", ", not ", " and not ", ", never ", " don't use ", " do not use ", " never use ", " stop using ", " avoid ")
	if !found && containsAny(" "+strings.ToLower(rule), " prefer ", " use ") {
		_, option, found = cutAny(rule, " not ", " over ")
		found = found && len(strings.Fields(rule)) <= 6 // In a longer sentence these words have other work.
	}
	if option, _, _ = cutAny(option, ",", ";", " for ", " in ", " when ", " here", " anymore", " from now", " — "); !found || option == "" {
		return nil
	}
	return strings.Split(strings.TrimSpace(option), " or ")
}
