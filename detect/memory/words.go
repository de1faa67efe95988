package memory

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kljensen/snowball/english"

	"beckon/detect/internal/lex"
)

const (
	// maxToken passes over encoded data.
	maxToken = 80
	// firstUnspaced is where the scripts begin that put no space between words.
	firstUnspaced = 0x2E80
)

// Words returns the stems of the text's words, in order, with identifiers split and stop words dropped.
func Words(text string) []string { return stemmer{}.words(text) }

// A stemmer remembers its results, since stemming costs more than all the rest of indexing.
type stemmer map[string]string

func (s stemmer) words(text string) (words []string) {
	for token := range tokens(text) {
		for part := range parts(token) {
			if stem := s.stem(part); stem != "" {
				words = append(words, stem)
			}
		}
	}
	return words
}

// stem returns "" for a stop word.
func (s stemmer) stem(word string) string {
	stem, known := s[word]
	if known {
		return stem
	}
	switch lower := strings.ToLower(word); {
	case len(lower) == 1 && lower[0] > '9', english.IsStopWord(lower), lex.Among(lower, contractions):
	case lower[0] <= '9' || lower[0] >= utf8.RuneSelf:
		stem = lower
	default:
		stem = english.Stem(lower, true)
	}
	s[word] = stem
	return stem
}

// contractions are what an apostrophe leaves of a stop word.
const contractions = "doesn didn isn aren wasn weren shouldn wouldn couldn mustn hasn haven ll ve"

// tokens yields each run of letters, digits and underscores. In a script without spaces, each character is one.
func tokens(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		start := 0
		emit := func(end int) bool { return end == start || end-start > maxToken || yield(text[start:end]) }
		for i, r := range text {
			letter := unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' || r >= utf8.RuneSelf && unicode.IsMark(r)
			if letter && r < firstUnspaced {
				continue
			}
			_, size := utf8.DecodeRuneInString(text[i:])
			if !emit(i) || letter && !yield(text[i:i+size]) {
				return
			}
			start = i + size
		}
		emit(len(text))
	}
}

// parts splits HTTPServer_url into HTTP, Server and url. Digits stay with their word, as in utf8.
func parts(token string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for piece := range strings.SplitSeq(token, "_") {
			start := 0
			for i := 1; i < len(piece); i++ {
				endsCapitals := i+2 < len(piece) && isLower(piece[i+1]) && isLower(piece[i+2])
				if isUpper(piece[i]) && (!isUpper(piece[i-1]) || endsCapitals) {
					if !yield(piece[start:i]) {
						return
					}
					start = i
				}
			}
			if piece != "" && !yield(piece[start:]) {
				return
			}
		}
	}
}

func isLower(c byte) bool { return c >= 'a' && c <= 'z' }
func isUpper(c byte) bool { return c >= 'A' && c <= 'Z' }

// A set holds words.
type set map[string]bool

func setOf(words []string) set {
	s := make(set, len(words))
	for _, w := range words {
		s[w] = true
	}
	return s
}

func (s set) shared(other set) (n int) {
	for w := range s {
		if other[w] {
			n++
		}
	}
	return n
}

// within reports whether s has words, and other has them all.
func (s set) within(other set) bool { return len(s) > 0 && s.shared(other) == len(s) }

// likeness is 1 for equal sets, and 0 for those that share nothing.
func (s set) likeness(other set) float64 {
	both := s.shared(other)
	return float64(both) / float64(max(len(s)+len(other)-both, 1))
}
