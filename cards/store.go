package cards

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"beckon/internal/bell"
	"beckon/internal/lockfile"
	"beckon/internal/redact"
	"beckon/internal/text"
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
	tx := &Tx{store: s}
	if err := s.run(tx, writable, fn); err != nil {
		return err
	}
	for path := range tx.bells {
		_ = bell.Ring(path) // The change is stored, and listeners also look without a ring.
	}
	return nil
}

func (s *Store) run(tx *Tx, writable bool, fn func(*Tx) error) error {
	// bbolt polls its own lock only every 50 ms, so processes queue on a side lock.
	release, err := lockfile.Acquire(filepath.Join(s.dir, "cards.lock"), lockPatience)
	if err != nil {
		return fmt.Errorf("open the store: %w", err)
	}
	defer release()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	tx.now = time.Now()

	// If bbolt panics while it opens or rolls back, it keeps its lock on the file, and cannot be closed.
	var file *os.File
	defer func() { lockfile.Abandon(file) }()
	options := &bolt.Options{ReadOnly: !writable, Timeout: lockPatience}
	options.OpenFile = func(path string, flag int, mode fs.FileMode) (_ *os.File, err error) {
		file, err = os.OpenFile(path, flag, mode)
		return file, err
	}

	var db *bolt.DB
	if tx.guard(func() (err error) { db, err = s.openFile(options); return err }); tx.err != nil {
		return tx.err
	}
	defer tx.guard(func() error {
		if tx.bolt != nil {
			_ = tx.bolt.Rollback() // It fails only after a commit.
		}
		return db.Close()
	})
	if tx.guard(func() (err error) { tx.bolt, err = db.Begin(writable); return err }); tx.err != nil {
		return tx.err
	}

	if tx.guard(tx.checkFormat); tx.err != nil {
		return tx.err
	}
	if err := fn(tx); err != nil || tx.err != nil || !tx.dirty {
		return cmp.Or(tx.err, err)
	}
	tx.write(tx.bolt.Commit)
	return tx.err
}

func (s *Store) openFile(options *bolt.Options) (*bolt.DB, error) {
	if info, err := os.Stat(s.path()); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		if err := s.create(); err != nil {
			return nil, fmt.Errorf("create %s: %w", s.path(), err)
		}
	}
	db, err := bolt.Open(s.path(), 0o600, options)
	switch _, refused := errors.AsType[syscall.Errno](err); { // From its lock and its mapping, bbolt returns the system's error bare.
	case err == nil:
		return db, nil
	case refused, errors.Is(err, bolterrors.ErrTimeout):
		return nil, fmt.Errorf("open %s: %w", s.path(), err)
	default:
		return nil, s.damaged(err)
	}
}

// create builds the file aside, so that a crash or a full disk never leaves half a store.
func (s *Store) create() error {
	draft := s.path() + ".new"
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	db, err := bolt.Open(draft, 0o600, nil)
	if err != nil {
		return err
	}
	if err := errors.Join(db.Update(createBuckets), db.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft, s.path()); err != nil {
		return err
	}
	// bbolt syncs only the file, and a power cut that undid the rename would lose every commit since.
	if dir, err := os.Open(s.dir); err == nil {
		_ = dir.Sync() // Not every system can sync a folder.
		_ = dir.Close()
	}
	return nil
}

func (s *Store) damaged(cause error) error {
	return fmt.Errorf("%s %w: it is damaged (%w); restore it from a backup, or move it away to start empty", s.path(), ErrUnusable, cause)
}

func (s *Store) path() string { return filepath.Join(s.dir, "cards.db") }

// clean masks secrets and drops control characters. All stored text passes through it.
func (s *Store) clean(t string) string {
	return strings.TrimSpace(redact.Mask(text.Clean(t), s.secrets...))
}

func (s *Store) line(t string) string { return text.Line(s.clean(t)) }
