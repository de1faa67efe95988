package scope

import (
	"cmp"
	"math"
	"path"
	"slices"
	"strings"
)

// An observation is a turn as numbers: how each file matches the request, and how it is linked to the others.
type observation struct {
	// signals has a row for each file, in the order of matchSignals.
	signals [][]float64
	// matches says how alike each file and the request are, from 0 to 1.
	matches []float64
	links   []link
}

// A link has the signals of two files, in the order of linkSignals.
type link struct {
	a, b    int
	signals []float64
}

// A signal with /best is its share of the turn's best, and one with odds is on a log scale.
const matchSignals = "whole path identifiers past covered changed name delta body " +
	"whole/best path/best identifiers/best past/best covered/best changed/best " +
	"size literal odds odds/best unique habitual"

const linkSignals = "identifiers delta whole changed novel novel-used path name mention co-change " +
	"test-source extension size"

// maxPartners keeps a large turn from costing the square of its files.
// Each is compared with this many of the best matching.
const maxPartners = 16

func observe(r request, files []*profile, index *Index) observation {
	o := observation{signals: make([][]float64, len(files)), matches: make([]float64, len(files))}
	var queries []query
	for _, text := range r.texts {
		queries = append(queries, newQuery(text, index))
	}
	raw, best := make([]match, len(files)), match{}
	for i, p := range files {
		for _, q := range queries {
			raw[i] = raw[i].max(q.match(p, index))
		}
		best = best.max(raw[i])
	}
	order, unique := make([]int, len(files)), uniqueShares(files, queries)
	for i, p := range files {
		var shares []float64
		for k, x := range raw[i] {
			o.signals[i] = append(o.signals[i], math.Sqrt(x))
			if k < withShares {
				shares = append(shares, math.Sqrt((x+matchFloor)/(best[k]+matchFloor)))
			}
		}
		whole, body := raw[i][0], raw[i][len(best)-1]
		literal := flag(strings.Contains(r.lower, p.place.Base))
		odds, oddsOfBest := math.Log(whole+matchFloor)/2, math.Log(shares[0])
		habitual := math.Sqrt(float64(len(p.commits)) / float64(len(index.Commits)+50))
		o.signals[i] = append(o.signals[i], shares...)
		o.signals[i] = append(o.signals[i], size(p), literal, odds, oddsOfBest, unique[i], habitual)
		o.matches[i] = max(whole, body/10)
		order[i] = i
	}

	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(o.matches[b], o.matches[a]) })
	for n, a := range order {
		for _, b := range order[:min(n, maxPartners)] {
			o.links = append(o.links, link{a, b, linkOf(files[a], files[b], index)})
		}
	}
	return o
}

// uniqueShares gives the share of the request that each file alone accounts for.
func uniqueShares(files []*profile, queries []query) []float64 {
	shares := make([]float64, len(files))
	for _, q := range queries {
		sums := make([]float64, len(files))
		for t, weight := range q.words {
			has := func(p *profile) bool { return p.whole[t] != 0 }
			if i := slices.IndexFunc(files, has); i >= 0 && !slices.ContainsFunc(files[i+1:], has) {
				sums[i] += weight * weight
			}
		}
		for i, sum := range sums {
			shares[i] = max(shares[i], math.Sqrt(sum))
		}
	}
	return shares
}

func flag(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

func size(p *profile) float64 { return math.Log(1+float64(min(p.added+p.removed, 300))) / 5 }

// A query is one text of the request. Its first line counts most.
type query struct {
	words vector
	// names has the identifiers that it spells out.
	names vector
}

func newQuery(text string, index *Index) query {
	q := query{words: vector{}, names: vector{}}
	lead, _, _ := strings.Cut(text, "\n")
	q.words.add(text, 1, word, pair)
	q.words.add(lead, 2, word, pair)
	scan(text, func(kind termKind, t term, source string) {
		if kind == identifier && isCompound(source) {
			q.names[t] = 1
		}
	})
	q.words.normalise(index.worth)
	return q
}

// A match has the first of matchSignals. So many of them also pay as a share of the best.
type match [9]float64

const withShares = 6

// matchFloor keeps a share of next to nothing from meaning much.
const matchFloor = 0.002

func (m match) max(other match) match {
	for k := range m {
		m[k] = max(m[k], other[k])
	}
	return m
}

func (q query) match(p *profile, index *Index) match {
	names := 0.0
	for t := range q.names {
		names += index.Files.rarity(t) * max(flag(p.names[t] != 0), flag(p.body[t] != 0)/2)
	}
	return match{
		q.words.dot(p.whole), q.words.dot(p.path), min(names/2, 1), q.words.dot(p.past),
		q.words.within(p.whole), q.words.within(p.changed),
		p.name.within(q.words), q.words.dot(p.delta), q.words.within(p.body),
	}
}

func linkOf(a, b *profile, index *Index) []float64 {
	const plainWord = 0.6
	var novel, novelUsed float64
	for t := range a.names {
		if b.names[t] == 0 {
			continue
		}
		rarity := index.Files.rarity(t) * index.Messages.rarity(t)
		if !a.compound[t] {
			rarity *= plainWord
		}
		switch a.novel[t] + b.novel[t] {
		case 2:
			novel += rarity * rarity * rarity
		case 1:
			novelUsed += rarity * rarity * rarity
		}
	}
	return []float64{
		math.Sqrt(a.names.dot(b.names)), math.Sqrt(a.delta.dot(b.delta)),
		math.Sqrt(a.whole.dot(b.whole)), math.Sqrt(a.changed.dot(b.changed)),
		math.Sqrt(min(novel, 2)), math.Sqrt(min(novelUsed, 2)),
		math.Sqrt(a.path.dot(b.path)), math.Sqrt(a.name.dot(b.name)),
		max(mention(a, b, index), mention(b, a, index)), coChange(a, b, index),
		flag(a.place.IsTest() != b.place.IsTest()), flag(a.place.Ext == b.place.Ext), min(size(a), size(b)),
	}
}

// mention stands in for an import in any language: one file has the other's name.
func mention(in, of *profile, index *Index) float64 {
	name, _, _ := strings.Cut(path.Base(of.Path), ".")
	t := hash(name, 'i')
	return index.Files.rarity(t) * (flag(in.names[t] != 0) + flag(in.body[t] != 0)) / 2
}

func coChange(a, b *profile, index *Index) float64 {
	const sweeping = 20
	count := func(p, with *profile) (n float64) {
		for _, c := range p.commits {
			_, both := slices.BinarySearch(with.commits, c)
			n += flag(both && len(index.Commits[c].Files) <= sweeping)
		}
		return n
	}
	return math.Sqrt(count(a, b) / (1 + min(count(a, a), count(b, b))))
}
