// Package boltfile shares a bbolt file among processes, each of which opens it for one transaction at a time.
package boltfile

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"syscall"
	"time"

	bolt "go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"

	"beckon/internal/sys/lockfile"
)

// File is a database that is created on first use.
type File struct {
	Path string
	// Lock is a file beside it that processes queue on, since bbolt polls its own lock only every 50 ms.
	Lock     string
	Timeout  time.Duration
	Freelist bolt.FreelistType
	// Fill sets up a new database.
	Fill func(*bolt.Tx) error
	// Damaged words the error for a file that cannot be read as a database.
	Damaged func(cause error) error
}

// Transact runs work in a transaction, and rolls it back unless work has committed it.
// Work must Guard its calls into bbolt.
func (f File) Transact(writable bool, work func(*bolt.Tx) error) error {
	release, err := lockfile.Acquire(f.Lock, f.Timeout)
	if err != nil {
		return fmt.Errorf("open %s: %w", filepath.Base(f.Path), err)
	}
	defer release()
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))

	// If bbolt panics while it opens or rolls back, it keeps its lock on the file, and cannot be closed.
	var opened *os.File
	defer func() { abandon(opened) }()
	options := &bolt.Options{ReadOnly: !writable, Timeout: f.Timeout, FreelistType: f.Freelist}
	options.OpenFile = func(path string, flag int, mode fs.FileMode) (_ *os.File, err error) {
		opened, err = os.OpenFile(path, flag, mode)
		return opened, err
	}

	var (
		db *bolt.DB
		tx *bolt.Tx
	)
	if err := f.Guard(func() (err error) { db, err = f.open(options); return err }); err != nil {
		return err
	}
	defer func() {
		_ = f.Guard(func() error { // The outcome is settled by now.
			if tx != nil {
				_ = tx.Rollback() // It fails only after a commit.
			}
			return db.Close()
		})
	}()
	if err := f.Guard(func() (err error) { tx, err = db.Begin(writable); return err }); err != nil {
		return err
	}
	return work(tx)
}

// Guard runs a call into bbolt, which maps the file and trusts it, so that damage shows as a panic.
func (f File) Guard(call func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = f.Damaged(fmt.Errorf("%v", cause))
		}
	}()
	return call()
}

// Exists is also true of a file that cannot be looked at, which must not be replaced.
func (f File) Exists() bool {
	info, err := os.Stat(f.Path)
	return !errors.Is(err, fs.ErrNotExist) && (err != nil || info.Size() > 0)
}

func (f File) open(options *bolt.Options) (*bolt.DB, error) {
	if !f.Exists() {
		if err := f.create(); err != nil {
			return nil, fmt.Errorf("create %s: %w", f.Path, err)
		}
	}
	db, err := bolt.Open(f.Path, 0o600, options)
	// From its lock and its mapping, bbolt returns the system's error bare.
	switch _, refused := errors.AsType[syscall.Errno](err); {
	case err == nil:
		return db, nil
	case refused, errors.Is(err, bolterrors.ErrTimeout):
		return nil, fmt.Errorf("open %s: %w", f.Path, err)
	default:
		return nil, f.Damaged(err)
	}
}

// create builds the file aside, so that a crash or a full disk never leaves half of one.
func (f File) create() error {
	draft := f.Path + ".new"
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	db, err := bolt.Open(draft, 0o600, nil)
	if err != nil {
		return err
	}
	if err := errors.Join(db.Update(f.Fill), db.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft, f.Path); err != nil {
		return err
	}
	// bbolt syncs only the file, and a power cut that undid the rename would lose every commit since.
	if dir, err := os.Open(filepath.Dir(f.Path)); err == nil {
		_ = dir.Sync() // Not every system can sync a folder.
		_ = dir.Close()
	}
	return nil
}

// abandon unlocks and closes a file that bbolt could not. It does nothing to one that is nil or closed.
func abandon(file *os.File) {
	if conn, err := file.SyscallConn(); err == nil && conn.Control(unlock) == nil {
		_ = file.Close()
	}
}
