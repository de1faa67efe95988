package claude

import (
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

const escapedNote = "\n(beckon put a backslash before each @ that would have attached something. The user typed none.)"

// withoutAttachments keeps the client from reading what follows an @ into a prompt, which it does with no permission
// check. The model can still read such a file, under the user's rules. Any other @ stays as it was typed.
func withoutAttachments(prompt, dir string) string {
	var safe strings.Builder
	isEscaped, previous := false, ' '
	for i, r := range prompt {
		startsWord := previous > unicode.MaxASCII || !isWordPart(previous)
		if r == '@' && startsWord && mayAttach(prompt[i+1:], dir) {
			safe.WriteByte('\\')
			isEscaped = true
		}
		safe.WriteRune(r)
		previous = r
	}
	if isEscaped {
		safe.WriteString(escapedNote)
	}
	return safe.String()
}

// mayAttach reports whether the words after an @ could name a file, a subagent or a server's resource.
func mayAttach(after, dir string) bool {
	word := after
	if end := strings.IndexFunc(after, unicode.IsSpace); end >= 0 {
		word = after[:end]
	}
	if word == "" {
		return false
	}
	if strings.ContainsAny(word[:1], `"/\~.`) || strings.HasPrefix(word, "agent-") ||
		strings.Contains(word, "..") || strings.Contains(strings.TrimRight(word, ":"), ":") {
		return true
	}
	for end, r := range word + " " { // The client drops line numbers and punctuation from the end of a name.
		if end == 0 || isWordPart(r) && r <= unicode.MaxASCII {
			continue
		}
		if _, err := os.Lstat(filepath.Join(dir, word[:end])); err == nil {
			return true
		}
	}
	return false
}

func isWordPart(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
