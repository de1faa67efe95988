package memory

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"

	"beckon/detect/prose"
	"beckon/internal/sys/text"
)

// asked is how a query has a term.
type asked struct {
	kind   termKind
	weight float64
	// or is the term of another spelling, which counts the same. It may be zero.
	or term
}

func (q Query) terms() map[term]asked {
	const repeated, folderAbove, namedFile = 1.4, 0.1, 3
	words := text.Clip(q.Text, maxQuery)
	terms, stems := map[term]asked{}, prose.Stemmer{}
	scan(stems, words, func(kind termKind, t term) {
		weight := [...]float64{wordTerm: 1, pairTerm: 0.3, identifierTerm: 0.7}[kind]
		if _, again := terms[t]; again {
			weight *= repeated
		}
		terms[t] = asked{kind: kind, weight: weight}
	})
	respell(stems, terms, words)
	files, _ := prose.Mentions(words)
	for _, file := range files {
		terms[fileTerm.of(path.Clean(file))] = asked{kind: fileTerm, weight: 1}
	}
	for _, file := range q.Files {
		for _, t := range pathTerms(file) {
			terms[t] = asked{kind: fileTerm, weight: max(terms[t].weight, folderAbove)}
		}
		terms[fileTerm.of(path.Clean(file))] = asked{kind: fileTerm, weight: namedFile}
	}
	return terms
}

// respell lets sqlite match SQLite, which is indexed in parts, and the reverse.
func respell(stems prose.Stemmer, terms map[term]asked, text string) {
	for token := range prose.Tokens(text) {
		other, split := identifierTerm.of(token), slices.Collect(prose.Parts(token))
		if len(split) > 1 {
			other = wordTerm.of(stems.Stem(token))
		}
		for _, part := range split {
			t := wordTerm.of(stems.Stem(part))
			if a, isAsked := terms[t]; isAsked {
				a.or = other
				terms[t] = a
			}
		}
	}
}

// eitherPostings has each record once, by its first term if it has both.
func (t *tx) eitherPostings(found []posting, first, second term) []posting {
	found = t.postings(found[:0], first)
	if second == 0 {
		return found
	}
	own := found
	byNumber := func(p posting, n number) int { return cmp.Compare(p.number, n) }
	for _, p := range t.postings(nil, second) {
		if _, both := slices.BinarySearchFunc(own, p.number, byNumber); !both {
			found = append(found, p)
		}
	}
	return found
}

// matches holds how well each record matches, by its number.
type matches struct {
	score, coverage []float32
	// wanted is nil if all are.
	wanted []bool
}

func (t *tx) match(terms map[term]asked, sources []Source) matches {
	size := int(t.last()) + 1
	m := matches{score: make([]float32, size), coverage: make([]float32, size)}
	var (
		allWords float32
		found    []posting
	)
	for _, each := range slices.Sorted(maps.Keys(terms)) { // Sums in a fixed order give a fixed ranking.
		found = t.eitherPostings(found, each, terms[each].or)
		count := float64(len(found))
		rarity := float32(terms[each].weight * math.Log(1+(float64(size)-count-0.5)/(count+0.5)))
		var covers float32
		if terms[each].kind == wordTerm {
			covers = 1 + rarity
		}
		allWords += covers
		for _, p := range found {
			m.score[p.number] += rarity * float32(p.weight) / math.MaxUint8
			m.coverage[p.number] += covers
		}
	}
	for n := range m.coverage {
		m.coverage[n] /= max(allWords, 1)
	}
	for _, p := range t.postings(found[:0], sourceTerm.of(anyOwner)) {
		m.score[p.number] *= 1 + ownerBoost*m.coverage[p.number]
	}
	if len(sources) > 0 {
		m.wanted = make([]bool, size)
	}
	for _, source := range sources {
		for _, p := range t.postings(found[:0], sourceTerm.of(string(source))) {
			m.wanted[p.number] = true
		}
	}
	return m
}

// best returns the wanted records with the highest scores above zero. Of equals, the later to arrive comes first.
func (m matches) best(scores []float32, most int) (top []number) {
	for n := len(scores) - 1; n > 0; n-- {
		unwanted := m.wanted != nil && !m.wanted[n]
		outscored := len(top) == most && scores[n] <= scores[top[most-1]]
		if scores[n] <= 0 || unwanted || outscored {
			continue
		}
		at := len(top)
		for at > 0 && scores[top[at-1]] < scores[n] {
			at--
		}
		top = slices.Insert(top, at, number(n))
		top = top[:min(len(top), most)]
	}
	return top
}

func (t *tx) hits(m matches, most int) (hits []Hit) {
	for _, n := range m.best(m.score, most) {
		hits = append(hits, Hit{Record: t.load(n).Record, Score: float64(m.score[n]), Coverage: float64(m.coverage[n])})
	}
	return hits
}
