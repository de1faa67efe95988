package jsonedit

import (
	"bytes"
	"slices"

	"github.com/tailscale/hujson"
)

// Uncommented returns JSON with spaces in place of its comments, so that every offset and line stays.
func Uncommented(source []byte) []byte {
	plain, inString := slices.Clone(source), false
	for i := 0; i < len(plain); i++ {
		switch rest := plain[i:]; {
		case rest[0] == '"':
			inString = !inString
		case inString && rest[0] == '\\':
			i++
		case inString:
		case bytes.HasPrefix(rest, []byte("//")):
			comment, _, _ := bytes.Cut(rest, []byte("\n"))
			blank(comment)
		case bytes.HasPrefix(rest, []byte("/*")):
			inside, _, closed := bytes.Cut(rest[2:], []byte("*/"))
			if !closed {
				return plain // Which is then not JSON.
			}
			blank(rest[:len(inside)+len("/**/")])
		}
	}
	return plain
}

func blank(comment []byte) {
	for i, b := range comment {
		if b != '\n' {
			comment[i] = ' '
		}
	}
}

// takeComments takes the comments out of some space, and returns them followed by other space.
// So a comment after a container's last item stays with that item when another is added.
func takeComments(from *hujson.Extra, then hujson.Extra) hujson.Extra {
	comments := hujson.Extra(bytes.TrimRight(*from, " \t\r\n"))
	*from = (*from)[len(comments):]
	return joinComments(comments, then)
}

// joinComments keeps a comment that runs to the end of its line from swallowing what follows.
func joinComments(comments, space hujson.Extra) hujson.Extra {
	joined := slices.Concat(comments, space)
	if len(comments) == 0 || bytes.HasSuffix(Uncommented(append(slices.Clip(joined), '0')), []byte("0")) {
		return joined
	}
	return slices.Concat(comments, hujson.Extra("\n"), space)
}
