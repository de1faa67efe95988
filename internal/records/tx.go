package records

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"

	"beckon/internal/sys/boltfile"
)

// Tx is one transaction. A fault in the file is remembered, and fails the whole of it.
type Tx struct {
	File
	// Now is when it began.
	Now time.Time

	disk  boltfile.File
	bolt  *bolt.Tx
	dirty bool
	// scrub means that what it deletes must not stay in the file's free pages.
	scrub bool
	err   error
	bells map[string]bool // To ring after the commit.

	// undo has what was overwritten within calls of Contain, and containing counts those under way.
	undo       []entry
	containing int
	unreadable map[string]bool
}

// guard runs a call into bbolt and remembers the first fault.
func (tx *Tx) guard(call func() error) {
	if err := tx.disk.Guard(call); tx.err == nil {
		tx.err = err
	}
}

func (tx *Tx) write(call func() error) {
	tx.dirty = true
	tx.guard(func() error {
		if err := call(); err != nil {
			return fmt.Errorf("write %s: %w", tx.Dir.Cards(), err)
		}
		return nil
	})
}

// Scrub has the pages that the transaction frees overwritten, once it is stored.
func (tx *Tx) Scrub() { tx.scrub = true }

// RingServer tells a running server to look, once the transaction is stored.
func (tx *Tx) RingServer() { tx.Ring(tx.Dir.ServeBell()) }

// Ring rings a bell once the transaction is stored.
func (tx *Tx) Ring(path string) {
	if tx.bells == nil {
		tx.bells = map[string]bool{}
	}
	tx.bells[path] = true
}

// raw returns nil for a missing record. The bytes are valid only until the next write.
func (tx *Tx) raw(b Bucket, key string) (data []byte) {
	tx.guard(func() error {
		data = tx.bolt.Bucket([]byte(b)).Get([]byte(key))
		return nil
	})
	return data
}

func (tx *Tx) setRaw(e entry) error {
	if e.data == nil {
		return tx.bolt.Bucket([]byte(e.bucket)).Delete([]byte(e.key))
	}
	return tx.bolt.Bucket([]byte(e.bucket)).Put([]byte(e.key), e.data)
}

// set is the one way to change a record. With no data, it removes it.
func (tx *Tx) set(b Bucket, key string, data []byte) error {
	if tx.containing > 0 || len(tx.unreadable) > 0 {
		old := entry{b, key, bytes.Clone(tx.raw(b, key))}
		tx.keepIfUnreadable(old)
		tx.undo = append(tx.undo, old)
	}
	return tx.setRaw(entry{b, key, data})
}

// Get takes a record that cannot be read for a missing one.
func Get[T any](tx *Tx, b Bucket, key string) (value T, found bool) {
	tx.guard(func() error {
		data := tx.raw(b, key)
		if data == nil {
			return nil
		}
		var err error
		value, err = decode[T](data)
		found = err == nil
		if !found {
			tx.recordUnreadable(b, key, err)
		}
		return nil
	})
	return value, found
}

// Put stores a record.
func Put[T any](tx *Tx, b Bucket, key string, value T) {
	tx.write(func() error {
		data, err := json.Marshal(value)
		if err != nil {
			return err
		}
		return tx.set(b, key, data)
	})
}

// Has reports whether there is a record, readable or not.
func (tx *Tx) Has(b Bucket, key string) bool { return tx.raw(b, key) != nil }

// Delete removes a record, if it is there.
func (tx *Tx) Delete(b Bucket, key string) {
	if tx.Has(b, key) {
		tx.scrub = tx.scrub || b == Meta && strings.HasPrefix(key, typedPrefix)
		tx.write(func() error { return tx.set(b, key, nil) })
	}
}

// DeleteAll removes the records whose keys have the prefix.
func (tx *Tx) DeleteAll(b Bucket, prefix string) {
	for _, key := range tx.Keys(b, prefix, "") {
		tx.Delete(b, prefix+key)
	}
}

// Index adds key to a bucket of keys, or removes it.
func (tx *Tx) Index(b Bucket, key string, present bool) {
	switch {
	case !present:
		tx.Delete(b, key)
	case !tx.Has(b, key):
		Put(tx, b, key, true)
	}
}

// Keys returns, in order and without the prefix, the keys from prefix+from on that have the prefix.
func (tx *Tx) Keys(b Bucket, prefix, from string) []string {
	return tx.SomeKeys(b, prefix, from, math.MaxInt)
}

// SomeKeys is Keys for at most so many.
func (tx *Tx) SomeKeys(b Bucket, prefix, from string, most int) (keys []string) {
	tx.guard(func() error {
		cursor := tx.bolt.Bucket([]byte(b)).Cursor()
		key, _ := cursor.Seek([]byte(prefix + from))
		for key != nil && bytes.HasPrefix(key, []byte(prefix)) && len(keys) < most {
			keys = append(keys, string(key[len(prefix):]))
			key, _ = cursor.Next()
		}
		return nil
	})
	return keys
}

// LastKeys returns at most so many of a bucket's keys, from its end.
func (tx *Tx) LastKeys(b Bucket, most int) (keys []string) {
	tx.guard(func() error {
		cursor := tx.bolt.Bucket([]byte(b)).Cursor()
		for key, _ := cursor.Last(); key != nil && len(keys) < most; key, _ = cursor.Prev() {
			keys = append(keys, string(key))
		}
		return nil
	})
	return keys
}

// PruneLater has pruning look at a record, once the retention has passed since a moment.
func (tx *Tx) PruneLater(b Bucket, key string, since time.Time) {
	Put(tx, Ages, TimeKey(since)+"/"+string(b)+"/"+key, true)
}

// TimeKey sorts as the time does.
func TimeKey(t time.Time) string { return t.UTC().Format("20060102T150405.000000000") }

// Count adds one to a named counter and returns the total.
func (tx *Tx) Count(name string) int {
	n, _ := Get[int](tx, Meta, "count/"+name)
	Put(tx, Meta, "count/"+name, n+1)
	return n + 1
}
