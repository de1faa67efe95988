package scope

import (
	"strings"

	"beckon/internal/text"
)

// NamesTask reports whether a prompt says by itself what is to be done. A go-ahead does not, and nor does "fix it".
func NamesTask(prompt string) bool {
	words := tokensOf(strings.ToLower(text.Clip(prompt, maxTextLen)))
	if len(words) == 0 || len(follow(nil, "A proposal.", prompt, true)) > 1 {
		return false
	}
	if hasAny(words, references) {
		return len(contentOf(words)) > 2
	}
	return len(words) > 1
}
