package cards

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"beckon/internal/records"
)

// Folder is one in which a machine's config lets the owner start a session.
type Folder struct {
	// Path is absolute, or starts with "~/". Its machine checks it against its config again before it starts anything.
	Path string `json:"path"`
	// Machine is the key of another machine, and Host is its name. Both are empty for this one.
	Machine string `json:"machine,omitempty"`
	Host    string `json:"host,omitempty"`
}

const foldersPrefix = "folders/" // machine, or nothing for this one: paths

// SetFolders records the folders of the machine with this key, or of this one if the key is "".
func (tx *Tx) SetFolders(machine string, paths []string) {
	const most, pathLen = 100, 500
	paths = slices.DeleteFunc(slices.Clone(paths[:min(len(paths), most)]), func(p string) bool {
		return p == "" || len(p) > pathLen || strings.ContainsFunc(p, unicode.IsControl)
	})
	switch {
	case slices.Equal(paths, tx.FolderPaths(machine)):
	case len(paths) == 0:
		tx.db.Delete(records.Meta, foldersPrefix+machine)
	default:
		records.Put(tx.db, records.Meta, foldersPrefix+machine, paths)
	}
}

// FolderPaths returns what SetFolders recorded.
func (tx *Tx) FolderPaths(machine string) []string {
	paths, _ := records.Get[[]string](tx.db, records.Meta, foldersPrefix+machine)
	return paths
}

// Folders returns those of this machine, and then those of the others.
func (tx *Tx) Folders() (all []Folder) {
	machines := tx.Machines()
	for _, p := range tx.FolderPaths("") {
		all = append(all, Folder{Path: p})
	}
	for _, m := range machines {
		replaces := func(other Machine) bool { return other.Online && !m.Online && other.Name == m.Name }
		if m.Gone || slices.ContainsFunc(machines, replaces) {
			continue
		}
		for _, p := range tx.FolderPaths(m.Key()) {
			all = append(all, Folder{Path: p, Machine: m.Key(), Host: m.Name})
		}
	}
	return all
}

// FullName is how the owner can name this folder and no other: "laptop:~/src/shop", or "here:~/src/shop".
func (f Folder) FullName() string { return cmp.Or(f.Host, "here") + ":" + f.Path }

// FindFolders returns the folders that typed text can mean: by path or by last name, in any letter case, with or
// without "machine:" before it. With more than one, the owner must say which.
func (tx *Tx) FindFolders(typed string) []Folder {
	typed = strings.TrimRight(typed, "/")
	return slices.DeleteFunc(tx.Folders(), func(f Folder) bool {
		host, whole := cmp.Or(f.Host, "here")+":", strings.TrimRight(f.Path, "/")
		names := []string{whole, path.Base(whole), host + whole, host + path.Base(whole)}
		return !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, typed) })
	})
}
