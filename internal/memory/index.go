package memory

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"
)

// The index is cut into segments of records that arrived together. A write touches only the last segment, so its cost
// does not grow with the store. Terms share a segment's slots, since a key for each would be most of that cost.
// A posting is four more bytes of the term's hash, the record's place in its segment in two, and the term's weight in
// one.
const (
	segmentSize = 2048
	slotBits    = 10
	postingSize = 7
)

// slot names a list of postings: a segment in its high bits, and part of a term's hash in the rest.
type slot uint32

func slotOf(n number, t term) slot {
	const golden = 0x9E3779B97F4A7C15 // The high bits of a short word's hash need mixing.
	return slot(n/segmentSize)<<slotBits | slot(t*golden>>(64-slotBits))
}

func (s slot) key() []byte { return number(s).key() }

func (t *tx) index(n number, terms []weighted) {
	if t.pending == nil {
		t.pending = map[slot][]byte{}
	}
	for _, w := range terms {
		at := slotOf(n, w.term)
		list := binary.BigEndian.AppendUint32(t.pending[at], uint32(w.term))
		t.pending[at] = append(binary.BigEndian.AppendUint16(list, uint16(n%segmentSize)), w.weight)
	}
}

func (t *tx) flush() {
	terms := t.bucket(termBucket)
	for _, at := range slices.Sorted(maps.Keys(t.pending)) {
		t.fail(terms.Put(at.key(), slices.Concat(terms.Get(at.key()), t.pending[at])))
	}
	t.pending = nil
}

func placeIn(posting []byte) number { return number(binary.BigEndian.Uint16(posting[4:])) }

// unindex looks through the whole segment, since a record does not keep all the text that it was indexed by.
func (t *tx) unindex(n number) {
	t.flush()
	for at := slotOf(n, 0); at < slotOf(n+segmentSize, 0); at++ {
		list := t.get(termBucket, at.key())
		kept := make([]byte, 0, len(list))
		for posting := range slices.Chunk(list, postingSize) {
			if placeIn(posting) != n%segmentSize {
				kept = append(kept, posting...)
			}
		}
		if !bytes.Equal(kept, list) {
			t.put(termBucket, at.key(), kept)
		}
	}
}

// A posting says that a record has a term.
type posting struct {
	number number
	weight byte
}

// postings appends a term's to found, in the order of arrival.
func (t *tx) postings(found []posting, wanted term) []posting {
	terms := t.bucket(termBucket)
	for first, last := number(0), t.last(); first <= last; first += segmentSize {
		at := slotOf(first, wanted)
		for _, list := range [][]byte{terms.Get(at.key()), t.pending[at]} {
			for ; len(list) >= postingSize; list = list[postingSize:] {
				if binary.BigEndian.Uint32(list) == uint32(wanted) {
					found = append(found, posting{first + placeIn(list), list[6]})
				}
			}
		}
	}
	return found
}
