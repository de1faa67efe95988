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
		case <-watcher.Errors: //nolint:errcheck // An overflow. The next call makes up for the dropped rings.
		}
	}
}
