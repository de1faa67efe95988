// Package records is the file in which every beckon process meets: buckets of JSON values, changed one transaction
// at a time. It knows no record's shape. Those belong to cards, the router and the relay, which share a transaction.
package records

import (
	"errors"
	"fmt"
	"strings"
	"time"

	bolt "go.etcd.io/bbolt"

	"beckon/internal/state"
	"beckon/internal/sys/bell"
	"beckon/internal/sys/boltfile"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

// lockTimeout bounds the wait for the file. A transaction takes about a millisecond.
const lockTimeout = 10 * time.Second

// ErrUnusable means that the file is damaged or was written by a newer beckon.
var ErrUnusable = errors.New("cannot be used")

// File is opened for one transaction at a time, so it needs no closing and is safe for concurrent use.
type File struct {
	Dir state.Dir
	// Secrets are masked in all stored text, along with the common kinds of secret.
	Secrets []string
	Clock   func() time.Time
}

// Transact runs work in one transaction, and stores its changes unless it fails.
func (f File) Transact(writable bool, work func(*Tx) error) error {
	tx := &Tx{File: f, disk: boltfile.File{
		Path:    f.Dir.Cards(),
		Lock:    f.Dir.CardsLock(),
		Timeout: lockTimeout,
		Fill:    createBuckets,
		Damaged: f.damaged,
	}}
	err := tx.disk.Transact(writable, func(b *bolt.Tx) error {
		tx.bolt, tx.Now = b, f.Clock()
		return tx.run(work)
	})
	if err != nil {
		return err
	}
	for path := range tx.bells {
		_ = bell.Ring(path) // The change is stored, and listeners also look without a ring.
	}
	if tx.scrub && tx.dirty {
		_ = tx.disk.Scrub() // The change is stored, and the next scrub covers these pages too.
	}
	return nil
}

func (tx *Tx) run(work func(*Tx) error) error {
	tx.guard(tx.checkFormat)
	if tx.err != nil {
		return tx.err
	}
	err := work(tx)
	switch {
	case tx.err != nil: // A fault in the file comes first, since the work's own may follow from it.
		return tx.err
	case err != nil || !tx.dirty:
		return err
	}
	tx.write(tx.bolt.Commit)
	return tx.err
}

func (f File) damaged(cause error) error {
	const advice = "restore it from a backup, or move it away to start empty"
	return fmt.Errorf("%s %w: it is damaged (%w); %s", f.Dir.Cards(), ErrUnusable, cause, advice)
}

// Clean masks secrets and drops control characters. All lasting text passes through it.
func (f File) Clean(s string) string { return strings.TrimSpace(redact.Clean(s, f.Secrets...)) }

// Line is Clean for text that must be on one line.
func (f File) Line(s string) string { return text.Line(f.Clean(s)) }

// Short is Line for text from elsewhere, of which only so much is kept.
func (f File) Short(s string, most int) string { return text.Clip(f.Line(text.Clip(s, 4*most)), most) }
