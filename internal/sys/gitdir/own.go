package gitdir

import (
	"os"
	"path/filepath"
	"strings"
	"time"
)

// ownCommon is Common, free of symlinks, for a work tree that the repository owns to. Otherwise it is "".
// Any folder can point at any repository, so only what that repository says of the folder counts.
func ownCommon(root string) string {
	link := filepath.Join(root, ".git")
	if info, err := os.Lstat(link); err == nil && info.IsDir() {
		return link
	}
	folder := Resolve(Folder(root))
	if filepath.Base(filepath.Dir(folder)) == "worktrees" && readLine(filepath.Join(folder, "commondir")) != "" {
		if !isLinked(root, folder) {
			return ""
		}
		return filepath.Dir(filepath.Dir(folder))
	}
	if tree := configuredTree(folder); tree != "" { // As in a submodule.
		if resolveFrom(folder, tree) != root {
			return ""
		}
		return folder
	}
	if filepath.Base(folder) == ".git" { // It belongs to the work tree around it.
		return ""
	}
	return folder
}

// isLinked reports whether root is the linked work tree whose files git keeps in folder.
func isLinked(root, folder string) bool {
	note := filepath.Join(folder, "gitdir")
	known := resolveFrom(folder, filepath.Dir(readLine(note)))
	if known == root {
		return true
	}
	if Resolve(Folder(known)) == folder {
		return false
	}
	// It may have been moved without git. Then it still has the .git file that git wrote along with the note.
	return modified(filepath.Join(root, ".git")).Sub(modified(note)).Abs() < time.Second
}

// configuredTree returns core.worktree, as git writes it.
func configuredTree(folder string) string {
	for line := range strings.Lines(readLine(filepath.Join(folder, "config"))) {
		value, found := strings.CutPrefix(strings.TrimSpace(line), "worktree = ")
		if found {
			return strings.NewReplacer(`\\`, `\`, `\"`, `"`, `"`, "").Replace(value)
		}
	}
	return ""
}

func resolveFrom(folder, path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(folder, path)
	}
	return Resolve(path)
}

// modified is the zero time for a file that is not there.
func modified(path string) time.Time {
	info, err := os.Stat(path)
	if err != nil {
		return time.Time{}
	}
	return info.ModTime()
}
