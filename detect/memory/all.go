package memory

import (
	"os"
	"path/filepath"
	"strings"
)

// All returns the memory of every repository, for upkeep. These stores do not know their work trees.
func All(stateDir string, secrets ...string) (stores []*Store) {
	dir := filepath.Join(stateDir, "memory")
	entries, _ := os.ReadDir(dir) // There may be no memory yet.
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".db") {
			stores = append(stores, &Store{path: filepath.Join(dir, entry.Name()), secrets: secrets})
		}
	}
	return stores
}
