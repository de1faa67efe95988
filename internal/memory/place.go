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

// A memoryDir is the folder that has every repository's memory, and a note on each place where beckon has worked.
type memoryDir string

func memoryDirIn(stateDir string) memoryDir { return memoryDir(filepath.Join(stateDir, "memory")) }

func (md memoryDir) path(name string) string { return filepath.Join(string(md), name) }

// names returns the files of one kind, without their suffix.
func (md memoryDir) names(suffix string) (names []string) {
	entries, _ := os.ReadDir(string(md)) // There may be no memory yet.
	for _, entry := range entries {
		name, found := strings.CutSuffix(entry.Name(), suffix)
		if found {
			names = append(names, name)
		}
	}
	return names
}

// written returns when the memory with this name last changed, or the zero time if it has no file.
func (md memoryDir) written(name string) time.Time {
	info, err := os.Stat(md.path(name + ".db"))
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
	// Sightings has the latest last.
	Sightings []sighting `json:"tenants"`
}

// A sighting is of one repository at a place, from when it was first seen there.
type sighting struct {
	gitdir.Likeness
	Since time.Time `json:"since"`
	// Memory names its files.
	Memory string `json:"memory"`
	// Tree is the key of the place's own folder.
	Tree string `json:"tree"`
	// Inferred marks one whose memory was found by the commits in it, which the repository at its path may still claim.
	Inferred bool `json:"inferred,omitempty"`
}

// place returns one with no sightings if the note is missing or damaged.
func (md memoryDir) place(root string) place {
	p := md.readPlace(nameOf(root))
	p.Root = root // JSON does not keep a name that is not UTF-8.
	return p
}

func (md memoryDir) readPlace(name string) (p place) {
	data, _ := os.ReadFile(md.path(name + ".place"))
	if json.Unmarshal(data, &p) != nil {
		return place{Version: p.Version}
	}
	return p
}

func (md memoryDir) savePlace(p place) error {
	if p.Version > placeFormat {
		return fmt.Errorf("%s %w: a newer beckon wrote it; upgrade beckon", md.path(nameOf(p.Root)+".place"),
			ErrUnusable)
	}
	p.Version = placeFormat
	data, err := json.Marshal(p)
	if err != nil {
		return err
	}
	return userfile.Write(md.path(nameOf(p.Root)+".place"), data)
}

// holder returns the latest sighting, if that is the repository with this identity, and it has not moved.
func (p place) holder(id gitdir.Identity) (t sighting, found bool) {
	if len(p.Sightings) == 0 {
		return sighting{}, false
	}
	t = p.Sightings[len(p.Sightings)-1]
	return t, t.Key == id.Key && t.Folder == strings.ToValidUTF8(id.Folder, "\uFFFD")
}

func (p place) sightingAt(when time.Time) (t sighting, found bool) {
	for _, t := range slices.Backward(p.Sightings) {
		if !t.Since.After(when) {
			return t, true
		}
	}
	return sighting{}, false
}

// sightings returns those of every place, the last seen first. It drops the notes that are of no more use.
func (md memoryDir) sightings() (all []sighting) {
	places := map[string]place{}
	for _, name := range md.names(".place") {
		places[name] = md.readPlace(name)
		all = append(all, places[name].Sightings...)
	}
	slices.SortFunc(all, func(a, b sighting) int { return b.Taken.Compare(a.Taken) })
	for name, p := range places {
		if len(p.Sightings) > 0 && len(md.needed(p, all)) == 0 && isGone(p.Root) {
			_ = os.Remove(md.path(name + ".place")) // It does no harm.
		}
	}
	return all
}

// needed returns the sightings that a card may still name, and those that were the last seen of their memory.
func (md memoryDir) needed(p place, all []sighting) []sighting {
	const cardsLast = 90 * 24 * time.Hour
	return slices.DeleteFunc(slices.Clone(p.Sightings), func(t sighting) bool {
		if time.Since(t.Taken) < cardsLast {
			return false
		}
		seenLater := func(o sighting) bool { return o.Memory == t.Memory && o.Key == t.Key && o.Taken.After(t.Taken) }
		return md.written(t.Memory).IsZero() || slices.ContainsFunc(all, seenLater)
	})
}

func isGone(path string) bool {
	_, err := os.Stat(path)
	return err != nil
}
