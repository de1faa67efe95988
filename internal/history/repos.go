package history

import (
	"path/filepath"
	"slices"
	"strings"

	"beckon/cards"
)

// A Repo is a work tree. Its Root is empty if that is not known, as for one on another machine.
type Repo struct{ Name, Root string }

// RepoAt returns the repository of this name around a folder. It reads no file, since the folder may be gone.
func RepoAt(name, dir string) Repo {
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Base(dir) == name {
			return Repo{name, filepath.ToSlash(dir)}
		}
	}
	return Repo{Name: name}
}

// RepoOf returns the repository that a card or a session came from.
func RepoOf(o cards.Origin) Repo {
	dir := o.Dir
	for depth := o.Depth; depth > 0 && dir != filepath.Dir(dir); depth-- { // A folder inside may have its name.
		dir = filepath.Dir(dir)
	}
	return RepoAt(o.Repo, dir)
}

// Is reports whether a label names the repository: by its name, or by the end of its path. "" names all of them.
func (r Repo) Is(label string) bool {
	return label == "" || label == r.Name || label == r.Root || strings.HasSuffix(r.Root, "/"+label)
}

// Repos are those that must be told apart. The zero value is not ready; make one.
type Repos map[Repo]bool

// Label returns a repository's name, with as many of the folders above it as tell it from the others, as in "work/api".
func (all Repos) Label(r Repo) string {
	var namesakes []Repo
	for other := range all {
		if other.Name == r.Name && other.Root != r.Root && other.Root != "" {
			namesakes = append(namesakes, other)
		}
	}
	if r.Root == "" || len(namesakes) == 0 {
		return r.Name
	}
	parts := strings.Split(r.Root, "/")
	for from := len(parts) - 2; from > 0; from-- {
		label := strings.Join(parts[from:], "/")
		if !slices.ContainsFunc(namesakes, func(other Repo) bool { return other.Is(label) }) {
			return label
		}
	}
	return r.Root
}

func (e Entry) repo() Repo { return Repo{e.Repo, e.Root} }
