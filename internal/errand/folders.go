package errand

import (
	"os"
	"path/filepath"
	"slices"

	"beckon/cards"
	"beckon/internal/sys/subpath"
)

// RecordFolders tells the router, and through it a hub, where the owner may start a session here.
// It must come before any chat is read, or a `new` that was typed meanwhile would find no folder.
func (r Runner) RecordFolders(tx *cards.Tx) error {
	var shown []string
	for _, folder := range r.Config.Start.Folders {
		shown = append(shown, withTilde(folder))
	}
	tx.SetFolders("", shown)
	return nil
}

// ListedFolder returns the absolute path of an errand's folder, if this machine's own config lists it.
func (r Runner) ListedFolder(f cards.Folder) (path string, listed bool) {
	i := slices.IndexFunc(r.Config.Start.Folders, func(folder string) bool { return withTilde(folder) == f.Path })
	if i < 0 {
		return "", false
	}
	return r.Config.Start.Folders[i], true
}

func withTilde(folder string) string {
	home, _ := os.UserHomeDir() // Without one, no folder is in it.
	if rest, inside := subpath.Name(home, folder); inside {
		return filepath.Join("~", rest)
	}
	return folder
}
