package cards

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"beckon/internal/state"
)

// Pauses says where beckon is switched off. It has a small file of its own,
// since every tool call's hook must read it.
type Pauses struct {
	Everywhere bool `json:"everywhere"`
	// Folders are absolute and free of symlinks.
	Folders []string `json:"folders"`
}

const pausesVersion = 1

type pausesFile struct {
	state.Format
	Pauses
}

// Covers reports whether beckon is off for work in dir.
func (p Pauses) Covers(dir string) bool {
	if p.Everywhere || len(p.Folders) == 0 || dir == "" {
		return p.Everywhere
	}
	dir = resolve(dir)
	return slices.ContainsFunc(p.Folders, func(folder string) bool {
		inside, err := filepath.Rel(folder, dir)
		return err == nil && filepath.IsLocal(inside)
	})
}

// Add switches beckon off in a folder, or everywhere if it is "".
func (p *Pauses) Add(folder string) {
	if folder == "" {
		p.Everywhere = true
		return
	}
	folder = resolve(folder)
	if !slices.Contains(p.Folders, folder) {
		p.Folders = append(p.Folders, folder)
	}
}

// Remove switches beckon on in a folder, or everywhere if it is "".
func (p *Pauses) Remove(folder string) error {
	switch {
	case folder == "":
		*p = Pauses{Folders: []string{}}
	case p.Everywhere:
		return errors.New("beckon is off everywhere; run `beckon on --all`")
	}
	coversFolder := func(off string) bool { return Pauses{Folders: []string{off}}.Covers(folder) }
	p.Folders = slices.DeleteFunc(p.Folders, coversFolder)
	return nil
}

func resolve(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}

// Pauses returns where beckon is switched off.
func (s *Store) Pauses() (Pauses, error) {
	path := s.file.Dir.Pauses()
	file := pausesFile{Pauses: Pauses{Folders: []string{}}}
	err := state.Load(path, pausesVersion, &file)
	if err != nil {
		return Pauses{}, fmt.Errorf("%w; delete it to switch beckon on everywhere", err)
	}
	return file.Pauses, nil
}

// EditPauses changes where beckon is switched off, and returns the result.
func (s *Store) EditPauses(edit func(*Pauses) error) (p Pauses, err error) {
	err = s.Update(func(tx *Tx) error { // For its lock.
		p, err = s.Pauses()
		if err != nil {
			return err
		}
		if err := edit(&p); err != nil {
			return err
		}
		// Cards and mail may have been waiting for this.
		tx.db.RingServer()
		for _, session := range tx.LiveSessions() {
			tx.RingSession(session.Origin.Session)
		}
		return state.Save(s.file.Dir.Pauses(), pausesVersion, &pausesFile{Pauses: p})
	})
	return p, err
}
