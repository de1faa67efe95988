// Package lex looks words up in the detectors' lists. The lists are constants, so a hook pays nothing to set them up.
package lex

import (
	"slices"
	"strings"
)

// Among reports whether the word is one of those in a list with spaces.
func Among(word, list string) bool {
	for from := 0; word != ""; {
		i := strings.Index(list[from:], word)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(word)
		if (start == 0 || list[start-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return !strings.Contains(word, " ")
		}
		from = start + 1
	}
	return false
}

// Has reports whether any of the parts is in s.
func Has(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}

// Starts reports whether s starts with any of the prefixes.
func Starts(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// Ends reports whether s ends with any of the suffixes.
func Ends(s string, suffixes ...string) bool {
	return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(s, suffix) })
}
