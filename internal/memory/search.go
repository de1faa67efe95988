package memory

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"beckon/detect/prose"
)

// Query says what to search for.
type Query struct {
	// Text holds words, and may name files and symbols.
	Text string
	// Files are files or folders, named from the repository's root.
	Files []string
	// Sources limits the search to these. Empty means all.
	Sources []Source
	// Timeless gives a recent record no advantage.
	Timeless bool
	// Limit is the most hits to return, and 10 if zero.
	Limit int
	// Vector is an embedding of Text, by the model that SetVectors was last given. It is optional.
	Vector []float32
}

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
	return fold(rank(hits, q), q.Limit), err
}

// rank weighs what the index does not know: a record's age, and whether it still stands.
func rank(hits []Hit, q Query) []Hit {
	for i, h := range hits {
		if h.SupersededBy != "" {
			hits[i].Score *= supersededShare
		}
		if !q.Timeless {
			days := max(time.Since(h.Time).Hours()/24, 0)
			hits[i].Score *= 1 + recencyBoost*recencyDays/(recencyDays+math.Floor(days))
		}
	}
	slices.SortStableFunc(hits, func(a, b Hit) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), b.Time.Compare(a.Time))
	})
	return hits
}

// fold keeps the best of each group of hits that say nearly the same, up to the limit.
func fold(hits []Hit, limit int) (kept []Hit) {
	const nearly = 0.8
	var phrases []prose.Set
	for _, h := range hits {
		if len(kept) == limit {
			break
		}
		// Pairs keep "pnpm, not npm" apart from "npm, not pnpm".
		said, previous := prose.Set{}, ""
		for token := range prose.Tokens(strings.ToLower(h.Text())) {
			said[previous+" "+token] = true
			previous = token
		}
		at := slices.IndexFunc(phrases, func(p prose.Set) bool { return p.Likeness(said) >= nearly })
		if at >= 0 && !h.InForce() && h.Failed == kept[at].Failed {
			kept[at].Also = append(kept[at].Also, h.Ref)
		} else {
			kept, phrases = append(kept, h), append(phrases, said)
		}
	}
	return kept
}
