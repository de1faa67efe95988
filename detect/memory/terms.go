package memory

import (
	"math"
	"path"
	"strings"
)

// A term is a word's stem, or one of these marks and what follows it.
const (
	pairMark       = "+" // two stems that stand together
	identifierMark = "=" // a whole identifier, in lower case without underscores
	fileMark       = "/" // a file's path or name, or a folder above it
	sourceMark     = "@"
)

// A field weighs the terms of one part of a record, as in BM25F. Its usual length is fixed and not the store's average,
// so that a term's weight is final when it is indexed.
type field struct {
	weight, usualLength, lengthEffect float64
	pairs                             bool
}

// saturation is BM25's k1.
const saturation = 1.2

// entry is a record with the weight of each of its terms, from 1 to 255.
type entry struct {
	Record
	terms map[string]byte
}

func newEntry(r Record, stems stemmer) entry {
	frequency := map[string]float64{}
	add := func(f field, texts ...string) {
		terms, length := stems.terms(strings.Join(texts, "\n"), f.pairs)
		each := f.weight / (1 - f.lengthEffect + f.lengthEffect*float64(length)/f.usualLength)
		for _, term := range terms {
			frequency[term] += each
		}
	}
	add(field{2, 8, 0.65, true}, r.Decision)
	add(field{1.5, 8, 0.5, true}, r.Intent)
	add(field{1.5, 16, 0.5, true}, r.Questions...)
	add(field{0.55, 30, 0.6, true}, r.Rationale)
	add(field{1, 8, 0.5, false}, r.Rejected...)
	add(field{0.75, 12, 0.7, false}, r.Files...)
	add(field{0.75, 12, 0.55, true}, r.Symbols...)
	add(field{0.75, 10, 0.6, true}, r.Evidence.Merge)
	add(field{0.3, 40, 0.7, true}, r.Evidence.Prose)
	add(field{0.2, 80, 0.7, false}, r.Evidence.Code)
	for _, file := range r.Files {
		for _, term := range fileTerms(file) {
			frequency[term] += 8 / float64(3+len(r.Files))
		}
	}
	e := entry{Record: r, terms: make(map[string]byte, len(frequency)+1)}
	e.Evidence = Evidence{}
	for term, f := range frequency {
		e.terms[term] = byte(math.Ceil(math.MaxUint8 * f / (saturation + f)))
	}
	e.terms[sourceMark+string(r.Source)] = 1
	return e
}

// terms returns those of a text, and its length in words.
func (s stemmer) terms(text string, pairs bool) (terms []string, length int) {
	for line := range strings.Lines(text) {
		previous := ""
		for token := range tokens(line) {
			count := 0
			for part := range parts(token) {
				count++
				stem := s.stem(part)
				if stem == "" {
					continue
				}
				if terms = append(terms, stem); pairs && previous != "" {
					terms = append(terms, pairMark+previous+" "+stem)
				}
				previous = stem
				length++
			}
			if count > 1 {
				terms = append(terms, identifierMark+strings.ToLower(strings.ReplaceAll(token, "_", "")))
			}
		}
	}
	return terms, length
}

// fileTerms lets a file be found by its path, its name, or a folder above it.
func fileTerms(file string) []string {
	file = path.Clean(file)
	terms := []string{fileMark + path.Base(file)}
	for ; file != "." && file != "/"; file = path.Dir(file) {
		terms = appendNew(terms, fileMark+file)
	}
	return terms
}
