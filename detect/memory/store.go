package memory

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"beckon/internal/gitdir"
	"beckon/internal/lockfile"
)

// lockPatience bounds the wait for the store. The longest transaction, one batch of a replay, takes tens of milliseconds.
const lockPatience = 3 * time.Second

var (
	// ErrUnusable means that the file is damaged or was written by a newer beckon. It is left as it is.
	ErrUnusable = errors.New("cannot be used")
	// ErrNotFound means that no record has the id.
	ErrNotFound = errors.New("memory has no such record")
)

// Store is one repository's memory. It opens its file for one transaction at a time, so it needs no
// closing and is safe for concurrent use. Only a write creates the file.
type Store struct {
	path, root string
	secrets    []string
	patience   time.Duration
}

// For returns the memory, under beckon's state folder, of the repository around dir, which all its work trees share.
// Outside a repository, the folder has its own. It runs nothing. The given secrets are masked, along with the common kinds.
func For(stateDir, dir string, secrets ...string) *Store {
	dir = resolve(dir)
	root := cmp.Or(gitdir.Root(dir), dir)
	// Without a repository, this is where git init would put one, so the memory carries over.
	sum := sha256.Sum256([]byte(resolve(gitdir.Common(root))))
	return &Store{path: filepath.Join(stateDir, "memory", hex.EncodeToString(sum[:8])+".db"), root: root, secrets: secrets}
}

func resolve(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// Hurried returns the store as a hook uses it. It soon gives up on a lock, so that memory never holds up mail.
func (s Store) Hurried() *Store {
	s.patience = 400 * time.Millisecond
	return &s
}

// Path returns where the file is, or will be.
func (s *Store) Path() string { return s.path }

// Root returns the top of the work tree that the store was found from. Records name files from there.
func (s *Store) Root() string { return s.root }

func (s *Store) exists() bool {
	info, err := os.Stat(s.path)
	return !errors.Is(err, fs.ErrNotExist) && (err != nil || info.Size() > 0)
}

// view does not call read if nothing was ever stored.
func (s *Store) view(read func(*tx) error) error {
	if !s.exists() {
		return nil
	}
	return s.transact(false, read)
}

func (s *Store) update(change func(*tx) error) error { return s.transact(true, change) }

func (s *Store) transact(writable bool, fn func(*tx) error) (err error) {
	// bbolt polls its own lock only every 50 ms, so processes queue on a side lock.
	release, err := lockfile.Acquire(s.path+".lock", cmp.Or(s.patience, lockPatience))
	if err != nil {
		return fmt.Errorf("open memory: %w", err)
	}
	defer release()
	// bbolt meets a damaged page with a panic or a fault.
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = s.damaged(fmt.Errorf("%v", cause))
		}
	}()
	db, err := s.open(writable)
	if err != nil {
		return err
	}
	defer db.Close()
	run := db.View
	if writable {
		run = db.Update
	}
	return run(func(b *bolt.Tx) error {
		t := &tx{bolt: b, store: s}
		if err := t.checkFormat(); err != nil {
			return err
		}
		err := fn(t)
		return cmp.Or(t.err, err)
	})
}

func (s *Store) open(writable bool) (*bolt.DB, error) {
	if writable && !s.exists() {
		if err := s.create(); err != nil {
			return nil, fmt.Errorf("create %s: %w", s.path, err)
		}
	}
	db, err := openBolt(s.path, bolt.Options{ReadOnly: !writable, Timeout: cmp.Or(s.patience, lockPatience), FreelistType: bolt.FreelistMapType})
	if _, denied := errors.AsType[*fs.PathError](err); denied || errors.Is(err, bolterrors.ErrTimeout) {
		return nil, fmt.Errorf("open %s: %w", s.path, err)
	}
	if err != nil {
		return nil, s.damaged(err)
	}
	return db, nil
}

// openBolt lets go of the file if bbolt panics at its list of free pages. Otherwise `serve` would keep it locked for good.
func openBolt(path string, options bolt.Options) (db *bolt.DB, err error) {
	var file *os.File
	options.OpenFile = func(name string, flag int, mode fs.FileMode) (_ *os.File, err error) {
		file, err = os.OpenFile(name, flag, mode)
		return file, err
	}
	defer func() {
		if panicked := db == nil && err == nil; panicked && file != nil {
			unlock(file)
			_ = file.Close() // Nothing was written.
		}
	}()
	return bolt.Open(path, 0o600, &options)
}

// create builds the file aside, so that a crash or a full disk never leaves half of one.
func (s *Store) create() error {
	draft := s.path + ".new"
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	db, err := bolt.Open(draft, 0o600, nil)
	if err == nil {
		err = errors.Join(db.Update(createBuckets), db.Close())
	}
	if err != nil {
		return err
	}
	return os.Rename(draft, s.path)
}

func (s *Store) damaged(cause error) error {
	return fmt.Errorf("%s %w: it is damaged (%w); restore it from a backup, or move it away and run `beckon replay git`", s.path, ErrUnusable, cause)
}
