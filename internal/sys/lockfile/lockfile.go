// Package lockfile takes locks that the system frees when their holder dies.
package lockfile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// ErrBusy means that another holder kept the lock for the whole wait.
var ErrBusy = errors.New("locked by another process")

// Acquire waits up to timeout for the lock, creating the file and its folder if needed.
func Acquire(path string, timeout time.Duration) (release func(), err error) {
	lock := flock.New(path)
	locked, err := lock.TryLock()
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(filepath.Dir(path), 0o700); err == nil {
			locked, err = lock.TryLock()
		}
	}
	if err == nil && !locked {
		ctx, cancel := context.WithTimeout(context.Background(), timeout)
		defer cancel()
		_, err = lock.TryLockContext(ctx, time.Millisecond)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil, fmt.Errorf("%s: %w", path, ErrBusy)
	}
	if err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

// Held reports whether some process holds the lock now.
func Held(path string) bool {
	lock := flock.New(path)
	defer lock.Close()
	free, err := lock.TryRLock()
	return err == nil && !free
}
