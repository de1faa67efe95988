package memory

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"

	"beckon/internal/sys/boltfile"
	"beckon/internal/sys/gitdir"
)

// lockTimeout bounds the wait for the store. The longest transaction, one batch of a replay, takes tens of
// milliseconds.
const lockTimeout = 3 * time.Second

var (
	// ErrUnusable means that the file is damaged or was written by a newer beckon. It is left as it is.
	ErrUnusable = errors.New("cannot be used")
	// ErrNotFound means that no record has the id.
	ErrNotFound = errors.New("memory has no such record")
)

// Store is one repository's memory. It opens its file for one transaction at a time, so it needs no
// closing and is safe for concurrent use. Only a write creates the file.
type Store struct {
	dir        memoryDir
	path, root string
	// id is zero unless the repository was at root when the store was found.
	id gitdir.Identity
	// err says why the repository's file could not be found.
	err     error
	secrets []string
	timeout time.Duration
}

// WithShortTimeout returns the store as a hook uses it. It soon gives up on a lock, and so never holds up mail.
func (s Store) WithShortTimeout() *Store {
	s.timeout = 400 * time.Millisecond
	return &s
}

// Path returns where the file is, or will be.
func (s *Store) Path() string { return s.path }

// Root returns the top of the work tree that the store was found from. Records name files from there.
func (s *Store) Root() string { return s.root }

func (s *Store) memoryName() string { return strings.TrimSuffix(filepath.Base(s.path), ".db") }

func (s *Store) file() boltfile.File {
	return boltfile.File{
		Path: s.path, Lock: s.path + ".lock", Timeout: cmp.Or(s.timeout, lockTimeout),
		Freelist: bolt.FreelistMapType, Fill: createBuckets, Damaged: s.damaged,
	}
}

func (s *Store) exists() bool { return s.file().Exists() }

// view does not call read if nothing was ever stored.
func (s *Store) view(read func(*tx) error) error {
	if s.err != nil || !s.exists() {
		return s.err
	}
	return s.transactAndTidy(false, read)
}

func (s *Store) update(change func(*tx) error) error {
	if s.err != nil {
		return s.err
	}
	if err := s.notePlace(); err != nil {
		return err
	}
	return s.transactAndTidy(true, change)
}

// transactAndTidy then does any scrub that an earlier process left undone.
func (s *Store) transactAndTidy(writable bool, fn func(*tx) error) error {
	due := false
	err := s.transact(writable, func(t *tx) error {
		due = t.scrubDue() != nil
		return fn(t)
	})
	if due {
		_ = s.scrub() // It stays due.
	}
	return err
}

func (s *Store) transact(writable bool, fn func(*tx) error) error {
	file := s.file()
	return file.Transact(writable, func(b *bolt.Tx) error {
		return file.Guard(func() error {
			t := &tx{bolt: b, store: s}
			if err := t.checkFormat(); err != nil {
				return err
			}
			t.fail(fn(t))
			if t.err != nil || !writable {
				return t.err
			}
			return b.Commit()
		})
	})
}

func (s *Store) damaged(cause error) error {
	return fmt.Errorf("%s %w: it is damaged (%w); "+
		"restore it from a backup, or move it away and run `beckon replay git`", s.path, ErrUnusable, cause)
}
