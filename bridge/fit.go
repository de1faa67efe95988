package bridge

import (
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"

	"beckon/internal/sys/text"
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

// mostParts is how many messages one reply of beckon's may take.
const mostParts = 12

// readAtTheDesk follows as much of a permission as a chat can take.
const readAtTheDesk = "Read it in the agent's terminal before you allow it."

// numbered cuts a card's long text into messages that each say which part they are.
// If it takes too many, the last one gives the advice instead.
func (i Info) numbered(heading, long, card, advice string) (messages []string) {
	const frame = 100
	i.Limit -= frame
	parts, _ := i.split(long, len(long))
	for n, part := range parts[:min(len(parts), mostParts)] {
		messages = append(messages, fmt.Sprintf("%s %d of %d:\n%s\n#%s", heading, n+1, len(parts), part, card))
	}
	if len(parts) > mostParts {
		messages = append(messages, tooLongForChat(card, advice))
	}
	return messages
}

func tooLongForChat(card, advice string) string {
	return "The rest is too long for a chat. " + advice + " #" + card
}
