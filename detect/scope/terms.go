package scope

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"beckon/detect/prose"
)

// A term is the hash of a word's stem, of two words that stand together, or of a whole identifier.
type term uint32

type termKind uint8

const (
	word termKind = iota
	// A pair makes "max retries", max_retries and maxRetry the same.
	pair
	identifier
)

const (
	hashStart = 2166136261
	hashPrime = 16777619
	// maxToken passes over hashes and encoded data.
	maxToken = 64
)

// scan calls found for each term of the text, with the text that it came from. It is made for code, and for speed.
// The weights are fitted to its terms, and stored indexes hold them.
func scan(text string, found func(kind termKind, t term, source string)) {
	var previous term // The word before, if only a joiner came since.
	for i := 0; i < len(text); {
		start := i
		for i < len(text) {
			size := tokenByte(text, i)
			if size == 0 {
				break
			}
			i += size
		}
		switch token := text[start:i]; {
		case token == "":
			if strings.IndexByte(" -./`", text[i]) < 0 {
				previous = 0
			}
			i++
		case len(token) > maxToken && token[0] < utf8.RuneSelf || len(token) < 2:
			previous = 0
		default:
			found(identifier, hash(token, 'i'), token)
			for token != "" {
				var w string
				w, token = nextWord(token)
				if len(w) < 2 {
					continue
				}
				t := wordTerm(w)
				found(word, t, w)
				if previous != 0 {
					found(pair, (previous*hashPrime^t)*hashPrime, w)
				}
				previous = t
			}
		}
	}
}

// tokenByte returns the size of the letter, digit or underscore at i, or 0.
func tokenByte(text string, i int) int {
	if c := text[i]; c < utf8.RuneSelf {
		if isLower(c|0x20) || isDigit(c) || c == '_' {
			return 1
		}
		return 0
	}
	if r, size := utf8.DecodeRuneInString(text[i:]); unicode.IsLetter(r) {
		return size
	}
	return 0
}

func isLower(c byte) bool { return c >= 'a' && c <= 'z' }
func isUpper(c byte) bool { return c >= 'A' && c <= 'Z' }
func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// nextWord splits HTTPServer2_url into HTTP, Server, 2 and url. A script without spaces is split at each character.
func nextWord(token string) (w, rest string) {
	unspaced := func(i int) (int, bool) {
		r, size := utf8.DecodeRuneInString(token[i:])
		return size, r >= prose.FirstUnspaced
	}
	if size, alone := unspaced(0); alone || token[0] == '_' {
		return token[:size], token[size:]
	}
	for i := 1; i < len(token); i++ {
		before, c := token[i-1], token[i]
		switch {
		case c == '_', isDigit(c) != isDigit(before), isUpper(c) && !isUpper(before):
		case isUpper(c) && i+2 < len(token) && isLower(token[i+1]) && isLower(token[i+2]):
		case c >= utf8.RuneSelf && utf8.RuneStart(c):
			if _, alone := unspaced(i); !alone || !utf8.ValidString(token[i:]) {
				continue
			}
		default:
			continue
		}
		return token[:i], token[i:]
	}
	return token, ""
}

// hash ignores case and underscores.
func hash(s string, salt byte) term {
	h := (hashStart ^ term(salt)) * hashPrime
	for i := range len(s) {
		if c := s[i]; isUpper(c) {
			h = (h ^ term(c|0x20)) * hashPrime
		} else if c != '_' {
			h = (h ^ term(c)) * hashPrime
		}
	}
	return h
}

func wordTerm(w string) term { return hash(prose.RoughStem(w), 'w') }

// stopWords name no part of a repository. A large one shows that by itself, but a young one cannot.
var stopWords = sync.OnceValue(func() map[term]bool {
	set := map[term]bool{}
	for _, w := range prose.StopWords() {
		set[wordTerm(w)] = true
	}
	return set
})
