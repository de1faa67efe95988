package cards

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"

	"beckon/internal/sys/boltfile"
)

// formatVersion is the layout described here. Raising it takes a migration from every released one.
const formatVersion = 1

// A bucket holds JSON values, or only keys. Parts of a key are joined by "/".
type bucket string

const (
	metaBucket bucket = "meta" // name: the version, counters, what holds for all chats, and the relay's (see machine.go)

	cardsBucket   bucket = "cards"   // card id: Card
	openBucket    bucket = "open"    // card id
	closedBucket  bucket = "closed"  // time/card id
	retiredBucket bucket = "retired" // card id, once pruned, so that it is never used again
	mailboxBucket bucket = "mailbox" // session/card id, while the card has unread mail
	dialogsBucket bucket = "dialogs" // session/card id, until it is known what came of the dialog

	sessionsBucket bucket = "sessions" // session: Session
	liveBucket     bucket = "live"     // session, until it ends

	chatsBucket   bucket = "chats"   // chat: Link
	outboxBucket  bucket = "outbox"  // chat/card id, until the chat shows the latest revision
	postsBucket   bucket = "posts"   // card id/chat: Post
	notesBucket   bucket = "notes"   // chat/number: Note
	targetsBucket bucket = "targets" // chat/button token or message id: Target
	seenBucket    bucket = "seen"    // chat/event id

	agesBucket bucket = "ages" // time/bucket/key, for entries that are pruned by age alone
)

func allBuckets() []bucket {
	return []bucket{
		metaBucket, cardsBucket, openBucket, closedBucket, retiredBucket, mailboxBucket, dialogsBucket, sessionsBucket,
		liveBucket, chatsBucket, outboxBucket, postsBucket, notesBucket, targetsBucket, seenBucket, agesBucket,
	}
}

func createBuckets(tx *bolt.Tx) error {
	for _, b := range allBuckets() {
		if _, err := tx.CreateBucket([]byte(b)); err != nil {
			return err
		}
	}
	return tx.Bucket([]byte(metaBucket)).Put([]byte("version"), []byte(strconv.Itoa(formatVersion)))
}

// Tx is one transaction. Its methods return an error only to refuse what was
// asked. A fault in the file is remembered instead, and fails the whole
// transaction in [Store.Update] or [Store.View].
type Tx struct {
	store *Store
	file  boltfile.File
	bolt  *bolt.Tx
	now   time.Time
	dirty bool
	// scrub means that unmasked text was deleted, which must not stay in the file's free pages.
	scrub bool
	err   error
	bells map[string]bool // To ring after the commit.

	// undo has what was overwritten within calls of Contain, and containing counts those under way.
	undo       []entry
	containing int
	unreadable map[string]bool
}

func (tx *Tx) checkFormat() error {
	version := 0
	if tx.bolt.Bucket([]byte(metaBucket)) != nil {
		version, _ = get[int](tx, metaBucket, "version")
	}
	switch {
	case version > formatVersion:
		return fmt.Errorf("%s %w: a newer beckon wrote it (format %d; this one reads %d); upgrade beckon",
			tx.store.path(), ErrUnusable, version, formatVersion)
	case version < 1:
		return tx.store.damaged(errors.New("no format version"))
	}
	return nil
}

// guard runs a call into bbolt and remembers the first fault.
func (tx *Tx) guard(call func() error) {
	err := tx.file.Guard(call)
	tx.err = cmp.Or(tx.err, err)
}

func (tx *Tx) write(call func() error) {
	tx.dirty = true
	tx.guard(func() error {
		if err := call(); err != nil {
			return fmt.Errorf("write %s: %w", tx.store.path(), err)
		}
		return nil
	})
}

func (tx *Tx) ring(path string) {
	if tx.bells == nil {
		tx.bells = map[string]bool{}
	}
	tx.bells[path] = true
}

// raw returns nil for a missing record. The bytes are valid only until the next write.
func (tx *Tx) raw(b bucket, key string) (data []byte) {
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
func (tx *Tx) set(b bucket, key string, data []byte) error {
	if tx.containing > 0 || len(tx.unreadable) > 0 {
		old := entry{b, key, bytes.Clone(tx.raw(b, key))}
		tx.keepIfUnreadable(old)
		tx.undo = append(tx.undo, old)
	}
	return tx.setRaw(entry{b, key, data})
}

// get takes a record that cannot be read for a missing one.
func get[T any](tx *Tx, b bucket, key string) (value T, found bool) {
	tx.guard(func() error {
		data := tx.raw(b, key)
		if data == nil {
			return nil
		}
		var err error
		value, err = decode[T](data)
		found = err == nil
		if !found {
			tx.noteUnreadable(b, key, err)
		}
		return nil
	})
	return value, found
}

func put[T any](tx *Tx, b bucket, key string, value T) {
	tx.write(func() error {
		data, err := json.Marshal(value)
		if err != nil {
			return err
		}
		return tx.set(b, key, data)
	})
}

func (tx *Tx) has(b bucket, key string) bool { return tx.raw(b, key) != nil }

// index adds key to a bucket of keys, or removes it.
func (tx *Tx) index(b bucket, key string, present bool) {
	switch {
	case present == tx.has(b, key):
	case present:
		put(tx, b, key, true)
	default:
		tx.scrub = tx.scrub || b == metaBucket && strings.HasPrefix(key, typedPrefix)
		tx.write(func() error { return tx.set(b, key, nil) })
	}
}

// keys returns, in order and without the prefix, the keys from prefix+from on that have the prefix.
func (tx *Tx) keys(b bucket, prefix, from string) []string {
	return tx.someKeys(b, prefix, from, math.MaxInt)
}

func (tx *Tx) someKeys(b bucket, prefix, from string, most int) (keys []string) {
	tx.guard(func() error {
		cursor := tx.bolt.Bucket([]byte(b)).Cursor()
		for k, _ := cursor.Seek([]byte(prefix + from)); k != nil && bytes.HasPrefix(k, []byte(prefix)) && len(keys) < most; k, _ = cursor.Next() {
			keys = append(keys, string(k[len(prefix):]))
		}
		return nil
	})
	return keys
}

// timeKey sorts as the time does.
func timeKey(t time.Time) string { return t.UTC().Format("20060102T150405.000000000") }

// Count adds one to a named counter and returns the total.
func (tx *Tx) Count(name string) int {
	n, _ := get[int](tx, metaBucket, "count/"+name)
	put(tx, metaBucket, "count/"+name, n+1)
	return n + 1
}
