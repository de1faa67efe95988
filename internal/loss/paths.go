package loss

import (
	"os"
	"path/filepath"
	"strings"

	"beckon/detect/guard"
	"beckon/detect/shell"
	"beckon/internal/sys/git"
	"beckon/internal/sys/gitdir"
)

// resolve makes a path of the guard's a real one, with no link among its folders. It need not exist.
func (l *lookup) resolve(p string) string {
	if known, isKnown := l.resolved[p]; isKnown {
		return known
	}
	plain := p
	if rest, isHome := strings.CutPrefix(p, "~"); isHome {
		home, _ := os.UserHomeDir() // Without one, the path is in no repository.
		plain = home + rest
	}
	if dir, rest, hasTop := strings.Cut(plain, shell.Top); hasTop {
		repo, err := git.Open(dir)
		if err != nil {
			return filepath.Clean(plain)
		}
		plain = repo.Root + strings.ReplaceAll(rest, shell.Top, "")
	}
	l.resolved[p] = withoutLinks(filepath.Clean(plain))
	return l.resolved[p]
}

// withoutLinks leaves the last part as it is, since to remove a link is not to remove what it points at.
func withoutLinks(p string) string {
	dir := filepath.Dir(p)
	if dir == p {
		return p
	}
	resolved, err := gitdir.Real(dir)
	if err != nil {
		resolved = withoutLinks(dir)
	}
	return filepath.Join(resolved, filepath.Base(p))
}

// open returns the work tree that holds a folder of the guard's.
func (l *lookup) open(dir string) (git.Repo, bool) {
	repo, err := git.Open(l.resolve(dir))
	return repo, err == nil
}

// fixedPart returns the folder above the first glob in a path, or the path itself if it is a file's own name.
func fixedPart(p string) string {
	for guard.IsGlob(p) && !exists(p) {
		p = filepath.Dir(p)
	}
	return p
}

func exists(p string) bool {
	_, err := os.Lstat(p)
	return err == nil
}
