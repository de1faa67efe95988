package scope

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
)

// Fitter fits the model's weights to turns whose drift is known.
type Fitter struct{ examples []example }

type example struct {
	observation
	unrelated []bool
}

// Add takes a turn, and the paths in it that were not asked for.
func (f *Fitter) Add(turn Turn, drift []string) {
	files := profilesOf(turn)
	e := example{observation: observe(readRequest(turn.Request), files, &turn.Index)}
	for _, p := range files {
		e.unrelated = append(e.unrelated, slices.Contains(drift, p.Path))
	}
	f.examples = append(f.examples, e)
}

// Weights returns the content of weights.json.
func (f *Fitter) Weights() ([]byte, error) { return json.MarshalIndent(f.fit(), "", "  ") }

func (f *Fitter) fit() (m model) {
	const rounds = 2
	var links, matches samples
	for _, e := range f.examples {
		for _, l := range e.links {
			// Whether two planted files belong together is not the question.
			if a, b := e.unrelated[l.a], e.unrelated[l.b]; !a || !b {
				links.add(l.signals, a == b)
			}
		}
		for i, signals := range e.signals {
			matches.add(signals, e.unrelated[i])
		}
	}
	m.Link, m.Match = links.regress(linkSignals), matches.regress(matchSignals)
	for range rounds {
		var revisions samples
		for _, e := range f.examples {
			for i, signals := range m.context(e.observation, m.score(e.observation)) {
				revisions.add(signals, e.unrelated[i])
			}
		}
		m.Rounds = append(m.Rounds, revisions.regress(roundSignals))
	}
	return m
}

type samples struct {
	signals [][]float64
	labels  []float64
}

func (s *samples) add(signals []float64, label bool) {
	s.signals, s.labels = append(s.signals, signals), append(s.labels, flag(label))
}

// regress is logistic regression with a ridge, by Newton's method.
func (s *samples) regress(names string) weights {
	const steps, ridge = 12, 1.0
	columns := append([]string{""}, strings.Fields(names)...)
	n := len(columns)
	line := make([]float64, n)
	for range steps {
		system := make([][]float64, n) // The Hessian, with the gradient as a last column.
		for a := range system {
			system[a] = make([]float64, n+1)
			system[a][a], system[a][n] = ridge, ridge*line[a]
		}
		for i, signals := range s.signals {
			p, x := predict(line, signals), append([]float64{1}, signals...)
			for a := range n {
				system[a][n] += (p - s.labels[i]) * x[a]
				for b := range n {
					system[a][b] += p * (1 - p) * x[a] * x[b]
				}
			}
		}
		for a, step := range solve(system) {
			line[a] -= step
		}
	}
	w := weights{}
	for a, name := range columns {
		w[name] = math.Round(line[a]*1000) / 1000
	}
	return w
}

// solve eliminates without pivoting, which is safe because the matrix is positive definite.
func solve(system [][]float64) []float64 {
	for a, pivot := range system {
		for b, row := range system {
			factor := row[a] / pivot[a]
			if b != a {
				for k := range row {
					row[k] -= factor * pivot[k]
				}
			}
		}
	}
	solution := make([]float64, len(system))
	for a, row := range system {
		solution[a] = row[len(system)] / row[a]
	}
	return solution
}
