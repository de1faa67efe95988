package scope

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"beckon/detect/prose"
	"beckon/internal/sys/text"
)

// maxTextLen is how much of one text a request keeps.
const maxTextLen = 16_000

// These lines stand where a text was shortened, so that a later check knows what it cannot know.
const (
	wordsLeftOut = "[…]"
	// RequestsLeftOut stands for a part that was not read, or that asked for more than there is room for.
	RequestsLeftOut = "[……]"
)

func extentAfterCutting(s string) prose.Extent {
	switch {
	case strings.Contains(s, "\n"+RequestsLeftOut+"\n"):
		return prose.Elsewhere
	case strings.Contains(s, "\n"+wordsLeftOut+"\n"):
		return prose.Loose
	}
	return prose.Stated
}

// shorten keeps the two ends of a long text, where people put their own words, and the orders between them.
func shorten(s string) string {
	const endLen, middleLen = 5000, 5500 // Bytes.
	if text.Len(s) <= maxTextLen {
		return s
	}
	start, end := breakNear(s, endLen), breakNear(s, len(s)-endLen)
	lines := withoutRepeats(s[start:end])
	mark := ""
	if strings.Contains(s[start:end], RequestsLeftOut) {
		mark = RequestsLeftOut
	} else if len(strings.Join(lines, "\n")) > middleLen {
		mark = wordsLeftOut
	}
	if mark != "" {
		lines = slices.DeleteFunc(lines, func(line string) bool { return !directs(line) })
	}
	middle := strings.Join(lines, "\n")
	if len(middle) > middleLen {
		middle, mark = "", RequestsLeftOut
	}
	return s[:start] + "\n" + middle + "\n" + mark + "\n" + s[end:]
}

// breakNear returns a place at or just before i where a line begins, or failing that a word or a character.
func breakNear(s string, i int) int {
	const near = 400
	for _, gap := range []byte{'\n', ' '} {
		if k := strings.LastIndexByte(s[i-near:i], gap); k >= 0 {
			return i - near + k + 1
		}
	}
	for range utf8.UTFMax - 1 {
		if !utf8.RuneStart(s[i]) {
			i--
		}
	}
	return i
}

// withoutRepeats drops each line that differs from an earlier one only in its numbers, as most of a log's do.
func withoutRepeats(s string) (lines []string) {
	seen := map[string]bool{}
	for line := range strings.SplitSeq(s, "\n") {
		words := slices.DeleteFunc(strings.Fields(line), func(w string) bool {
			return strings.ContainsFunc(w, unicode.IsDigit)
		})
		shape := strings.Join(words, " ")
		if !seen[shape] || isFence(line) {
			seen[shape], lines = true, append(lines, line)
		}
	}
	return lines
}

func isFence(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "```") }

// directs reports whether a line asks for or forbids a change. A fence counts, as it decides what is only quoted.
func directs(line string) bool {
	return isFence(line) || slices.ContainsFunc(prose.Clauses(line), func(c prose.Clause) bool {
		return c.Discarded != nil || slices.ContainsFunc(c.Directives, func(d prose.Directive) bool {
			return d.Act.Changes()
		})
	})
}
