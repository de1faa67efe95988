package prose

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxToken passes over encoded data, and maxPath does so where a word may be a path.
	maxToken, maxPath = 80, 400
	// FirstUnspaced is where the scripts begin that put no space between words.
	FirstUnspaced = 0x2E80
)

// split is the tokeniser. It yields each run of letters, digits, underscores and joiners, with where it starts.
// In a script without spaces, each character is one.
func split(text, joiners string, longest int) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := 0
		emit := func(end int) bool { return end == start || end-start > longest || yield(start, text[start:end]) }
		for i, r := range text {
			inWord := IsWordRune(r) || r >= utf8.RuneSelf && unicode.IsMark(r) || strings.ContainsRune(joiners, r)
			if inWord && r < FirstUnspaced {
				continue
			}
			_, size := utf8.DecodeRuneInString(text[i:])
			if !emit(i) || inWord && !yield(i, text[i:i+size]) {
				return
			}
			start = i + size
		}
		emit(len(text))
	}
}

// Tokens yields the text's words and identifiers as they are written.
func Tokens(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, token := range split(text, "", maxToken) {
			if !yield(token) {
				return
			}
		}
	}
}

// Parts splits HTTPServer_url into HTTP, Server and url. Digits stay with their word, as in utf8.
func Parts(token string) iter.Seq[string] {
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

// plainWords returns a text's words in lower case, with identifiers split and nothing stemmed or dropped.
func plainWords(text string) (words []string) {
	for token := range Tokens(text) {
		for part := range Parts(token) {
			words = append(words, strings.ToLower(part))
		}
	}
	return words
}

// IsWordRune reports whether r can be part of a word or an identifier.
func IsWordRune(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

// IsNumber reports whether a word is all digits.
func IsNumber(word string) bool { return word != "" && strings.Trim(word, "0123456789") == "" }

func isLower(c byte) bool { return c >= 'a' && c <= 'z' }
func isUpper(c byte) bool { return c >= 'A' && c <= 'Z' }

// A span is a run of words that knows where each is in its text. The words are in lower case, contractions are
// spelled out, and a path or a package's name is one word.
type span struct {
	text   string
	words  []string
	places []place
}

// A place is where a word starts and ends in its text, and where the word before it ended.
type place struct{ previousEnd, start, end int }

func spanOf(text string) span {
	s := span{text: text}
	end := 0
	for start, token := range split(text, "._-/@*", maxPath) {
		token = strings.TrimRight(token, ".-*")
		word := strings.TrimPrefix(strings.ToLower(token), "./")
		if word == "" {
			continue
		}
		if len(word) > 1 && word[0] == '*' && isLower(word[1]) { // It is emphasis, and no glob.
			word = word[1:]
		}
		at := place{end, start, start + len(token)}
		switch gap := text[end:start]; {
		case word == "t" && end > 0 && (gap == "'" || gap == "’"):
			s.words[len(s.words)-1] = withoutNot(s.words[len(s.words)-1])
			word = "not"
		case runTogetherNots.Has(word):
			s.words = append(s.words, withoutNot(strings.TrimSuffix(strings.TrimSuffix(word, "not"), "t")))
			s.places = append(s.places, at)
			word, at.previousEnd = "not", at.start
		}
		s.words, s.places = append(s.words, word), append(s.places, at)
		end = at.end
	}
	return s
}

// withoutNot returns the verb of a contraction that has lost its "t", such as "do" for "don".
func withoutNot(verb string) string {
	switch verb {
	case "can":
		return verb
	case "won":
		return "will"
	}
	return strings.TrimSuffix(verb, "n")
}

func (s span) slice(from, to int) span { return span{s.text, s.words[from:to], s.places[from:to]} }
func (s span) from(i int) span         { return s.slice(i, len(s.words)) }
func (s span) upTo(i int) span         { return s.slice(0, i) }

// before returns the span up to the first item of the list.
func (s span) before(list List) span {
	if i, _ := list.find(s.words); i >= 0 {
		return s.upTo(i)
	}
	return s
}

// gap returns what stands between a word and the one before it.
func (s span) gap(i int) string { return s.text[s.places[i].previousEnd:s.places[i].start] }

// setOff reports whether a comma, a bracket or the like comes before a word.
func (s span) setOff(i int) bool { return strings.ContainsAny(s.gap(i), ",;:(.!?-–—\n，、。") }

// written returns the span as it is in its text, with the quotes and brackets that cling to its ends.
func (s span) written() string {
	if len(s.words) == 0 {
		return ""
	}
	start, end := s.places[0].start, s.places[len(s.places)-1].end
	start = len(strings.TrimRight(s.text[:start], "`\"'<["))
	end = len(s.text) - len(strings.TrimLeft(s.text[end:], "`\"'>]()+#*"))
	return s.text[start:end]
}

// Names returns the text's words in lower case, with each path or package's name in one piece.
func Names(text string) []string { return spanOf(text).words }

// ProperNames returns, in lower case, the words that are written as names are: Postgres, but not HTML.
func ProperNames(text string) (names []string) {
	s := spanOf(text)
	for i, at := range s.places {
		if written := text[at.start:at.end]; isUpper(written[0]) && written != strings.ToUpper(written) {
			names = append(names, s.words[i])
		}
	}
	return names
}

// A Phrase is prose in lower case, with a single space round every word, so that a search finds whole words.
type Phrase string

// PhraseOf spells out contractions, and drops all punctuation but a check mark.
func PhraseOf(text string) Phrase {
	text = strings.ReplaceAll(strings.ToLower(text), "’", "'")
	text = strings.ReplaceAll(strings.ReplaceAll(text, "n't", " not"), "cannot", "can not")
	text = strings.ReplaceAll(text, "✅", " ✅ ")
	var words []string
	for _, word := range split(text, "✅", maxPath) {
		words = append(words, word)
	}
	return joined(words)
}

func joined(words []string) Phrase { return Phrase(" " + strings.Join(words, " ") + " ") }

// Words returns the phrase's words, as they stand in it.
func (p Phrase) Words() []string { return strings.Fields(string(p)) }

// Has reports whether any item of the list is in the phrase.
func (p Phrase) Has(list List) bool { return p.index(list) >= 0 }

// HasAll reports whether each of the words is in the phrase.
func (p Phrase) HasAll(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !p.Has(List(word)) })
}

// IsNegated reports whether the phrase has a word such as "not".
func (p Phrase) IsNegated() bool { return p.Has(negations) }

// index returns where the first of the items is, or -1.
func (p Phrase) index(list List) int {
	earliest := -1
	for item := range list.items() {
		if i := strings.Index(string(p), " "+item+" "); i >= 0 && (earliest < 0 || i < earliest) {
			earliest = i
		}
	}
	return earliest
}

func (p Phrase) starts(list List) bool { return p.index(list) == 0 }
