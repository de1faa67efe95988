package scope

import (
	"strings"

	"beckon/internal/text"
)

// NamesTask reports whether a prompt says by itself what is to be done. A go-ahead does not, and nor does "fix it".
func NamesTask(prompt string) bool {
	const short = 5
	words := tokensOf(strings.ToLower(text.Clip(prompt, maxTextLen)))
	if len(words) == 0 || len(follow(nil, "A proposal.", prompt, true)) > 1 {
		return false
	}
	if hasAny(words, references) {
		content := len(contentOf(words))
		return content > 2 || content == 2 && len(words) > short
	}
	return len(words) > 1
}
