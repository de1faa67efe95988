package cards

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"

	"beckon/internal/sys/bell"
	"beckon/internal/sys/boltfile"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

// lockPatience bounds the wait for the store. A transaction takes about a millisecond.
const lockPatience = 10 * time.Second

// ErrUnusable means that the store's file is damaged or was written by a newer
// beckon. Trying again cannot help, and the file is left as it is.
var ErrUnusable = errors.New("cannot be used")

// Store is the state that beckon's processes share. It opens its file for one
// transaction at a time, so it needs no closing and is safe for concurrent use.
type Store struct {
	dir     string
	secrets []string
}

// Open returns the store in dir, which is created on first use. The given
// secrets are masked in all stored text, along with the common kinds of secret.
func Open(dir string, secrets ...string) *Store {
	return &Store{dir: dir, secrets: secrets}
}

// Update runs change in one transaction, which is on disk when Update returns
// nil. If change fails, nothing is stored. It must not block or use the Store.
func (s *Store) Update(change func(*Tx) error) error { return s.transact(true, change) }

// View runs read in a transaction that can change nothing.
func (s *Store) View(read func(*Tx) error) error { return s.transact(false, read) }

func (s *Store) transact(writable bool, fn func(*Tx) error) error {
	tx := &Tx{store: s, file: boltfile.File{
		Path: s.path(), Lock: filepath.Join(s.dir, "cards.lock"), Patience: lockPatience, Fill: createBuckets, Damaged: s.damaged,
	}}
	err := tx.file.Transact(writable, func(b *bolt.Tx) error {
		tx.bolt, tx.now = b, time.Now()
		if tx.guard(tx.checkFormat); tx.err != nil {
			return tx.err
		}
		if err := fn(tx); err != nil || tx.err != nil || !tx.dirty {
			return cmp.Or(tx.err, err)
		}
		tx.write(b.Commit)
		return tx.err
	})
	if err != nil {
		return err
	}
	for path := range tx.bells {
		_ = bell.Ring(path) // The change is stored, and listeners also look without a ring.
	}
	if tx.scrub && tx.dirty {
		_ = tx.file.Scrub() // The change is stored, and the next scrub covers these pages too.
	}
	return nil
}

func (s *Store) damaged(cause error) error {
	return fmt.Errorf("%s %w: it is damaged (%w); restore it from a backup, or move it away to start empty", s.path(), ErrUnusable, cause)
}

func (s *Store) path() string { return filepath.Join(s.dir, "cards.db") }

// clean masks secrets and drops control characters. All stored text passes through it.
func (s *Store) clean(t string) string {
	return strings.TrimSpace(redact.Clean(t, s.secrets...))
}

func (s *Store) line(t string) string { return text.Line(s.clean(t)) }
