package prose

import "strings"

// This file knows the parts of a file of instructions that do not mean what they say by themselves.

// withoutStruck leaves out what is struck through.
func withoutStruck(text string) string {
	text = strings.NewReplacer("<del>", "~~", "</del>", "~~", "<s>", "~~", "</s>", "~~").Replace(text)
	parts := strings.Split(text, "~~")
	for i := 1; i < len(parts)-1; i += 2 {
		parts[i] = ""
	}
	return strings.TrimSpace(strings.Join(parts, ""))
}

// warnsOf reports whether a sentence of the passage may be an example of what not to do, by its mark, its label,
// its lead-in or its heading. One that says "always" or "never" itself means that wherever it stands.
func (p passage) warnsOf(sentence string) bool {
	_, words := codeSpans(sentence)
	said := PhraseOf(words)
	if said.Has("always,✅") || said.starts(forbidding) || Marks(", not |, never ").In(words) {
		return false
	}
	label, _, isLabelled := strings.Cut(withoutEmphasis(p.text), ":")
	if crosses.In(p.text) || isLabelled && isShort(label) && isWarning(label) {
		return true
	}
	leadIn := strings.Join(last(passage{text: p.leadIn}.sentences(), 1), "")
	if strings.HasSuffix(leadIn, ":") || leadIn != "" && isShort(leadIn) {
		if isWarning(leadIn) || PhraseOf(leadIn).Has("do,always,instead,✅") {
			return isWarning(leadIn)
		}
	}
	return isWarning(p.heading)
}

func isShort(text string) bool { return len(strings.Fields(text)) <= 3 }

// isWarning reads a heading or a lead-in. "Never commit without:" brings in duties.
func isWarning(title string) bool {
	isNegative := crosses.In(title) || PhraseOf(title).Has(warningTitles)
	return isNegative && len(requiredBefore(title)) == 0
}
