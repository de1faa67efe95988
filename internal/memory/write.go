package memory

import (
	"bytes"
	"fmt"
	"slices"
)

// batchSize keeps a transaction short, since hooks wait for it.
const batchSize = 200

// Add stores records, and returns those that were new, as stored. It masks secrets, cuts long text, notes the files
// and symbols that the text names, and lets each of the owner's decisions supersede the earlier ones on its subject.
// A zero Time means now. It passes over a record that has no Decision, is already there, or was forgotten,
// unless the owner has said it again since.
func (s *Store) Add(records ...Record) (added []Record, err error) {
	indexer := newIndexer()
	for batch := range slices.Chunk(records, batchSize) {
		var entries []entry
		for _, r := range batch {
			if !slices.Contains(Sources(), r.Source) {
				return added, fmt.Errorf("a record has the unknown source %q", r.Source)
			}
			r = s.prepare(r)
			if r.Decision != "" {
				entries = append(entries, indexer.entry(r))
			}
		}
		worth, err := s.worthWriting(entries)
		if err != nil {
			return added, err
		}
		if !worth {
			continue
		}
		var fresh []Record
		if err := s.update(func(t *tx) error { fresh = t.addAll(entries); return nil }); err != nil {
			return added, err
		}
		added = append(added, fresh...)
	}
	return added, nil
}

// worthWriting saves a hook the sync of an empty commit, since most passing requests reverse nothing.
func (s *Store) worthWriting(entries []entry) (worth bool, err error) {
	worth = slices.ContainsFunc(entries, func(e entry) bool { return !e.AmendsOnly })
	if worth || len(entries) == 0 {
		return worth, nil
	}
	err = s.view(func(t *tx) error {
		worth = slices.ContainsFunc(entries, func(e entry) bool { return t.amends(e.Record) })
		return nil
	})
	return worth, err
}

func (t *tx) addAll(entries []entry) (added []Record) {
	t.bucket(recordBucket).FillPercent = 1 // Numbers only grow.
	t.judgeEarlierRecords()
	for _, e := range entries {
		if e.Unenforced && t.amends(e.Record) {
			e.Unenforced = false // It lasts as the decision that it changes did.
		}
		if e.AmendsOnly && e.Unenforced || t.cameByCard(e.Record) || !t.admit(e.Record) {
			continue
		}
		e = t.withoutForgotten(e)
		added = append(added, t.insert(e.Record, e.terms))
	}
	t.flush()
	return added
}

// insert gives a record the next number, and returns it as stored. Its terms wait for a flush.
func (t *tx) insert(record Record, terms []weighted) Record {
	n, err := t.bucket(recordBucket).NextSequence()
	t.fail(err)
	r := stored{Record: record, number: number(n)}
	if r.Source.FromOwner() {
		t.supersede(&r)
	}
	r.During = ""
	t.save(r)
	t.put(idBucket, []byte(r.ID), r.number.key())
	t.put(timeBucket, r.timeKey(string(r.Source)), []byte{})
	t.index(r.number, terms)
	return r.Record
}

// cameByCard reports whether an answer that a client reports is already there, from the DM.
func (t *tx) cameByCard(r Record) bool {
	const recent = 20
	if r.Source != Prompt || r.Intent == "" {
		return false
	}
	return slices.ContainsFunc(t.newest(string(Card), recent), func(key []byte) bool {
		card := t.load(numberIn(key))
		return card.Session == r.Session && card.Intent == r.Intent && card.Decision == r.Decision
	})
}

// admit reports whether to store the record, and clears the way for it.
func (t *tx) admit(r Record) bool {
	repeatable := r.Source.FromOwner() && r.Source != Card
	forgotten := t.get(forgottenBucket, []byte(r.ID))
	if forgotten != nil && (!repeatable || bytes.Compare(stamp(r.Time), forgotten) <= 0) {
		return false
	}
	old, found := t.find(r.ID)
	switch {
	case !found:
		return true
	case r.Source == Commit && old.Ref != r.Ref: // It was rebased.
		old.Ref, old.Head = r.Ref, r.Head
		t.save(old)
	case repeatable && old.SupersededBy != "":
		if later, _ := t.find(old.SupersededBy); r.Time.After(later.Time) { // The owner has come back to it.
			t.remove(old)
			return true
		}
	case repeatable && r.Time.After(old.Time):
		// It stands from the last time that it was said, so that a replay of what came between cannot replace it.
		t.unlist(old)
		t.delete(timeBucket, old.timeKey(string(old.Source)))
		old.Time, old.Unenforced = r.Time, old.Unenforced && r.Unenforced
		t.put(timeBucket, old.timeKey(string(old.Source)), []byte{})
		t.save(old)
	}
	return false
}

// remove takes a record out, and joins the chain of decisions around it.
func (t *tx) remove(r stored) {
	for _, id := range r.Supersedes {
		if earlier, found := t.find(id); found {
			earlier.SupersededBy = r.SupersededBy
			t.save(earlier)
		}
	}
	if later, found := t.find(r.SupersededBy); found {
		others := slices.DeleteFunc(later.Supersedes, func(id string) bool { return id == r.ID })
		later.Supersedes = appendNew(others, r.Supersedes...)
		t.save(later)
	}
	t.delete(recordBucket, r.number.key())
	t.delete(vectorBucket, r.number.key())
	t.delete(idBucket, []byte(r.ID))
	t.delete(timeBucket, r.timeKey(string(r.Source)))
	t.unlist(r)
	t.unindex(r.number)
}

// Unseen returns the keys that MarkSeen was never given. A replay uses them to read each thing once.
func (s *Store) Unseen(keys []string) (unseen []string, err error) {
	const page = 10000
	for batch := range slices.Chunk(slices.Clone(keys), page) {
		err := s.view(func(t *tx) error {
			batch = slices.DeleteFunc(batch, func(key string) bool { return t.get(seenBucket, []byte(key)) != nil })
			return nil
		})
		if err != nil {
			return nil, err
		}
		unseen = append(unseen, batch...)
	}
	return unseen, nil
}

// MarkSeen notes that a replay has read these things, and stored what it made of them.
func (s *Store) MarkSeen(keys ...string) error {
	return s.update(func(t *tx) error {
		for _, key := range keys {
			t.put(seenBucket, []byte(key), []byte{})
		}
		return nil
	})
}
