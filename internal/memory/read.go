package memory

import (
	"bytes"
	"fmt"
	"path"
	"slices"
)

// InForce returns all of the owner's decisions that last and are not superseded, newest first.
func (s *Store) InForce() (records []Record, err error) {
	err = s.view(func(t *tx) error {
		cursor, prefix := t.bucket(timeBucket).Cursor(), []byte(inForceList+"\x00")
		for key, data := cursor.Seek(prefix); bytes.HasPrefix(key, prefix); key, data = cursor.Next() {
			var r Record
			t.decode(data, &r)
			if r.InForce() { // The first release listed all of the owner's word.
				records = append(records, r)
			}
		}
		return nil
	})
	slices.Reverse(records)
	return records, err
}

// AnswerTo returns the latest answer to the very same question that is not in force, but may still be of use.
func (s *Store) AnswerTo(question string) (answer Record, found bool, err error) {
	const recent = 200
	err = s.view(func(t *tx) error {
		for _, key := range t.newest(unenforcedList, recent) {
			if r := t.load(numberIn(key)); r.Intent == question && r.Source != Plan {
				answer, found = r.Record, !r.choice().IsAboutTheWork()
				break
			}
		}
		return nil
	})
	return answer, found, err
}

// Recent returns the newest n records from a source, newest first.
func (s *Store) Recent(source Source, n int) (records []Record, err error) {
	err = s.view(func(t *tx) error {
		for _, key := range t.newest(string(source), n) {
			records = append(records, t.load(numberIn(key)).Record)
		}
		return nil
	})
	return records, err
}

// newest returns the time and number of the last n in a list, newest first. They are valid until the transaction ends.
func (t *tx) newest(list string, n int) (keys [][]byte) {
	cursor, prefix := t.bucket(timeBucket).Cursor(), []byte(list+"\x00")
	if t.bolt.Writable() { // Prev stops at a page that this transaction has emptied, and Next does not.
		for key, _ := cursor.Seek(prefix); bytes.HasPrefix(key, prefix); key, _ = cursor.Next() {
			keys = append(keys, key[len(prefix):])
		}
		slices.Reverse(keys)
		return keys[:min(len(keys), n)]
	}
	key, _ := cursor.Seek([]byte(list + "\x01"))
	if key == nil {
		key, _ = cursor.Last()
	} else {
		key, _ = cursor.Prev()
	}
	for ; len(keys) < n && bytes.HasPrefix(key, prefix); key, _ = cursor.Prev() {
		keys = append(keys, key[len(prefix):])
	}
	return keys
}

// Touching returns the records that changed or named a file, or any file in a folder, newest first.
// Of more than n, it takes the first that was stored and the last ones. A bare file name matches in every folder.
func (s *Store) Touching(file string, n int) (records []Record, err error) {
	err = s.view(func(t *tx) error {
		found := t.postings(nil, fileTerm.of(path.Clean(file)))
		if n > 0 && len(found) > n {
			found = slices.Delete(found, 1, len(found)-n+1)
		}
		for _, p := range slices.Backward(found) {
			records = append(records, t.load(p.number).Record)
		}
		return nil
	})
	slices.SortStableFunc(records, func(a, b Record) int { return b.Time.Compare(a.Time) })
	return records, err
}

// Get returns the record with an id, or ErrNotFound.
func (s *Store) Get(id string) (Record, error) {
	var r stored
	err := s.view(func(t *tx) error { r, _ = t.find(id); return nil })
	if err == nil && r.ID == "" {
		err = notFound(id)
	}
	return r.Record, err
}

func notFound(id string) error { return fmt.Errorf("%w: %q", ErrNotFound, id) }

// Each calls visit for every record, in the order of arrival. The store is not locked while visit runs.
func (s *Store) Each(visit func(Record) error) error {
	const page = 500
	for next := number(0); ; {
		var records []Record
		err := s.view(func(t *tx) error {
			cursor := t.bucket(recordBucket).Cursor()
			for key, _ := cursor.Seek(next.key()); key != nil && len(records) < page; key, _ = cursor.Next() {
				records, next = append(records, t.load(numberIn(key)).Record), numberIn(key)+1
			}
			return nil
		})
		if err != nil || len(records) == 0 {
			return err
		}
		for _, r := range records {
			if err := visit(r); err != nil {
				return err
			}
		}
	}
}
