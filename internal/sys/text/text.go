// Package text makes untrusted text safe to show and cuts it to size.
package text

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Clean drops what could act on a terminal or reorder a line: escape sequences,
// control characters and direction overrides. Newlines and tabs stay.
func Clean(s string) string {
	var out strings.Builder
	out.Grow(len(s))
	inEscape := false
	for i, r := range s {
		switch {
		case strings.HasPrefix(s[i:], "\x1b["):
			inEscape = true
		case inEscape:
			inEscape = r == '[' || r >= '0' && r <= '?'
		case r == '\n' || r == '\t':
			out.WriteRune(r)
		case r == '\u2028' || r == '\u2029':
			out.WriteByte('\n')
		case !unicode.IsControl(r) && !unicode.Is(unicode.Bidi_Control, r):
			out.WriteRune(r)
		}
	}
	return out.String()
}

// Reveal is Clean for text that must be read exactly: it spells out, as in Go, what Clean drops or the eye would miss.
func Reveal(s string) string {
	var out strings.Builder
	for _, r := range s {
		if r == '\n' || r == '\t' || unicode.IsGraphic(r) {
			out.WriteRune(r)
		} else {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return out.String()
}

// Line returns s on one line, with single spaces.
func Line(s string) string {
	return strings.Join(strings.Fields(s), " ")
}

// Len counts UTF-16 units, the strictest unit that any platform or client limits text by.
func Len(s string) int {
	n := 0
	for _, r := range s {
		n += utf16.RuneLen(r)
	}
	return n
}

// Clip cuts s to at most limit units of Len, ending with an ellipsis if anything was cut.
func Clip(s string, limit int) string {
	n, cut := 0, 0
	for i, r := range s {
		if n < limit {
			cut = i
		}
		n += utf16.RuneLen(r)
		if n > limit {
			return strings.TrimRight(s[:cut], " \n") + "…"
		}
	}
	return s
}

// ClipMiddle is Clip for text whose end matters as much as its start.
func ClipMiddle(s string, limit int) string {
	if Len(s) <= limit {
		return s
	}
	start, room := len(s), limit/2
	for {
		r, size := utf8.DecodeLastRuneInString(s[:start])
		room -= utf16.RuneLen(r)
		if room < 0 {
			return Clip(s, limit-limit/2) + s[start:]
		}
		start -= size
	}
}

// Count returns "1 file" or "2 files".
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
