package scope

import "math"

// A vector weighs terms. Once normalised it has length 1, or no terms.
type vector map[term]float64

// add counts the text's terms of the given kinds.
func (v vector) add(text string, weight float64, kinds ...termKind) {
	var wanted [identifier + 1]bool
	for _, kind := range kinds {
		wanted[kind] = true
	}
	scan(text, func(kind termKind, t term, _ string) {
		if wanted[kind] {
			v[t] += weight
		}
	})
}

// normalise turns counts into weights, in place. A repeat counts for less and less.
func (v vector) normalise(rarity func(term) float64) {
	length := 0.0
	for t, count := range v {
		v[t] = math.Log2(1+math.Abs(count)) * rarity(t)
		length += v[t] * v[t]
	}
	length = math.Sqrt(length)
	for t, weight := range v {
		v[t] = weight / length
		if weight == 0 {
			delete(v, t)
		}
	}
}

func (v vector) dot(other vector) (sum float64) {
	if len(other) < len(v) {
		v, other = other, v
	}
	for t, weight := range v {
		sum += weight * other[t]
	}
	return sum
}

// within is the share of v that the other has at all.
func (v vector) within(other vector) (share float64) {
	for t, weight := range v {
		if other[t] != 0 {
			share += weight * weight
		}
	}
	return share
}
