// Package share reads what may leave a machine for the owner's DM: a file, or a repository's change.
// It stays inside given folders, refuses what is meant for secrets, and masks all text.
package share

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"beckon/config"
	"beckon/internal/sys/git"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/secretfile"
	"beckon/internal/sys/subpath"
)

// ErrNotFound means that a path names nothing.
var ErrNotFound = errors.New("does not exist")

var (
	errSecret  = errors.New("is meant for secrets, so it is never sent")
	errPrivate = errors.New("is one of git's or beckon's own files, so it is never sent")
)

// Bounds say what may be read for one session.
type Bounds struct {
	// dir is where a relative path starts. The repository's Root is "" if dir is in none.
	dir  string
	repo git.Repo
	// temps are the temporary folders, if those are allowed.
	temps []string
	// private is what nothing is read from, and linked is where links with the names of secrets lead.
	private, linked []string
	secrets         []string
}

// Within returns the bounds of a session that works in dir: its repository.
func Within(dir string, paths config.Paths, cfg config.Config) Bounds {
	b := Bounds{dir: dir, private: realPaths(paths.State, paths.Config), secrets: cfg.Secrets()}
	if !filepath.IsAbs(dir) { // It would be taken from this process's own folder.
		return b
	}
	b.repo, _ = git.Open(dir) // Without one, each path is refused with that reason.
	folders := slices.Compact(realPaths(dir, b.repo.Root))
	b.secrets = slices.Concat(b.secrets, secretfile.Passwords(folders...))
	if b.repo.Root != "" {
		b.private = append(b.private, realPaths(gitdir.Folder(b.repo.Root), gitdir.Common(b.repo.Root))...)
	}
	for _, folder := range folders {
		entries, _ := os.ReadDir(folder) // What could be listed will do.
		for _, entry := range entries {
			if entry.Type() == fs.ModeSymlink && redact.IsSecretFile(entry.Name(), "") {
				b.linked = append(b.linked, realPaths(filepath.Join(folder, entry.Name()))...)
			}
		}
	}
	return b
}

// WithTemp adds the temporary folder.
func (b Bounds) WithTemp() Bounds {
	b.temps = realPaths(os.TempDir())
	if runtime.GOOS == "darwin" { // TMPDIR is elsewhere, but tools write here too.
		b.temps = append(b.temps, realPaths("/tmp")...)
	}
	return b
}

// realPaths returns those that exist, free of links.
func realPaths(paths ...string) (resolved []string) {
	for _, path := range slices.DeleteFunc(paths, func(p string) bool { return p == "" }) {
		path, err := filepath.Abs(path)
		if err == nil {
			path, err = gitdir.Real(path)
		}
		if err == nil {
			resolved = append(resolved, path)
		}
	}
	return resolved
}

// readings returns the absolute paths that typed text can mean, the most literal first.
func (b Bounds) readings(typed string) (paths []string) {
	home, _ := os.UserHomeDir() // Without one, ~ is only a name.
	for _, path := range slices.Compact([]string{typed, strings.Trim(typed, "`'\"“”‘’")}) {
		if filepath.IsAbs(path) {
			paths = append(paths, filepath.Clean(path))
			continue
		}
		paths = append(paths, filepath.Join(b.dir, path))
		if b.repo.Root != "" {
			paths = append(paths, filepath.Join(b.repo.Root, path))
		}
		if rest, inHome := strings.CutPrefix(path, "~/"); inHome && home != "" {
			paths = append(paths, filepath.Join(home, rest))
		}
	}
	return paths
}

// locate returns the first reading that exists, or else the first.
func (b Bounds) locate(typed string) string {
	paths := b.readings(typed)
	return paths[max(0, slices.IndexFunc(paths, exists))]
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil || errors.Is(err, fs.ErrPermission)
}

// place returns the allowed folder that a path is in, and its name from there.
func (b Bounds) place(path string) (root, name string, inside bool) {
	for _, root := range append([]string{b.repo.Root}, b.temps...) {
		if name, inside := subpath.Name(root, path); inside {
			return root, name, true
		}
	}
	return "", "", false
}

func (b Bounds) errOutside() error {
	switch {
	case len(b.temps) > 0:
		return fmt.Errorf("lies outside the repository and the temporary folder, %s, or leads out of them", b.temps[0])
	case b.repo.Root == "":
		return errors.New("cannot be sent, since that session works in no git repository")
	}
	return errors.New("lies outside the repository, or leads out of it")
}

// checkName refuses a file by its path alone.
func (b Bounds) checkName(path string) error {
	_, name, inside := b.place(path)
	if !inside { // It is a link's name, and the folders above it say nothing of the file.
		name = filepath.Base(path)
	}
	// Some file systems take no notice of letter case.
	holds := func(folder string) bool {
		return subpath.Is(strings.ToLower(folder), strings.ToLower(path))
	}
	switch {
	case slices.Contains(strings.Split(strings.ToLower(name), "/"), ".git"), slices.ContainsFunc(b.private, holds):
		return errPrivate
	case redact.IsSecretFile(name, ""), slices.ContainsFunc(b.linked, holds):
		return errSecret
	}
	return nil
}
