package bridge

import (
	"fmt"
	"slices"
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

// formats reports whether the chat shows styles.
func (i Info) formats() bool { return i.Fits != nil }

// takes reports whether words fit in a message, both with their styles and in the plain form.
func (i Info) takes(words Rich) bool {
	switch {
	case len(words.Text) > i.mostBytes():
		return false
	case !i.formats():
		return i.fits(words.plain())
	}
	return i.Fits(Message{Text: words.Text, Styles: words.Styles}) && i.Fits(Message{Text: words.plain()})
}

// fewParts is how many messages are easier on the owner than a file. Where each makes a sound, that is two.
func (i Info) fewParts() int {
	if i.Silence {
		return 6
	}
	return 2
}

// partEnd returns where the part that begins at start should end. It leaves room for a heading and a label.
func (i Info) partEnd(body Rich, start int, heading string) int {
	longestLabel := own(partLabel(999, 999, strings.Repeat("x", 16)))
	fits := func(end int) bool {
		return i.takes(stack(own(heading), body.slice(start, body.align(end)), longestLabel))
	}
	if fits(len(body.Text)) {
		return len(body.Text)
	}
	most := min(len(body.Text)-start, i.mostBytes())
	length := max(sort.Search(most, func(n int) bool { return !fits(start + n + 1) }), utf8.UTFMax)
	return body.bestCut(start+length/2, start+length)
}

// cut returns the ends of a body's first parts, at most so many.
func (i Info) cut(body Rich, most int) (ends []int, isAll bool) {
	start := 0
	for start < len(body.Text) && len(ends) < most {
		start = i.partEnd(body, start, "")
		ends = append(ends, start)
	}
	return ends, start == len(body.Text)
}

// partLabel is a part's last line. The card's id lets a reply to it find its session.
func partLabel(n, of int, card string) string {
	return strings.TrimSuffix(fmt.Sprintf("Part %d of %d #%s", n, of, card), " #")
}

// align moves an offset back to the start of a character.
func (r Rich) align(at int) int {
	at = min(at, len(r.Text))
	for at > 0 && at < len(r.Text) && !utf8.RuneStart(r.Text[at]) {
		at--
	}
	return at
}

// bestCut returns the last of the best places between two offsets: between paragraphs, lines, or words.
func (r Rich) bestCut(from, to int) int {
	to = r.align(to)
	from = min(from, to)
	for _, gap := range []string{"\n\n", "\n"} {
		for end := to; strings.Contains(r.Text[from:end], gap); {
			end = from + strings.LastIndex(r.Text[from:end], gap)
			if !r.belongsTogether(end) {
				return end + len(gap)
			}
		}
	}
	for _, gap := range []string{"\n", " "} {
		if at := strings.LastIndex(r.Text[from:to], gap); at >= 0 {
			return from + at + len(gap)
		}
	}
	return to
}

// belongsTogether reports whether a line break is in a Block, or follows a heading.
func (r Rich) belongsTogether(lineEnd int) bool {
	return slices.ContainsFunc(r.Styles, func(s Style) bool {
		isHeading := s.Kind == Bold && s.End == lineEnd && (s.Start == 0 || r.Text[s.Start-1] == '\n')
		return isHeading || s.Kind == Block && s.Start <= lineEnd && lineEnd < s.End
	})
}
