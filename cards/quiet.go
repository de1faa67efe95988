package cards

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"beckon/internal/userfile"
)

// NoteTyping records that the owner has just typed a prompt in a session, and so is at the desk.
func (tx *Tx) NoteTyping(session string) {
	put(tx, metaBucket, "typed", tx.now)
	tx.EditSession(session, func(s *Session) { s.Typed = tx.now })
}

// LastTyping returns when the owner last typed a prompt in any session.
func (tx *Tx) LastTyping() time.Time {
	at, _ := get[time.Time](tx, metaBucket, "typed")
	return at
}

// Mute holds all pushes until a moment. A past one lifts the mute.
func (tx *Tx) Mute(until time.Time) {
	put(tx, metaBucket, "muted", until)
	tx.ring(tx.store.serverBell())
}

// MutedUntil returns when the mute ends, or ended.
func (tx *Tx) MutedUntil() time.Time {
	until, _ := get[time.Time](tx, metaBucket, "muted")
	return until
}

// Pass is a critical card's passage through quiet hours.
type Pass struct {
	Card string    `json:"card"`
	At   time.Time `json:"at"`
}

// LastPass returns a session's latest pass. Cards of no session share one.
func (tx *Tx) LastPass(session string) Pass {
	pass, _ := get[Pass](tx, metaBucket, "pass/"+session)
	return pass
}

// UsePass records that the card is passing quiet hours now.
func (tx *Tx) UsePass(c Card) {
	if tx.LastPass(c.Origin.Session).Card != c.ID {
		put(tx, metaBucket, "pass/"+c.Origin.Session, Pass{Card: c.ID, At: tx.now})
	}
}

// Pauses says where beckon is switched off. It has a small file of its own,
// since every tool call's hook must read it.
type Pauses struct {
	Everywhere bool `json:"everywhere"`
	// Folders are absolute and free of symlinks.
	Folders []string `json:"folders"`
}

type pausesFile struct {
	Version int `json:"version"`
	Pauses
}

// Covers reports whether beckon is off for work in dir.
func (p Pauses) Covers(dir string) bool {
	if p.Everywhere || len(p.Folders) == 0 || dir == "" {
		return p.Everywhere
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	return slices.ContainsFunc(p.Folders, func(folder string) bool {
		inside, err := filepath.Rel(folder, dir)
		return err == nil && filepath.IsLocal(inside)
	})
}

func (s *Store) pausesPath() string { return filepath.Join(s.dir, "off.json") }

// Pauses returns where beckon is switched off.
func (s *Store) Pauses() (Pauses, error) {
	file := pausesFile{Version: 1, Pauses: Pauses{Folders: []string{}}}
	data, err := os.ReadFile(s.pausesPath())
	if errors.Is(err, fs.ErrNotExist) {
		return file.Pauses, nil
	}
	if err == nil && (json.Unmarshal(data, &file) != nil || file.Version != 1) {
		return Pauses{}, fmt.Errorf("%s is damaged or from a newer beckon; delete it to switch beckon on everywhere", s.pausesPath())
	}
	return file.Pauses, err
}

// EditPauses changes where beckon is switched off, and returns the result.
func (s *Store) EditPauses(edit func(*Pauses)) (p Pauses, err error) {
	err = s.Update(func(tx *Tx) error { // For its lock.
		if p, err = s.Pauses(); err != nil {
			return err
		}
		edit(&p)
		data, err := json.Marshal(pausesFile{Version: 1, Pauses: p})
		if err != nil {
			return err
		}
		// Cards and mail may have been waiting for this.
		tx.ring(s.serverBell())
		for _, session := range tx.LiveSessions() {
			tx.RingSession(session.Origin.Session)
		}
		return userfile.Write(s.pausesPath(), data)
	})
	return p, err
}
