package jsonedit

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

	"github.com/tailscale/hujson"
)

var stringOrComment = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)"(?:[^"\\]|\\.)*"|//[^\n]*|/\*.*?\*/`)
})

// Uncommented returns JSON with spaces in place of its comments, so that every offset and line stays.
func Uncommented(source []byte) []byte {
	return stringOrComment().ReplaceAllFunc(source, func(match []byte) []byte {
		if match[0] == '"' {
			return match
		}
		blank := bytes.Repeat([]byte(" "), len(match))
		for i, b := range match {
			if b == '\n' {
				blank[i] = b
			}
		}
		return blank
	})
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
	if joined := slices.Concat(comments, space); len(comments) == 0 || bytes.HasSuffix(Uncommented(append(slices.Clip(joined), '0')), []byte("0")) {
		return joined
	}
	return slices.Concat(comments, hujson.Extra("\n"), space)
}
