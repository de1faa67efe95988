package setup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"beckon/internal/journal"
)

// made is a file or folder that beckon created among the user's own. Only this tells a
// purge that an empty settings file is not theirs, or where a backup was left.
type made struct {
	Version int    `json:"version"`
	Path    string `json:"path"`
}

const madeVersion = 1

func madeJournal(stateDir string) string { return filepath.Join(stateDir, "made.jsonl") }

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
				_ = journal.Append(madeJournal(stateDir), made{madeVersion, path}) // At worst, a purge leaves it.
			}
		}
	}
}

func madePaths(stateDir string) (paths []string) {
	for m := range journal.Newest[made](madeJournal(stateDir)) {
		if m.Version == madeVersion {
			paths = append(paths, m.Path)
		}
	}
	return paths
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
