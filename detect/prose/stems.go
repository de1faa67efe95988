package prose

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"
)

// Words returns the stems of the text's words, in order, with identifiers split and stop words dropped.
// Memory's index is made of them, so a change to what it returns needs a migration.
func Words(text string) (words []string) {
	stems := Stemmer{}
	for token := range Tokens(text) {
		for part := range Parts(token) {
			if stem := stems.Stem(part); stem != "" {
				words = append(words, stem)
			}
		}
	}
	return words
}

// A Stemmer remembers its results, since stemming costs more than all the rest of indexing.
type Stemmer map[string]string

// Stem returns "" for a stop word.
func (s Stemmer) Stem(word string) string {
	stem, known := s[word]
	if known {
		return stem
	}
	switch lower := strings.ToLower(word); {
	case len(lower) == 1 && lower[0] > '9', english.IsStopWord(lower), contractionParts.Has(lower):
	case lower[0] <= '9' || lower[0] >= utf8.RuneSelf:
		stem = lower
	default:
		stem = english.Stem(lower, true)
	}
	s[word] = stem
	return stem
}

// NormalWords is [Words] for comparing what people wrote, in which sqlite is SQLite.
func NormalWords(text string) []string { return Words(SpelledAlike(text)) }

// SpelledAlike returns the text's tokens, with each well-known name in its own letter case.
func SpelledAlike(text string) string {
	var out strings.Builder
	for token := range Tokens(text) {
		out.WriteString(cmp.Or(usualSpelling()[strings.ToLower(token)], token))
		out.WriteByte(' ')
	}
	return out.String()
}

var usualSpelling = sync.OnceValue(func() map[string]string {
	byLower := map[string]string{}
	for name := range strings.FieldsSeq(mixedCaseNames) {
		byLower[strings.ToLower(name)] = name
	}
	return byLower
})

// RoughStem cuts off common endings, and the tail of a long word: "configure" and "configuration" both keep
// "config". It is far cruder than [Words], and fast enough for a megabyte of code between two edits.
// Scope's weights are fitted to it, and its stored indexes are made with it.
func RoughStem(word string) string {
	const shortest, longest = 3, 6
	if len(word) <= shortest || word[0] >= utf8.RuneSelf || word[0] >= '0' && word[0] <= '9' {
		return word
	}
	cut := func(ending string) bool {
		n := len(word) - len(ending)
		if n < shortest {
			return false
		}
		for i := range len(ending) {
			if word[n+i]|0x20 != ending[i] {
				return false
			}
		}
		word = word[:n]
		return true
	}
	if word[len(word)-2]|0x20 != 's' {
		cut("s")
	}
	inflected := cut("ing") || cut("ed")
	if inflected || cut("er") || cut("ion") || cut("ly") {
		final := word[len(word)-1]
		doubled := len(word) > shortest && final == word[len(word)-2]
		if doubled && final != 's' && final != 'l' {
			word = word[:len(word)-1]
		}
	}
	cut("e")
	if !cut("y") {
		cut("i")
	}
	return word[:min(len(word), longest)]
}

// A Set holds words.
type Set map[string]bool

// SetOf returns the words as a set.
func SetOf(words []string) Set {
	s := make(Set, len(words))
	for _, word := range words {
		s[word] = true
	}
	return s
}

// Shared counts the words that both have.
func (s Set) Shared(other Set) (n int) {
	for word := range s {
		if other[word] {
			n++
		}
	}
	return n
}

// Within reports whether s has words, and other has them all.
func (s Set) Within(other Set) bool { return len(s) > 0 && s.Shared(other) == len(s) }

// Likeness is 1 for equal sets, and 0 for those that share nothing.
func (s Set) Likeness(other Set) float64 {
	both := s.Shared(other)
	return float64(both) / float64(max(len(s)+len(other)-both, 1))
}

// stemsByList holds the stems of each list that has been asked for.
var stemsByList sync.Map

func (l List) stems() Set {
	stems, known := stemsByList.Load(l)
	if !known {
		stems, _ = stemsByList.LoadOrStore(l, SetOf(Words(string(l))))
	}
	return stems.(Set)
}

// stemsExcept returns each of the text's stems once, less those of the list.
func stemsExcept(text string, dropped List) (stems []string) {
	skipped := dropped.stems()
	for _, stem := range Words(text) {
		if !skipped[stem] && !slices.Contains(stems, stem) {
			stems = append(stems, stem)
		}
	}
	return stems
}

// Keywords returns the stems that could tell one task from another.
func Keywords(text string) []string { return stemsExcept(text, commonWords) }

// StopWords returns the words that name no part of a repository.
func StopWords() []string { return slices.Collect(stopWords.items()) }

// IsFunctionWord reports whether a word, such as "the" or "from", has only grammar to it.
func IsFunctionWord(word string) bool { return functionWords.Has(word) }

var roughStopStems = sync.OnceValue(func() Set {
	stems := Set{}
	for word := range stopWords.items() {
		stems[RoughStem(word)] = true
	}
	return stems
})

// contentOf returns the words that say something about the work.
func contentOf(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return len(word) < 2 || roughStopStems()[RoughStem(word)] || smallTalk.Has(word)
	})
}
