package cards

import "strings"

const selectedMark = "\n\n(In reply to this part of an earlier message: “"

// WithSelected puts after the owner's words the part of an earlier message that they reply to.
func WithSelected(words, selected string) string {
	if selected == "" {
		return words
	}
	return words + selectedMark + selected + "”)"
}

// OwnWords undoes WithSelected. What the owner only points at is the agent's, and grants or decides nothing.
func OwnWords(mail string) string {
	words, _, _ := strings.Cut(mail, selectedMark)
	return words
}
