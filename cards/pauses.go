package cards

import (
	"errors"
	"fmt"
	"slices"

	"beckon/internal/state"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/subpath"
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

// CoversPath is Covers for a path that may have links in it, or another letter case. It looks at the disk.
func (p Pauses) CoversPath(dir string) bool {
	if len(p.Folders) > 0 && dir != "" {
		dir = gitdir.Resolve(dir)
	}
	return p.Covers(dir)
}

// Covers reports whether beckon is off for work in a resolved folder, such as an Origin's.
// It goes by the path alone, since macOS may keep the service out of the folder.
func (p Pauses) Covers(dir string) bool {
	if p.Everywhere || dir == "" {
		return p.Everywhere
	}
	return slices.ContainsFunc(p.Folders, func(folder string) bool { return subpath.Is(folder, dir) })
}

// Add switches beckon off in a folder, or everywhere if it is "".
func (p *Pauses) Add(folder string) {
	if folder == "" {
		p.Everywhere = true
		return
	}
	folder = gitdir.Resolve(folder)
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
	coversFolder := func(off string) bool { return Pauses{Folders: []string{gitdir.Resolve(off)}}.CoversPath(folder) }
	p.Folders = slices.DeleteFunc(p.Folders, coversFolder)
	return nil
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
