package memory

import (
	"slices"
	"strings"
	"unicode"

	"beckon/internal/text"
)

const (
	// maxPrompt bounds the work in a hook. Rules stand at the start or the end of a long paste.
	maxPrompt = 16 << 10
	// maxRule is the longest sentence that passes for a rule.
	maxRule = 400
)

// FromPrompt returns the standing rules and the corrections in one of the owner's prompts.
// A task, a question, and pasted logs or code give none.
func FromPrompt(prompt string) (records []Record) {
	for _, sentence := range sentences(text.ClipMiddle(prompt, maxPrompt)) {
		if rule, stands := standingRule(sentence); stands && len(records) < maxItems {
			records = append(records, decision(Prompt, rule))
		}
	}
	return records
}

// FromNote returns the record of what the owner asked to have remembered.
func FromNote(note string) Record { return decision(Note, strings.TrimSpace(note)) }

func decision(source Source, sentence string) Record {
	said, why, _ := cutAny(sentence, " because ", " since ", " so that ", " as it ", " otherwise ")
	said = strings.TrimRight(said, " ,;.!—-")
	return Record{Source: source, Decision: said, Rationale: strings.TrimRight(why, " .!"), Rejected: rejected(said)}
}

// standingRule returns the sentence without its opening, if it holds beyond the task at hand.
func standingRule(sentence string) (rule string, stands bool) {
	rule, marked := trimOpenings(sentence)
	lower := strings.ToLower(rule) + " "
	switch {
	case len(rule) > maxRule, strings.HasSuffix(rule, "?"), len(strings.Fields(rule)) < 2,
		containsAny(lower, " for now", " this time", " yet ", " yet.", " right now", " this task", " just now", " today"),
		startsWith(lower, "never mind", "don't worry", "don't know", "don't forget", "do not forget", "don't think", "don't bother", "don't stop"):
		return "", false
	case startsWith(lower, "never ", "always ", "we never ", "we always ", "you must never ", "you must always ", "you should never ", "you should always ",
		"don't ", "do not ", "stop using ", "avoid ", "prefer ", "we use ", "we don't use ", "we keep ", "we decided ", "we prefer "),
		containsAny(lower, "from now on", "going forward"):
		return rule, true
	}
	return rule, startsWith(lower, "use ", "keep ", "store ") && (marked || len(rejected(rule)) > 0) || marked && startsWith(lower, "we ")
}

// trimOpenings drops "No, actually," and the like. Marked means that one of them announces a correction or a rule.
func trimOpenings(sentence string) (rest string, marked bool) {
	for {
		word, after, _ := strings.Cut(sentence, " ")
		bare := strings.ToLower(strings.TrimRight(word, ",:;.!—-"))
		switch {
		case among(bare, "no nope wrong remember rule") && len(bare) < len(word), bare == "actually":
			marked = true
		case after == "" || !among(bare, "please and also but ok okay oh btw note important") && bare != "":
			return sentence, marked
		}
		sentence = after
	}
}

// rejected returns what a rule rules out.
func rejected(rule string) []string {
	_, option, found := cutAny(" "+rule, " instead of ", " rather than ", ", not ", " and not ", ", never ", " don't use ", " do not use ", " never use ", " stop using ", " avoid ")
	if !found && strings.Contains(strings.ToLower(rule), "prefer ") {
		_, option, found = cutAny(rule, " over ")
	}
	if option, _, _ = cutAny(option, ",", ";", " for ", " in ", " when ", " here", " anymore", " from now", " — "); !found || option == "" {
		return nil
	}
	return strings.Split(strings.TrimSpace(option), " or ")
}

func forbids(lower string) bool {
	return containsAny(lower, " never ", " don't ", " do not ", " avoid ", " stop ")
}

// sentences returns those of the prose in a text, and leaves out code, quotations and logs.
func sentences(prose string) (found []string) {
	fenced := false
	for line := range strings.Lines(strings.ReplaceAll(prose, "’", "'")) {
		trimmed := strings.TrimSpace(strings.TrimPrefix(line, "\ufeff"))
		if startsWith(trimmed, "```", "~~~") {
			fenced = !fenced
			continue
		}
		if fenced || startsWith(line, "    ", "\t") || startsWith(trimmed, ">", "//", "#", "/*", "<", "+", "$") {
			continue
		}
		for rest := strings.ReplaceAll(trimBullet(trimmed), "**", ""); rest != ""; {
			_, after, _ := cutAny(rest, ". ", "! ", "? ")
			found, rest = append(found, strings.TrimSpace(rest[:len(rest)-len(after)])), after
		}
	}
	return found
}

func trimBullet(line string) string {
	if mark, rest, _ := strings.Cut(line, " "); among(strings.TrimLeftFunc(mark, unicode.IsDigit), "- * • . )") {
		return strings.TrimSpace(rest)
	}
	return line
}

// cutAny cuts at the earliest of the separators, which are ASCII in lower case and match any case.
func cutAny(s string, separators ...string) (before, after string, found bool) {
	for i := range len(s) {
		for _, sep := range separators {
			if len(s)-i >= len(sep) && s[i]|0x20 == sep[0]|0x20 && strings.EqualFold(s[i:i+len(sep)], sep) {
				return s[:i], s[i+len(sep):], true
			}
		}
	}
	return s, "", false
}

func startsWith(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(p string) bool { return strings.Contains(s, p) })
}
