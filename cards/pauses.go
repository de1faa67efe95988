package cards

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"beckon/internal/sys/userfile"
)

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
	} else if folder = resolve(folder); !slices.Contains(p.Folders, folder) {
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
	p.Folders = slices.DeleteFunc(p.Folders, func(off string) bool { return Pauses{Folders: []string{off}}.Covers(folder) })
	return nil
}

func resolve(dir string) string {
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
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
func (s *Store) EditPauses(edit func(*Pauses) error) (p Pauses, err error) {
	err = s.Update(func(tx *Tx) error { // For its lock.
		if p, err = s.Pauses(); err != nil {
			return err
		}
		if err := edit(&p); err != nil {
			return err
		}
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
