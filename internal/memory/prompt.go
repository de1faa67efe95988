package memory

import (
	"strings"

	"beckon/detect/prose"
	"beckon/internal/sys/text"
)

// maxPrompt bounds the work in a hook. Rules stand at the start or the end of a long paste.
const maxPrompt = 16 << 10

// FromPrompt returns the standing rules and the corrections in one of the owner's prompts, and as Passing
// any request to change over. Other tasks, a limit on one task, a question, and pasted text give none.
func FromPrompt(prompt string) []Record {
	var rules, withLimits []Record
	hasTask := false
	prompt = text.ClipMiddle(prompt, maxPrompt)
	for _, statement := range prose.Statements(prompt) {
		r := decision(Prompt, statement.Text)
		r.During = prompt
		switch statement.Reach {
		case prose.Standing:
			rules = append(rules, r)
			fallthrough
		case prose.Limit:
			withLimits = append(withLimits, r)
		case prose.Request:
			hasTask = true
			if prose.AsksToSwap(statement.Text) {
				r.Passing = true
				rules = append(rules, r)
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
	said, why := prose.CutReason(sentence)
	return Record{Source: source, Decision: said, Rationale: why, Rejected: prose.Rejected(said)}
}
