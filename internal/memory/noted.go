package memory

import (
	"path/filepath"
	"time"
)

// Noted is At for the service, which macOS may keep out of the folder. It reads only the notes that For has left in the
// state folder, and so gives the nearest repository around dir that was known at the time. Dir must be resolved.
func Noted(stateDir, dir string, when time.Time, secrets ...string) (s *Store, found bool) {
	md := memoryDirIn(stateDir)
	for folder := dir; ; folder = filepath.Dir(folder) {
		t, seen := md.place(folder).sightingAt(when)
		if seen && (!t.Plain || folder == dir) {
			return &Store{dir: md, path: md.path(t.Memory + ".db"), root: folder, secrets: secrets}, true
		}
		if folder == filepath.Dir(folder) {
			return nil, false
		}
	}
}
