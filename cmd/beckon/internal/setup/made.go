package setup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"beckon/internal/state"
	"beckon/internal/sys/journal"
)

// made is a file or folder that beckon created among the user's own. Only this tells a
// purge that an empty settings file is not theirs, or where a backup was left.
type made struct {
	Version int    `json:"version"`
	Path    string `json:"path"`
	// Section means that the file is the user's, and only a section of it is beckon's.
	Section bool `json:"section,omitempty"`
}

const madeVersion = 1

func madeJournal(stateDir string) string { return state.Dir(stateDir).Made() }

// noteMade looks for paths and the folders above them. after records those that have appeared since.
func noteMade(stateDir string, paths ...string) (after func()) {
	var missing []string
	for _, path := range paths {
		for path, _ = filepath.Abs(path); !exists(path) && path != filepath.Dir(path); path = filepath.Dir(path) {
			missing = append(missing, path)
		}
	}
	return func() {
		for _, path := range slices.Compact(slices.Sorted(slices.Values(missing))) {
			if exists(path) {
				_ = journal.Append(madeJournal(stateDir), made{Version: madeVersion, Path: path}) // At worst, it stays.
			}
		}
	}
}

// NoteSection records a file that [WriteProtocol] has written to, so that a purge can name it.
func NoteSection(stateDir, path string) {
	path, err := filepath.Abs(path)
	if err != nil || slices.Contains(madeSections(stateDir), path) {
		return
	}
	// A sandbox may forbid this, and the section is written all the same.
	_ = journal.Append(madeJournal(stateDir), made{Version: madeVersion, Path: path, Section: true})
}

func madePaths(stateDir string) []string    { return readMade(stateDir, false) }
func madeSections(stateDir string) []string { return readMade(stateDir, true) }

func readMade(stateDir string, sections bool) (paths []string) {
	for m := range journal.Newest[made](madeJournal(stateDir)) {
		if m.Version == madeVersion && m.Section == sections {
			paths = append(paths, m.Path)
		}
	}
	return paths
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
