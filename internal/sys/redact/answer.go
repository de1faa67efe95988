package redact

import (
	"slices"
	"strings"
)

// MaskAnswer masks what only its question gives away, as the reply to "What is the password?".
func MaskAnswer(question, answer string) string {
	const shortest = 6
	asksFor := func(names string) bool {
		return slices.ContainsFunc(strings.Fields(question), func(word string) bool {
			return hasPart(strings.Trim(word, `?.,:"'()`), names)
		})
	}
	words := strings.Fields(answer)
	switch {
	case len(words) == 1 && len(answer) >= shortest && asksFor("password passphrase passcode pin"):
		return Masked
	case !asksFor("password passphrase secret token key credentials login"):
		return answer
	}
	return MaskKnown(answer, slices.DeleteFunc(words, func(word string) bool { return !looksLikePassword(word) })...)
}
