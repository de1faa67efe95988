package memory

import (
	"cmp"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"beckon/internal/text"
)

// Query says what to search for.
type Query struct {
	// Text holds words, and may name files and symbols.
	Text string
	// Files are files or folders, named from the repository's root.
	Files []string
	// Sources limits the search to these. Empty means all.
	Sources []Source
	// Current leaves out superseded decisions.
	Current bool
	// Timeless gives a recent record no advantage.
	Timeless bool
	// Limit is the most hits to return, and 10 if zero.
	Limit int
	// Vector is an embedding of Text, by the model that SetVectors was last given. It is optional.
	Vector []float32
}

// OwnerSources returns the sources that are the owner's word.
func OwnerSources() []Source { return []Source{Card, Note, Prompt, Plan} }

// Hit is a record that a search found.
type Hit struct {
	Record
	// Score orders the hits of one search, and means nothing beyond it.
	Score float64
	// Coverage is the share of the query's words that the record has, from 0 to 1. Rare words count for more.
	Coverage float64
	// Also holds the refs of the near-duplicates that were folded into this hit.
	Also []string
}

const (
	// maxQuery bounds the work for a pasted page.
	maxQuery = 2000
	// ownerBoost puts the owner's word ahead of any record that matches about as well.
	ownerBoost = 1.0
	// A superseded decision keeps this share of its score.
	supersededShare = 0.4
	// recencyBoost is what the newest record gains. Half of it is gone after recencyDays.
	recencyBoost, recencyDays = 0.05, 90
)

// Search returns the records that best match, best first.
func (s *Store) Search(q Query) (hits []Hit, err error) {
	q.Limit = cmp.Or(max(q.Limit, 0), 10)
	terms := q.terms()
	err = s.view(func(t *tx) error {
		matches := t.match(terms, q.Sources)
		// Room for those that are superseded, folded or overtaken.
		pool := 3*q.Limit + 20
		hits = t.fuse(t.hits(matches, pool), q, matches, pool)
		return nil
	})
	if q.Current {
		hits = slices.DeleteFunc(hits, func(h Hit) bool { return h.SupersededBy != "" })
	}
	return fold(rank(hits, q), q.Limit), err
}

// terms returns the weight of each.
func (q Query) terms() map[string]float64 {
	asked := text.Clip(q.Text, maxQuery)
	weights := map[string]float64{}
	terms, _ := stemmer{}.terms(asked, true)
	for _, term := range terms {
		weight := 1.0
		switch term[:1] {
		case pairMark:
			weight = 0.3
		case identifierMark:
			weight = 0.7
		}
		if weights[term] > 0 { // It is said again.
			weight *= 1.4
		}
		weights[term] = weight
	}
	files, _ := Mentions(asked)
	for _, file := range files {
		weights[fileMark+path.Clean(file)] = 1
	}
	for _, file := range q.Files {
		for _, term := range fileTerms(file)[1:] {
			weights[term] = max(weights[term], 0.1) // A rule may name a folder above it.
		}
		weights[fileMark+path.Clean(file)] = 3
	}
	return weights
}

// matches holds how well each record matches, by its number.
type matches struct {
	score, coverage []float32
	wanted          []bool
}

func (t *tx) match(terms map[string]float64, sources []Source) matches {
	size := int(t.last()) + 1
	m := matches{score: make([]float32, size), coverage: make([]float32, size)}
	var allWords float32
	for _, term := range slices.Sorted(maps.Keys(terms)) { // Sums in a fixed order give a fixed ranking.
		found := t.postings(term)
		count := float64(found.count())
		rarity := float32(terms[term] * math.Log(1+(float64(size)-count-0.5)/(count+0.5)))
		var covers float32
		if !strings.ContainsAny(term[:1], pairMark+identifierMark+fileMark) {
			covers = 1 + rarity
		}
		allWords += covers
		for n, weight := range found.all() {
			m.score[n] += rarity * float32(weight) / math.MaxUint8
			m.coverage[n] += covers
		}
	}
	for n := range m.coverage {
		m.coverage[n] /= max(allWords, 1)
	}
	for _, source := range OwnerSources() {
		for n := range t.postings(sourceMark + string(source)).all() {
			m.score[n] *= 1 + ownerBoost*m.coverage[n]
		}
	}
	if len(sources) > 0 {
		m.wanted = make([]bool, size)
	}
	for _, source := range sources {
		for n := range t.postings(sourceMark + string(source)).all() {
			m.wanted[n] = true
		}
	}
	return m
}

// best returns the wanted records with the highest scores above zero. Of equals, the later to arrive comes first.
func (m matches) best(scores []float32, most int) (top []number) {
	for n := len(scores) - 1; n > 0; n-- {
		if scores[n] <= 0 || m.wanted != nil && !m.wanted[n] || len(top) == most && scores[n] <= scores[top[most-1]] {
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

// rank weighs what the index does not know: a record's age, and whether it still stands.
func rank(hits []Hit, q Query) []Hit {
	for i, h := range hits {
		if h.SupersededBy != "" {
			hits[i].Score *= supersededShare
		}
		if days := max(time.Since(h.Time).Hours()/24, 0); !q.Timeless {
			hits[i].Score *= 1 + recencyBoost*recencyDays/(recencyDays+math.Floor(days))
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), b.Time.Compare(a.Time)) })
	return hits
}

// fold keeps the best of each group of hits that say nearly the same, up to the limit.
func fold(hits []Hit, limit int) (kept []Hit) {
	const nearly = 0.8
	var phrases []set
	for _, h := range hits {
		if len(kept) == limit {
			break
		}
		// Pairs keep "pnpm, not npm" apart from "npm, not pnpm".
		said, previous := set{}, ""
		for token := range tokens(strings.ToLower(h.Text())) {
			said[previous+" "+token], previous = true, token
		}
		at := slices.IndexFunc(phrases, func(p set) bool { return p.likeness(said) >= nearly })
		if at >= 0 && !h.InForce() && h.Failed == kept[at].Failed {
			kept[at].Also = append(kept[at].Also, h.Ref)
		} else {
			kept, phrases = append(kept, h), append(phrases, said)
		}
	}
	return kept
}
