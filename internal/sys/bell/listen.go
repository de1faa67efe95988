package bell

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

// A Listener waits for one bell without polling. It suits a process that must exit as soon as it has heard a ring.
type Listener struct {
	path string
	// These say that something in the bell's folder has changed. If the system has
	// no way to spare of telling that, all are nil, and each wait lasts to its limit.
	signals   <-chan os.Signal
	events    <-chan fsnotify.Event
	overflows <-chan error
	stop      func()
}

// Listen begins to listen to a bell, whose folder must exist.
func Listen(path string) *Listener {
	folder := filepath.Dir(path)
	if signals, stop, err := signalChanges(folder); err == nil {
		return &Listener{path: path, signals: signals, stop: stop}
	}
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return &Listener{path: path, stop: func() {}}
	}
	_ = watcher.Add(folder) // If it fails, no event comes.
	stop := func() { _ = watcher.Close() }
	return &Listener{path: path, events: watcher.Events, overflows: watcher.Errors, stop: stop}
}

// Await returns once the bell's value is other than since, or ctx ends, or the limit has passed.
func (l *Listener) Await(ctx context.Context, since string, limit time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for ctx.Err() == nil && Read(l.path) == since {
		select {
		case <-ctx.Done():
		case <-l.signals:
		case <-l.events:
		case <-l.overflows:
		}
	}
}

// Close ends the listening.
func (l *Listener) Close() { l.stop() }
