package scope

import (
	_ "embed"
	"encoding/json"
	"math"
	"strings"
	"sync"
)

// weightsFile is written by `go run ./cmd/beckon/internal/bench/refit`.
//
//go:embed weights.json
var weightsFile []byte

// A model is a chain of logistic regressions. Link says whether two files belong
// together, and Match whether one is unrelated to the request. Each of Rounds
// then revises that by how the file is linked to those that now seem requested.
type model struct {
	Link   weights   `json:"link"`
	Match  weights   `json:"match"`
	Rounds []weights `json:"rounds"`
}

// weights are by the signal's name, and "" is the constant.
type weights map[string]float64

var fitted = sync.OnceValue(func() (m model) {
	if err := json.Unmarshal(weightsFile, &m); err != nil {
		panic(err) // It is part of the program, and every test reads it.
	}
	return m
})

// of returns the regression as a function of signals in the order of their names.
func (w weights) of(names string) func(signals []float64) float64 {
	line := []float64{w[""]}
	for name := range strings.FieldsSeq(names) {
		line = append(line, w[name])
	}
	return func(signals []float64) float64 { return predict(line, signals) }
}

func predict(line, signals []float64) float64 {
	sum := line[0]
	for k, x := range signals {
		sum += line[k+1] * x
	}
	return 1 / (1 + math.Exp(-sum))
}

func logit(p float64) float64 {
	const least = 1e-4
	p = min(max(p, least), 1-least)
	return math.Log(p / (1 - p))
}

type score struct {
	// unrelated is a probability, and match is how alike the file and the request are, from 0 to 1.
	unrelated, match float64
	// partner is the file that vouches for it most, or -1.
	partner int
}

func (m model) score(o observation) []score {
	scores := make([]score, len(o.signals))
	match := m.Match.of(matchSignals)
	for i, signals := range o.signals {
		scores[i] = score{unrelated: match(signals), match: o.matches[i]}
	}
	for _, round := range m.Rounds {
		revise := round.of(roundSignals)
		for i, signals := range m.context(o, scores) {
			scores[i].unrelated = revise(signals)
		}
	}
	return scores
}

const roundSignals = "before match support support-odds mean-support dragged alone behind-best " +
	"files leads chain chain-odds lead-match chain*match"

// context gives each file's signals for the next round, and sets its partner.
func (m model) context(o observation, scores []score) [][]float64 {
	const manyFiles = 8
	type ties struct{ support, sum, weight, dragged float64 }
	all := make([]ties, len(scores))
	best, second := 1.0, 1.0
	for i, s := range scores {
		best, second = min(best, s.unrelated), min(second, max(best, s.unrelated))
		scores[i].partner = -1
	}
	linked := m.Link.of(linkSignals)
	for _, l := range o.links {
		strength := linked(l.signals)
		for _, ends := range [][2]int{{l.a, l.b}, {l.b, l.a}} {
			t, requested := &all[ends[0]], 1-scores[ends[1]].unrelated
			if strength*requested > t.support {
				t.support, scores[ends[0]].partner = strength*requested, ends[1]
			}
			t.sum, t.weight = t.sum+strength*requested, t.weight+requested
			t.dragged = max(t.dragged, strength*(1-requested))
		}
	}
	chain, lead := m.chains(o)
	match := m.Match.of(matchSignals)
	rows := make([][]float64, len(scores))
	for i, t := range all {
		own, rival := scores[i].unrelated, best
		if own == best {
			rival = second
		}
		others := flag(len(scores) > 1)
		rows[i] = []float64{
			logit(own), logit(match(o.signals[i])),
			t.support, others * logit(t.support) / 4, t.sum / (t.weight + 0.1), t.dragged,
			1 - others, others * logit(rival) / 4, math.Log(float64(min(len(scores), manyFiles))),
			flag(i == lead), chain[i], flag(i != lead) * logit(chain[i]) / 4,
			math.Log(o.matches[lead]+matchFloor) / 2, chain[i] * logit(match(o.signals[i])),
		}
	}
	return rows
}

// chains finds the file that best matches the request, and how strongly each file is tied to it, directly or
// through others. Without this, a few unrelated files that belong together would vouch for each other.
func (m model) chains(o observation) (strength []float64, lead int) {
	const hops = 3
	match, linked := m.Match.of(matchSignals), m.Link.of(linkSignals)
	for i := range o.signals {
		if match(o.signals[i]) < match(o.signals[lead]) {
			lead = i
		}
	}
	strength = make([]float64, len(o.signals))
	if len(strength) == 0 {
		return nil, 0
	}
	strength[lead] = 1
	for range hops {
		for _, l := range o.links {
			tie := linked(l.signals)
			strength[l.a], strength[l.b] = max(strength[l.a], tie*strength[l.b]), max(strength[l.b], tie*strength[l.a])
		}
	}
	return strength, lead
}
