package turn

import (
	"os"
	"path/filepath"
)

// StartedRoots returns the work trees that have a baseline from `beckon start`.
func StartedRoots(stateDir string) (roots []string) {
	trees := filepath.Join(stateDir, "trees")
	entries, _ := os.ReadDir(trees) // There may be none.
	for _, entry := range entries {
		store := Store{stateDir: stateDir, dir: filepath.Join(trees, entry.Name())}
		if t, err := store.Load(); err == nil && t.Root != "" {
			roots = append(roots, t.Root)
		}
	}
	return roots
}
