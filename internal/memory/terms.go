package memory

import (
	"math"
	"path"
	"strings"

	"beckon/detect/prose"
)

// A term is the hash of something to search by.
type term uint64

type termKind byte

const (
	wordTerm       termKind = iota // a stem
	pairTerm                       // two stems that stand together
	identifierTerm                 // a whole identifier of several words
	fileTerm                       // a file's path or name, or a folder above it
	sourceTerm                     // a Source, or anyOwner
)

// anyOwner saves every search from looking up each of the owner's sources.
const anyOwner = "owner"

// of is FNV-1a. For an identifier it ignores case and underscores, so that max_retries is maxRetries.
func (k termKind) of(s string) term {
	h := term(14695981039346656037).and(term(k))
	for _, c := range []byte(s) {
		if k != identifierTerm {
			h = h.and(term(c))
		} else if c != '_' {
			h = h.and(term(c | 0x20))
		}
	}
	return h
}

func (t term) and(next term) term { return (t ^ next) * 1099511628211 }

// A field weighs the terms of one part of a record, as in BM25F. Its usual length is fixed and not the store's
// average, so that a term's weight is final when it is indexed.
type field struct {
	weight, usualLength, lengthEffect float64
	pairs                             bool
}

// saturation is BM25's k1.
const saturation = 1.2

// entry is a record with the weight of each of its terms, from 1 to 255.
type entry struct {
	Record
	terms []weighted
}

type weighted struct {
	term   term
	weight byte
}

// indexer keeps its buffers from one record to the next.
type indexer struct {
	stems     prose.Stemmer
	frequency map[term]float64
	found     []term
}

func newIndexer() *indexer { return &indexer{stems: prose.Stemmer{}, frequency: map[term]float64{}} }

func (x *indexer) entry(r Record) entry {
	clear(x.frequency)
	// The weights for commits are fitted to two repositories; see docs/benchmarks.md.
	x.add(field{2, 8, 0.65, true}, r.Decision)
	x.add(field{1.5, 8, 0.5, true}, r.Intent)
	x.add(field{1.5, 16, 0.5, true}, r.Questions...)
	x.add(field{0.55, 30, 0.6, true}, r.Rationale)
	x.add(field{1, 8, 0.5, false}, r.Rejected...)
	x.add(field{0.75, 12, 0.7, false}, r.Files...)
	x.add(field{0.75, 12, 0.55, true}, r.Symbols...)
	x.add(field{0.75, 10, 0.6, true}, r.Evidence.Merge)
	x.add(field{0.3, 40, 0.7, true}, r.Evidence.Prose)
	x.add(field{0.2, 80, 0.7, false}, r.Evidence.Code)
	for _, file := range r.Files {
		for _, t := range append(pathTerms(file), fileTerm.of(path.Base(file))) {
			x.frequency[t] += 8 / float64(3+len(r.Files))
		}
	}
	x.frequency[sourceTerm.of(string(r.Source))] = 1
	if r.Source.FromOwner() {
		x.frequency[sourceTerm.of(anyOwner)] = 1
	}
	e := entry{Record: r, terms: make([]weighted, 0, len(x.frequency))}
	e.Evidence = Evidence{}
	for t, f := range x.frequency {
		e.terms = append(e.terms, weighted{t, byte(math.Ceil(math.MaxUint8 * f / (saturation + f)))})
	}
	return e
}

func (x *indexer) add(f field, texts ...string) {
	words := 0.0
	x.found = x.found[:0]
	for _, text := range texts {
		scan(x.stems, text, func(kind termKind, t term) {
			if kind == wordTerm {
				words++
			}
			if kind != pairTerm || f.pairs {
				x.found = append(x.found, t)
			}
		})
	}
	for _, t := range x.found {
		x.frequency[t] += f.weight / (1 - f.lengthEffect + f.lengthEffect*words/f.usualLength)
	}
}

// scan calls found for each term of a text.
func scan(stems prose.Stemmer, text string, found func(termKind, term)) {
	for line := range strings.Lines(text) {
		var previous term
		for token := range prose.Tokens(line) {
			count := 0
			for part := range prose.Parts(token) {
				count++
				if stem := stems.Stem(part); stem != "" {
					word := wordTerm.of(stem)
					found(wordTerm, word)
					if previous != 0 {
						found(pairTerm, previous.and(term(pairTerm)).and(word))
					}
					previous = word
				}
			}
			if count > 1 {
				found(identifierTerm, identifierTerm.of(token))
			}
		}
	}
}

// pathTerms returns those of a file and of each folder above it.
func pathTerms(file string) (terms []term) {
	for file = path.Clean(file); file != "." && file != "/"; file = path.Dir(file) {
		terms = append(terms, fileTerm.of(file))
	}
	return terms
}
