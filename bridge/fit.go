package bridge

import (
	"sort"
	"strings"
	"unicode/utf8"

	"beckon/internal/text"
)

// mostBytes is a length past which no text fits, however the chat counts.
func (i Info) mostBytes() int { return utf8.UTFMax * i.Limit }

func (i Info) fits(s string) bool {
	size := text.Len
	if i.Size != nil {
		size = i.Size
	}
	return len(s) <= i.mostBytes() && size(s) <= i.Limit
}

// head returns as much of the start of s as fits, up to a line's end where it can.
func (i Info) head(s string) string {
	if i.fits(s) {
		return s
	}
	var starts []int
	for start := range s[:min(len(s), i.mostBytes())] {
		starts = append(starts, start)
	}
	part := s[:starts[sort.Search(len(starts)-1, func(n int) bool { return !i.fits(s[:starts[n+1]]) })]]
	if end := strings.LastIndexByte(part, '\n'); end > len(part)/2 {
		return part[:end+1]
	}
	return part
}

// split cuts text into at most so many messages, and returns what was left over.
func (i Info) split(s string, most int) (parts []string, rest string) {
	for s != "" && len(parts) < most {
		part := i.head(s)
		parts, s = append(parts, part), s[len(part):]
	}
	return parts, s
}
