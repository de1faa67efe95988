package cards

import (
	"context"
	"errors"
	"fmt"
	"time"

	"beckon/internal/records"
	"beckon/internal/state"
	"beckon/internal/sys/bell"
	"beckon/internal/sys/lockfile"
)

// ErrUnusable means that the store's file is damaged or was written by a newer
// beckon. Trying again cannot help, and the file is left as it is.
var ErrUnusable = records.ErrUnusable

// Store is the state that beckon's processes share. It opens its file for one
// transaction at a time, so it needs no closing and is safe for concurrent use.
type Store struct{ file records.File }

// Open returns the store in dir, which is created on first use. The given
// secrets are masked in all stored text, along with the common kinds of secret.
func Open(dir string, secrets ...string) *Store {
	return &Store{records.File{Dir: state.Dir(dir), Secrets: secrets, Clock: time.Now}}
}

// WithClock returns the same store, with another source of the time. A router goes by its store's.
func (s *Store) WithClock(now func() time.Time) *Store {
	file := s.file
	file.Clock = now
	return &Store{file}
}

// Now reads the store's clock.
func (s *Store) Now() time.Time { return s.file.Clock() }

// Tx is one transaction. Its methods return an error only to refuse what was
// asked. A fault in the file is remembered instead, and fails the whole
// transaction in [Store.Update] or [Store.View].
type Tx struct {
	store *Store
	db    *records.Tx
	// said is set within [Tx.AsOf].
	said time.Time
}

// Now is when the transaction began.
func (tx *Tx) Now() time.Time { return tx.db.Now }

// Records is how the router and the relay keep their own records in the same transaction.
func (tx *Tx) Records() *records.Tx { return tx.db }

// Update runs change in one transaction, which is on disk when Update returns
// nil. If change fails, nothing is stored. It must not block or use the Store.
func (s *Store) Update(change func(*Tx) error) error { return s.transact(true, change) }

// View runs read in a transaction that can change nothing.
func (s *Store) View(read func(*Tx) error) error { return s.transact(false, read) }

func (s *Store) transact(writable bool, work func(*Tx) error) error {
	return s.file.Transact(writable, func(db *records.Tx) error { return work(&Tx{store: s, db: db}) })
}

// Claim makes the caller the one process that listens to the chats and applies deadlines.
func (s *Store) Claim() (release func(), err error) {
	// The short wait outlasts a command that is only checking whether the lock is held.
	release, err = lockfile.Acquire(s.file.Dir.ServeLock(), 500*time.Millisecond)
	if errors.Is(err, lockfile.ErrBusy) {
		return nil, fmt.Errorf("another `beckon serve` or `beckon setup` is already running for %s; stop it first "+
			"(if it is the service: `beckon service uninstall`)", s.file.Dir)
	}
	return release, err
}

// Serving reports whether some process holds the lock that Claim takes.
func (s *Store) Serving() bool { return lockfile.Held(s.file.Dir.ServeLock()) }

// Watch calls changed whenever there may be something new to send, until ctx ends.
func (s *Store) Watch(ctx context.Context, changed func()) error {
	return bell.Watch(ctx, s.file.Dir.ServeBell(), changed)
}
