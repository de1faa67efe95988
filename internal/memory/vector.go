package memory

import (
	"encoding/binary"
	"math"
	"slices"
)

const modelKey = "model"

// SetVectors attaches embeddings to records, by id. Those of any other model are dropped, since they cannot be
// compared.
func (s *Store) SetVectors(model string, vectors map[string][]float32) error {
	return s.update(func(t *tx) error {
		if string(t.get(metaBucket, []byte(modelKey))) != model {
			t.fail(t.bolt.DeleteBucket([]byte(vectorBucket)))
			if _, err := t.bolt.CreateBucket([]byte(vectorBucket)); err != nil {
				return err
			}
			t.put(metaBucket, []byte(modelKey), []byte(model))
		}
		for id, vector := range vectors {
			if key := t.get(idBucket, []byte(id)); key != nil {
				data, err := binary.Append(nil, binary.LittleEndian, vector)
				t.fail(err)
				t.put(vectorBucket, slices.Clone(key), data)
			}
		}
		return nil
	})
}

// WithoutVector returns up to n records that have no embedding by the model, the last to arrive first.
func (s *Store) WithoutVector(model string, n int) (records []Record, err error) {
	err = s.view(func(t *tx) error {
		same := string(t.get(metaBucket, []byte(modelKey))) == model
		cursor := t.bucket(recordBucket).Cursor()
		for key, _ := cursor.Last(); key != nil && len(records) < n; key, _ = cursor.Prev() {
			if !same || t.get(vectorBucket, key) == nil {
				records = append(records, t.load(numberIn(key)).Record)
			}
		}
		return nil
	})
	return records, err
}

// fuse joins the hits by words with the records nearest to the query's vector, by reciprocal rank.
func (t *tx) fuse(hits []Hit, q Query, m matches, most int) []Hit {
	if len(q.Vector) == 0 {
		return hits
	}
	nearness := make([]float32, len(m.score))
	t.fail(t.bucket(vectorBucket).ForEach(func(key, data []byte) error {
		nearness[numberIn(key)] = cosine(q.Vector, data)
		return nil
	}))
	nearest := m.best(nearness, most)
	if len(nearest) == 0 {
		return hits
	}
	credit := func(place int) float64 { return 1 / float64(10+place) }
	for place := range hits {
		hits[place].Score = credit(place)
	}
	for place, n := range nearest {
		r := t.load(n).Record
		if at := slices.IndexFunc(hits, func(h Hit) bool { return h.ID == r.ID }); at >= 0 {
			hits[at].Score += credit(place)
		} else {
			hits = append(hits, Hit{Record: r, Score: credit(place), Coverage: float64(m.coverage[n])})
		}
	}
	return hits
}

// cosine is 0 for vectors that cannot be compared.
func cosine(a []float32, data []byte) float32 {
	if len(data) != 4*len(a) {
		return 0
	}
	var dot, aa, bb float32
	for i, x := range a {
		y := math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
		dot, aa, bb = dot+x*y, aa+x*x, bb+y*y
	}
	if c := float64(dot) / math.Sqrt(float64(aa)*float64(bb)); c > 0 {
		return float32(c)
	}
	return 0
}
