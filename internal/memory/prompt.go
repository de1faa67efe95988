package memory

import (
	"strings"

	"beckon/detect/prose"
	"beckon/internal/sys/text"
)

// maxPrompt bounds the work in a hook. Rules stand at the start or the end of a long paste.
const maxPrompt = 16 << 10

// FromPrompt returns the rules and the corrections in one of the owner's prompts, as Unenforced those that may be
// for the moment, and as AmendsOnly any request to change over. Other tasks, questions and pasted text give none.
func FromPrompt(prompt string) (records []Record) {
	prompt = text.ClipMiddle(prompt, maxPrompt)
	for _, rule := range prose.Rules(prompt) {
		r := decision(Prompt, rule.Text)
		r.During, r.AmendsOnly, r.Unenforced = prompt, rule.Swap, !rule.Sure
		records = append(records, r)
	}
	return records[:min(len(records), maxItems)]
}

// FromNote returns the record of what the owner asked to have remembered.
func FromNote(note string) Record { return decision(Note, strings.TrimSpace(note)) }

func decision(source Source, sentence string) Record {
	said, why := prose.CutReason(sentence)
	return Record{Source: source, Decision: said, Rationale: why, Rejected: prose.Rejected(said)}
}
