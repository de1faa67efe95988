package memory

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/userfile"
)

// A shelf is the folder that has every repository's memory, and a note on each place where beckon has worked.
type shelf string

func shelfIn(stateDir string) shelf { return shelf(filepath.Join(stateDir, "memory")) }

func (sh shelf) path(name string) string { return filepath.Join(string(sh), name) }

// names returns the files of one kind, without their suffix.
func (sh shelf) names(suffix string) (names []string) {
	entries, _ := os.ReadDir(string(sh)) // There may be no memory yet.
	for _, entry := range entries {
		name, found := strings.CutSuffix(entry.Name(), suffix)
		if found {
			names = append(names, name)
		}
	}
	return names
}

// written returns when the memory with this name last changed, or the zero time if it has no file.
func (sh shelf) written(name string) time.Time {
	info, err := os.Stat(sh.path(name + ".db"))
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}

func nameOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

const placeFormat = 1

// A place is the top of a work tree, or a folder that is no repository, with all that have been seen there.
type place struct {
	Version int    `json:"version"`
	Root    string `json:"root"`
	// Tenants has the latest last.
	Tenants []tenant `json:"tenants"`
}

// A tenant is a repository, from when it was first seen at a place.
type tenant struct {
	gitdir.Likeness
	Since time.Time `json:"since"`
	// Memory names its files.
	Memory string `json:"memory"`
	// Tree is the key of the place's own folder.
	Tree string `json:"tree"`
	// Inferred marks one whose memory was found by the commits in it, which the repository at its path may still claim.
	Inferred bool `json:"inferred,omitempty"`
}

// place returns one with no tenants if the note is missing or damaged.
func (sh shelf) place(root string) place {
	p := sh.readPlace(nameOf(root))
	p.Root = root // JSON does not keep a name that is not UTF-8.
	return p
}

func (sh shelf) readPlace(name string) (p place) {
	data, _ := os.ReadFile(sh.path(name + ".place"))
	if json.Unmarshal(data, &p) != nil {
		return place{Version: p.Version}
	}
	return p
}

func (sh shelf) savePlace(p place) error {
	if p.Version > placeFormat {
		return fmt.Errorf("%s %w: a newer beckon wrote it; upgrade beckon", sh.path(nameOf(p.Root)+".place"), ErrUnusable)
	}
	p.Version = placeFormat
	data, err := json.Marshal(p)
	if err != nil {
		return err
	}
	return userfile.Write(sh.path(nameOf(p.Root)+".place"), data)
}

// holder returns the latest tenant, if that is the repository with this identity, and it has not moved.
func (p place) holder(id gitdir.Identity) (t tenant, found bool) {
	if len(p.Tenants) == 0 {
		return tenant{}, false
	}
	t = p.Tenants[len(p.Tenants)-1]
	return t, t.Key == id.Key && t.Folder == strings.ToValidUTF8(id.Folder, "\uFFFD")
}

func (p place) tenantAt(when time.Time) (t tenant, found bool) {
	for _, t := range slices.Backward(p.Tenants) {
		if !t.Since.After(when) {
			return t, true
		}
	}
	return tenant{}, false
}

// tenants returns those of every place, the last seen first. It drops the notes that are of no more use.
func (sh shelf) tenants() (all []tenant) {
	places := map[string]place{}
	for _, name := range sh.names(".place") {
		places[name] = sh.readPlace(name)
		all = append(all, places[name].Tenants...)
	}
	slices.SortFunc(all, func(a, b tenant) int { return b.Taken.Compare(a.Taken) })
	for name, p := range places {
		if len(p.Tenants) > 0 && len(sh.needed(p, all)) == 0 && isGone(p.Root) {
			_ = os.Remove(sh.path(name + ".place")) // It does no harm.
		}
	}
	return all
}

// needed returns the tenants that a card may still name, and those that were the last seen of their memory.
func (sh shelf) needed(p place, all []tenant) []tenant {
	const cardsLast = 90 * 24 * time.Hour
	return slices.DeleteFunc(slices.Clone(p.Tenants), func(t tenant) bool {
		if time.Since(t.Taken) < cardsLast {
			return false
		}
		seenLater := func(o tenant) bool { return o.Memory == t.Memory && o.Key == t.Key && o.Taken.After(t.Taken) }
		return sh.written(t.Memory).IsZero() || slices.ContainsFunc(all, seenLater)
	})
}

func isGone(path string) bool {
	_, err := os.Stat(path)
	return err != nil
}
