package loss

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"beckon/detect/files"
	"beckon/detect/guard"
	"beckon/detect/shell"
	"beckon/internal/sys/git"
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
	resolved, err := filepath.EvalSymlinks(dir)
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

func (l *lookup) files(sel guard.Selection) (found []guard.File) {
	dir := sel.Dir
	sel = sel.Resolved(func(p string) string {
		if p == dir { // The folder itself may be a link.
			return filepath.Dir(l.resolve(p + "/file"))
		}
		return l.resolve(p)
	})
	for repo, names := range l.reached(sel) {
		if sel.Revision != "" && repo.Resolve(l.ctx, sel.Revision) != "" {
			continue
		}
		found = append(found, l.filesIn(repo, names, sel, 0)...)
	}
	slices.SortFunc(found, func(a, b guard.File) int { return strings.Compare(a.Path, b.Path) })
	return found
}

// reached returns the work trees that a selection has anything in, and where in each to look.
func (l *lookup) reached(sel guard.Selection) map[git.Repo][]string {
	reached := map[git.Repo][]string{}
	for _, p := range sel.Paths {
		p = fixedPart(p)
		if !exists(p) {
			continue
		}
		repo, isInside := rootOf(p)
		if sel.ByGit {
			repo, isInside = l.open(sel.Dir)
		}
		if name, err := filepath.Rel(repo.Root, p); isInside && err == nil && filepath.IsLocal(name) {
			reached[repo] = append(reached[repo], filepath.ToSlash(name))
		}
		if isInside || sel.ByGit {
			continue
		}
		for root := range l.Trees { // It is a folder above the project.
			if strings.HasPrefix(root, strings.TrimSuffix(p, "/")+"/") {
				reached[git.Repo{Root: root}] = []string{"."}
			}
		}
	}
	return reached
}

func (l *lookup) status(repo git.Repo, names []string) git.Status {
	key := repo.Root + "\x00" + strings.Join(names, "\x00")
	status, isKnown := l.statuses[key]
	if !isKnown {
		var err error
		status, err = repo.Status(l.ctx, names...)
		l.statuses[key], l.fault = status, errors.Join(l.fault, err)
	}
	return status
}

func (l *lookup) filesIn(repo git.Repo, names []string, sel guard.Selection, depth int) (found []guard.File) {
	const deepest = 3
	add := func(e git.Entry, kinds guard.Kinds) {
		f := file{e, repo.Path(e.Path)}
		if l.ctx.Err() == nil && sel.Kinds.Any(kinds) && sel.Covers(f.path) && isWork(f, kinds) {
			whose, changed := l.whose(repo, f)
			found = append(found, guard.File{
				Path: f.path, Name: e.Path, Kinds: kinds, Whose: whose, Changed: changed, Spelt: sel.Spells(f.path),
			})
		}
	}
	status := l.status(repo, names)
	isSpared := l.sparedByClean(repo, sel)
	for _, e := range status.Entries {
		switch {
		case e.Conflicted, e.Untracked && isSpared(e.Path):
		case !e.Nested:
			add(e, kindsOf(e))
		case depth < deepest && (!sel.ByGit || sel.Nested && e.Untracked):
			inner := sel
			inner.Kinds = ^guard.Kinds(0)
			found = append(found, l.filesIn(git.Repo{Root: repo.Path(e.Path)}, nil, inner, depth+1)...)
		}
	}
	if sel.Kinds.Any(guard.Ignored) {
		for _, name := range l.ignored(repo, status, sel) {
			if !isSpared(name) {
				add(git.Entry{Path: name, Untracked: true}, guard.Ignored)
			}
		}
	}
	return append(found, l.history(repo, sel)...)
}

func kindsOf(e git.Entry) (kinds guard.Kinds) {
	if e.Untracked {
		return guard.Untracked
	}
	if e.InIndex {
		kinds |= guard.Staged
	}
	if !e.Staged {
		kinds |= guard.Unstaged
	}
	return kinds
}

// isWork passes over a file that is gone or empty, a link, and what a tool would make again.
func isWork(f file, kinds guard.Kinds) bool {
	p := files.Of(f.Path)
	info, err := os.Lstat(f.path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || p.IsCache() || p.IsLockfile() {
		return false
	}
	return !kinds.Any(guard.Ignored) || !p.IsOutput() && !isProgram(f.path, info)
}

// isProgram knows a compiled one by its first bytes: ELF, or Mach-O.
func isProgram(p string, info fs.FileInfo) bool {
	if info.Mode()&0o100 == 0 {
		return false
	}
	f, err := os.Open(p)
	if err != nil {
		return false
	}
	defer f.Close()
	var magic [4]byte
	_, _ = f.Read(magic[:]) // What is shorter is no program.
	return slices.Contains([]string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe"}, string(magic[:]))
}

// sparedByClean returns a test for the files that `git clean` leaves without -d: those in a folder with nothing tracked.
func (l *lookup) sparedByClean(repo git.Repo, sel guard.Selection) func(name string) bool {
	if !sel.ByGit || !sel.Shallow {
		return func(string) bool { return false }
	}
	tracked, _ := repo.Files(l.ctx, "HEAD") // Before the first commit there are none.
	entered := map[string]bool{".": true}
	if name, isInside := repo.Name(filepath.Join(sel.Dir, "file")); isInside {
		entered[path.Dir(name)] = true
	}
	for _, f := range tracked {
		for dir := path.Dir(f.Path); !entered[dir]; dir = path.Dir(dir) {
			entered[dir] = true
		}
	}
	return func(name string) bool { return !entered[path.Dir(name)] }
}

// ignored returns the ignored files, with the first few that are selected in each ignored folder.
func (l *lookup) ignored(repo git.Repo, status git.Status, sel guard.Selection) []string {
	const mostVisited = 2000
	names := slices.Clone(status.Ignored)
	for _, folder := range status.IgnoredFolders {
		visited := 0
		visit := func(name string, entry fs.DirEntry, err error) error {
			visited++
			switch {
			case err != nil, visited > mostVisited, l.ctx.Err() != nil:
				return fs.SkipAll
			case entry.IsDir() && isRebuilt(repo, name):
				return fs.SkipDir
			case !entry.IsDir() && sel.Covers(repo.Path(name)):
				names = append(names, name)
			}
			return nil
		}
		_ = fs.WalkDir(os.DirFS(repo.Root), folder, visit) // visit returns no error.
	}
	return names
}

// isRebuilt goes by an ignored folder's name, and by the files with which tools mark their own.
func isRebuilt(repo git.Repo, folder string) bool {
	has := func(name string) bool { return exists(repo.Path(folder + "/" + name)) }
	return files.Of(folder+"/file").IsOutput() || slices.ContainsFunc([]string{"CACHEDIR.TAG", "pyvenv.cfg", "CMakeCache.txt"}, has)
}

// history returns the repository's .git folder, if it is selected, was there before the session, and has commits.
func (l *lookup) history(repo git.Repo, sel guard.Selection) []guard.File {
	folder := repo.Path(".git")
	if !sel.Kinds.Any(guard.History) || !sel.Covers(filepath.Join(folder, "objects")) {
		return nil
	}
	changed, _ := timesOf(filepath.Join(folder, "objects", "info")) // Git makes it at the start, and seldom writes in it.
	isOwn := l.isOwn(file{git.Entry{Path: ".git"}, folder}, changed)
	if changed.IsZero() || isOwn || !repo.HasUnpushed(l.ctx) {
		return nil
	}
	name := filepath.Base(repo.Root) + "/.git"
	return []guard.File{{Path: folder, Name: name, Kinds: guard.History, Whose: guard.Foreign, Changed: changed}}
}
