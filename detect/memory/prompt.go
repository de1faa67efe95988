package memory

import (
	"slices"
	"strings"

	"beckon/detect/internal/lex"
	"beckon/internal/text"
)

const (
	// maxPrompt bounds the work in a hook. Rules stand at the start or the end of a long paste.
	maxPrompt = 16 << 10
	// maxRule is the longest sentence that passes for a rule.
	maxRule = 400
)

// FromPrompt returns the standing rules and the corrections in one of the owner's prompts, and as Passing
// any request to change over. Other tasks, a limit on one task, a question, and pasted text give none.
func FromPrompt(prompt string) []Record {
	var rules, withLimits []Record
	hasTask := false
	prompt = text.ClipMiddle(prompt, maxPrompt)
	for _, sentence := range beforePaste(sentences(prompt)) {
		for _, clause := range clauses(sentence) {
			rule, announced := trimOpenings(clause)
			r := decision(Prompt, rule)
			r.During = prompt
			switch reach(rule, announced) {
			case standing:
				rules = append(rules, r)
				fallthrough
			case limit:
				withLimits = append(withLimits, r)
			case task:
				if hasTask, r.Passing = true, true; asksToSwap(rule) {
					rules = append(rules, r)
				}
			}
		}
	}
	if !hasTask { // There is nothing for a limit to end with.
		rules = withLimits
	}
	return rules[:min(len(rules), maxItems)]
}

func asksToSwap(clause string) bool {
	lower := strings.ToLower(clause) + " "
	_, swaps := readSwap(clause)
	if !swaps {
		_, swaps = readImplement(clause)
	}
	return swaps && len(clause) <= maxRule && !isPassing(lower) && !isLocal(clause) &&
		(!strings.HasSuffix(clause, "?") || lex.Starts(lower, "can you ", "could you ", "would you "))
}

// beforePaste stops at the sentence that brings in somebody else's text.
func beforePaste(all []string) []string {
	const texts = "readme issue ticket report email mail message comment log output docs page article post thread file text says said wrote writes"
	for i, sentence := range all {
		lead, _, colon := strings.Cut(sentence+" ", ": ")
		has := func(list string) bool {
			return slices.ContainsFunc(plainWords(lead), func(word string) bool { return lex.Among(word, list) })
		}
		points, reads := has("this these following below here"), has("summarise summarize translate proofread review explain read")
		ours := has("rule rules remember conventions mind repo project codebase always never") && !reads && !has("from their says")
		opensBlock := strings.HasSuffix(sentence, ":")
		if !ours && (colon && has("says wrote writes") || opensBlock && (points || reads || has(texts)) || points && has(texts) && (colon || reads)) {
			return all[:i]
		}
	}
	return all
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
		if lead, after, found := cutAny(sentence, "that's wrong", "that is wrong", "that's not right", "i told you", "i already told you", "as i said", "i changed my mind",
			"i've changed my mind", "on second thought"); found && lead == "" {
			sentence, announced = strings.TrimPrefix(strings.TrimLeft(strings.TrimPrefix(after, "s"), " ,:;.!—-"), "to "), max(announced, aCorrection)
			if act, forbids := trimAny(sentence, "not to ", "never to "); forbids {
				sentence = "don't " + act
			}
		}
		word, after, _ := strings.Cut(sentence, " ")
		bare := strings.ToLower(strings.TrimRight(word, ",:;.!—-"))
		setOff := len(bare) < len(word) || lex.Starts(after, "- ", "— ", "we ", "use ", "that ")
		switch {
		case lex.Among(bare, "remember rule convention") && setOff:
			announced, after = aRule, strings.TrimPrefix(after, "that ")
		case lex.Among(bare, "no nope wrong important") && setOff, bare == "actually":
			announced = max(announced, aCorrection)
		case after == "" || !lex.Among(bare, "please and also but ok okay oh btw note") && bare != "":
			return sentence, announced
		}
		sentence = after
	}
}

// rejected returns what a rule rules out.
func rejected(rule string) []string {
	_, option, found := cutAny(" "+rule, " instead of ", " rather than ", ", not ", " and not ", ", never ", " don't use ", " do not use ", " never use ", " stop using ", " avoid ")
	if !found && lex.Has(" "+strings.ToLower(rule), " prefer ", " use ") {
		_, option, found = cutAny(rule, " not ", " over ")
		found = found && len(strings.Fields(rule)) <= 6 // In a longer sentence these words have other work.
	}
	if option, _, _ = cutAny(option, ",", ";", " for ", " in ", " when ", " here", " anymore", " from now", " — "); !found || option == "" {
		return nil
	}
	return strings.Split(strings.TrimSpace(option), " or ")
}
