package memory

import (
	"bytes"
	"encoding/binary"
	"iter"
	"maps"
	"slices"
)

// The index is cut into segments of records that arrived together. A write touches only the last segment, so its cost
// does not grow with the store. A posting is a record's place in its segment, in two bytes, and the term's weight in one.
const (
	segmentSize = 2048
	postingSize = 3
)

func termKey(n number, term string) []byte { return append((n / segmentSize).key(), term...) }

func (t *tx) index(n number, terms map[string]byte) {
	if t.pending == nil {
		t.pending = map[string][]byte{}
	}
	segment := string(termKey(n, ""))
	for term, weight := range terms {
		key := segment + term
		t.pending[key] = append(binary.BigEndian.AppendUint16(t.pending[key], uint16(n%segmentSize)), weight)
	}
}

// flush writes in the order of the keys, which bbolt needs to be quick.
func (t *tx) flush() {
	terms := t.bucket(termBucket)
	terms.FillPercent = 0.8
	for _, key := range slices.Sorted(maps.Keys(t.pending)) {
		t.fail(terms.Put([]byte(key), slices.Concat(terms.Get([]byte(key)), t.pending[key])))
	}
	t.pending = nil
}

// unindex looks through the whole segment, since a record does not keep all the text that it was indexed by.
func (t *tx) unindex(n number) {
	t.flush()
	changed, prefix := map[string][]byte{}, termKey(n, "")
	cursor := t.bucket(termBucket).Cursor()
	for key, list := cursor.Seek(prefix); bytes.HasPrefix(key, prefix); key, list = cursor.Next() {
		for i := 0; i < len(list); i += postingSize {
			if number(binary.BigEndian.Uint16(list[i:])) == n%segmentSize {
				changed[string(key)] = slices.Concat(list[:i], list[i+postingSize:])
			}
		}
	}
	for key, list := range changed {
		if len(list) == 0 {
			t.delete(termBucket, []byte(key))
		} else {
			t.put(termBucket, []byte(key), list)
		}
	}
}

// postings are a term's, by segment.
type postings [][]byte

func (t *tx) postings(term string) (p postings) {
	terms := t.bucket(termBucket)
	for n, last := number(0), t.last(); n <= last; n += segmentSize {
		key := termKey(n, term)
		list := terms.Get(key)
		if more := t.pending[string(key)]; more != nil {
			list = slices.Concat(list, more)
		}
		p = append(p, list)
	}
	return p
}

func (p postings) count() (n int) {
	for _, list := range p {
		n += len(list) / postingSize
	}
	return n
}

func (p postings) all() iter.Seq2[number, byte] {
	return func(yield func(number, byte) bool) {
		for segment, list := range p {
			for ; len(list) >= postingSize; list = list[postingSize:] {
				if !yield(number(segment*segmentSize)+number(binary.BigEndian.Uint16(list)), list[2]) {
					return
				}
			}
		}
	}
}
