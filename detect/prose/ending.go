package prose

import (
	"slices"
	"strings"
)

// EndsOnQuestion looks at the last paragraph, and at the one before it if the last is a list of choices.
func EndsOnQuestion(words string) bool {
	for _, line := range slices.Backward(strings.Split(words, "\n")) {
		line = strings.TrimSpace(line)
		plain := strings.TrimRight(line, "*_)\"”")
		switch marker, _, _ := strings.Cut(line, " "); {
		case strings.HasSuffix(plain, "?") || strings.HasSuffix(plain, "？") || strings.Contains(plain, "? "):
			return true
		case line != "" && strings.Trim(marker, "-*•0123456789.)") != "":
			return false
		}
	}
	return false
}
