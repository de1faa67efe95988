// Package bell lets one process tell another to look again, through a file.
// A bell carries no data, and a ring may be missed, so every listener also
// looks now and then by itself.
package bell

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// Ring gives the bell a value that it never had before.
func Ring(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// No truncation: a reader must never see an empty file between two rings.
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(rand.Text())
	return errors.Join(err, f.Close())
}

// Read returns the bell's value, which is empty until it first rings.
func Read(path string) string {
	value, _ := os.ReadFile(path)
	return string(value)
}

// Watch calls rung after each ring until ctx ends. The bell must be alone in its folder.
func Watch(ctx context.Context, path string, rung func()) error {
	if err := Ring(path); err != nil {
		return fmt.Errorf("watch %s: %w", path, err)
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("watch %s: %w", path, err)
	}
	defer func() { _ = watcher.Close() }()
	if err := watcher.Add(filepath.Dir(path)); err != nil {
		return fmt.Errorf("watch %s: %w", path, err)
	}
	for {
		rung() // The first call covers rings from before the watch began.
		select {
		case <-ctx.Done():
			return nil
		case <-watcher.Events:
		case <-watcher.Errors: //nolint:errcheck // An overflow: rings were dropped, and the next call makes up for them.
		}
	}
}

// A Listener waits for one bell without polling.
type Listener struct {
	path string
	// watcher is nil if the system had none to spare. Each wait then lasts to its limit.
	watcher *fsnotify.Watcher
}

// Listen begins to listen to a bell, whose folder must exist.
func Listen(path string) *Listener {
	l := &Listener{path: path}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return l
	}
	if err := watcher.Add(filepath.Dir(path)); err != nil {
		_ = watcher.Close()
		return l
	}
	l.watcher = watcher
	return l
}

// Await returns once the bell's value is other than since, or ctx ends, or the limit has passed.
func (l *Listener) Await(ctx context.Context, since string, limit time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var (
		events    <-chan fsnotify.Event
		overflows <-chan error
	)
	if l.watcher != nil {
		events, overflows = l.watcher.Events, l.watcher.Errors
	}
	for ctx.Err() == nil && Read(l.path) == since {
		select {
		case <-ctx.Done():
		case <-events:
		case <-overflows:
		}
	}
}

// Close ends the listening.
func (l *Listener) Close() {
	if l.watcher != nil {
		_ = l.watcher.Close()
	}
}
