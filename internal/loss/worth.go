package loss

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"beckon/detect/files"
	"beckon/detect/guard"
	"beckon/internal/sys/git"
)

// isWork passes over a file that is gone or empty, a link, and what a tool would make again.
func isWork(f file, kinds guard.Kinds) bool {
	p := files.Of(f.Path)
	info, err := os.Lstat(f.path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 || p.IsCache() || p.IsLockfile() {
		return false
	}
	const leftovers = "*.orig *.rej *.prof coverage.out cover.out .coverage"
	if f.Untracked && (p.Named(leftovers) || isProgram(f.path, info)) {
		return false
	}
	return !kinds.Any(guard.Ignored) || !p.IsOutput()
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

// sparedByClean returns a test for the files that `git clean` leaves without -d:
// those in a folder with nothing tracked.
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
		for _, start := range startsIn(repo, folder, sel) {
			_ = fs.WalkDir(os.DirFS(repo.Root), start, visit) // visit returns no error.
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// startsIn returns where to look in a folder: first at what a selection names inside it.
func startsIn(repo git.Repo, folder string, sel guard.Selection) (starts []string) {
	for _, p := range sel.Paths {
		if p = fixedPart(p); strings.HasPrefix(p, repo.Path(folder)+"/") && exists(p) && !isRebuilt(repo, folder) {
			starts = append(starts, strings.TrimPrefix(p, repo.Root+"/"))
		}
	}
	return append(starts, folder)
}

// isRebuilt goes by an ignored folder's name, and by the files with which tools mark their own.
func isRebuilt(repo git.Repo, folder string) bool {
	has := func(name string) bool { return exists(repo.Path(folder + "/" + name)) }
	return files.Of(folder+"/file").IsOutput() || has("CACHEDIR.TAG") || has("pyvenv.cfg") || has("CMakeCache.txt")
}
