package redact

import "strings"

// A class is a set of ASCII characters.
type class uint8

const (
	lower class = 1 << iota
	upper
	digit
	dash // - and _
	dot
	sign // + and /
	blank

	letter = lower | upper
	alnum  = letter | digit
	dashed = alnum | dash
	dotted = dashed | dot
	base64 = alnum | sign
)

// classes is laid out by the compiler, so it costs a hook's start nothing.
var classes = [256]class{
	'\t': blank, ' ': blank, '+': sign, '/': sign, '-': dash, '_': dash, '.': dot,
	'0': digit, digit, digit, digit, digit, digit, digit, digit, digit, digit,
	'A': upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper,
	'N': upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper, upper,
	'a': lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower,
	'n': lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower, lower,
}

func classOf(c byte) class { return classes[c] }

// at reports whether the text has a character of the class at i, which may be out of range.
func (c class) at(text string, i int) bool { return i >= 0 && i < len(text) && classOf(text[i])&c != 0 }

// skip returns the end of the run of the class that starts at i.
func (c class) skip(text string, i int) int {
	for i < len(text) && classOf(text[i])&c != 0 {
		i++
	}
	return i
}

// next returns the first run of the class from i on. It is empty if there is none.
func (c class) next(text string, i int) (start, end int) {
	for i < len(text) && classOf(text[i])&c == 0 {
		i++
	}
	return i, c.skip(text, i)
}

func (c class) all(text string) bool { return c.skip(text, 0) == len(text) }

func classesIn(text string) (all class) {
	for i := range len(text) {
		all |= classOf(text[i])
	}
	return all
}

func (c class) some(text string) bool {
	start, end := c.next(text, 0)
	return start < end
}

// looksRandom tells mixed-case noise from names and paths, in which most small letters follow another.
func looksRandom(text string) bool {
	small, capitals, pairs := 0, 0, 0
	for i := range len(text) {
		switch classOf(text[i]) {
		case upper:
			capitals++
		case lower:
			small++
			if lower.at(text, i-1) {
				pairs++
			}
		}
	}
	return 6*min(small, capitals) >= len(text) && 8*pairs < 3*len(text)
}

// until returns the index of the first of the characters from i on, or the end of the text.
func until(text string, i int, chars string) int {
	if n := strings.IndexAny(text[i:], chars); n >= 0 {
		return i + n
	}
	return len(text)
}

func hasPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}

// isOneOf ignores letter case.
func isOneOf(word string, words ...string) bool {
	for _, other := range words {
		if len(word) == len(other) && strings.EqualFold(word, other) {
			return true
		}
	}
	return false
}

// isListed reports whether the word is in a list with spaces between its entries.
func isListed(word, list string) bool {
	for entry := range strings.SplitSeq(list, " ") {
		if entry == word {
			return word != ""
		}
	}
	return false
}

// back returns the start of the run of the class that ends at i.
func (c class) back(text string, i int) int {
	for c.at(text, i-1) {
		i--
	}
	return i
}

// hasPart reports whether a part of the name, as in snake_case, camelCase or a path, is in the list.
func hasPart(name, list string) bool {
	for start, end := letter.next(name, 0); start < end; start, end = letter.next(name, end) {
		capitals := upper.skip(name, start)
		end = lower.skip(name, capitals)
		if capitals-start > 1 && end > capitals { // As in APIKey.
			end = capitals - 1
		}
		for entry := range strings.SplitSeq(list, " ") {
			if isOneOf(name[start:end], entry) {
				return true
			}
		}
	}
	return false
}

// lastLine returns what follows the text's last line break.
func lastLine(text string) string { return text[strings.LastIndexByte(text, '\n')+1:] }

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return strings.TrimSuffix(line, "\r")
}
