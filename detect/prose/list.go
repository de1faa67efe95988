// Package prose is the one place where beckon reads English: sentences and words, yes and no, requests and
// prohibitions, rules, choices, claims and admissions.
//
// What it does not understand grants nothing, denies nothing and accuses nobody. The words that it knows are the
// tables in the vocabulary files. Those are constants, so a hook pays nothing to set them up. To teach it a
// wording, add a sentence to the table in wordings_test.go, and then the word to its table.
package prose

import (
	"iter"
	"slices"
	"strings"
)

// A List is a table of whole words and phrases in lower case, with commas between them.
// A contraction is spelled out: "do not" stands for "don't" too.
type List string

func (l List) items() iter.Seq[string] { return strings.SplitSeq(string(l), ",") }

// Has reports whether the word is an item of the list.
func (l List) Has(word string) bool {
	for from := 0; word != ""; {
		i := strings.Index(string(l[from:]), word)
		if i < 0 {
			break
		}
		start, end := from+i, from+i+len(word)
		opens := start == 0 || l[start-1] == ','
		closes := end == len(l) || l[end] == ','
		if opens && closes {
			return !strings.Contains(word, ",")
		}
		from = start + 1
	}
	return false
}

// HasAny reports whether any of the words is an item of the list.
func (l List) HasAny(words []string) bool { return slices.ContainsFunc(words, l.Has) }

// HasAnyForm is [List.HasAny] for any form of the items, such as "removing" for "remove".
func (l List) HasAnyForm(words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		stem := RoughStem(word)
		if stem == "" || !strings.Contains(string(l), stem) { // Each form of an item starts with its stem.
			return false
		}
		for item := range l.items() {
			if RoughStem(item) == stem {
				return true
			}
		}
		return false
	})
}

// opening returns how many words the longest item has that the words start with, or 0.
func (l List) opening(words []string) (longest int) {
	if len(words) == 0 {
		return 0
	}
	for from := 0; from < len(l); {
		i := strings.Index(string(l[from:]), words[0])
		if i < 0 {
			break
		}
		start := from + i
		if start == 0 || l[start-1] == ',' {
			longest = max(longest, wordsOfItem(string(l[start:]), words))
		}
		from = start + 1
	}
	return longest
}

// wordsOfItem returns how many words the first of the items has, if the words start with it, or else 0.
func wordsOfItem(items string, words []string) int {
	for n, word := range words {
		rest, found := strings.CutPrefix(items, word)
		switch {
		case !found:
			return 0
		case rest == "" || rest[0] == ',':
			return n + 1
		case rest[0] != ' ':
			return 0
		}
		items = rest[1:]
	}
	return 0
}

// find returns where the first item is in the words and where it ends, or -1 twice.
func (l List) find(words []string) (start, end int) {
	for i := range words {
		if n := l.opening(words[i:]); n > 0 {
			return i, i + n
		}
	}
	return -1, -1
}

// within reports whether any item is in the words.
func (l List) within(words []string) bool {
	start, _ := l.find(words)
	return start >= 0
}

// skip returns how many words at the start are made of items.
func (l List) skip(words []string) (n int) {
	for {
		more := l.opening(words[n:])
		if more == 0 {
			return n
		}
		n += more
	}
}

// Marks is a table of pieces of text, with bars between them. Unlike in a [List], spaces and punctuation count.
type Marks string

func (m Marks) items() iter.Seq[string] { return strings.SplitSeq(string(m), "|") }

// In reports whether any of the marks is in s, in the same letter case.
func (m Marks) In(s string) bool {
	for mark := range m.items() {
		if strings.Contains(s, mark) {
			return true
		}
	}
	return false
}

// Opens reports whether s starts with any of the marks, in the same letter case.
func (m Marks) Opens(s string) bool {
	_, found := m.trim(s)
	return found
}

// trim drops the first of the marks that s starts with.
func (m Marks) trim(s string) (rest string, found bool) {
	for mark := range m.items() {
		if rest, found := strings.CutPrefix(s, mark); found {
			return rest, true
		}
	}
	return s, false
}

// Cut cuts s at the earliest of the marks, which are in lower case and match any case.
func (m Marks) Cut(s string) (before, after string, found bool) {
	lower := lowerASCII(s)
	start, end := len(s), len(s)
	for mark := range m.items() {
		if i := strings.Index(lower[:min(len(s), start+len(mark))], mark); i >= 0 && i < start {
			start, end, found = i, i+len(mark), true
		}
	}
	return s[:start], s[end:], found
}

// Before returns s up to the earliest of the marks.
func (m Marks) Before(s string) string {
	before, _, _ := m.Cut(s)
	return before
}

// lowerASCII keeps every byte in its place, which strings.ToLower does not.
func lowerASCII(s string) string {
	lower := []byte(s)
	for i, c := range lower {
		if isUpper(c) {
			lower[i] = c | 0x20
		}
	}
	return string(lower)
}

// last returns the last n items, or all if there are fewer.
func last[T any](items []T, n int) []T { return items[max(0, len(items)-n):] }

// first returns the first n items, or all if there are fewer.
func first[T any](items []T, n int) []T { return items[:min(len(items), n)] }
