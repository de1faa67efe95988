package guard

import (
	"path"
	"slices"
	"strings"
	"time"

	"beckon/detect/shell"
)

// Kinds is a set of the ways in which a file can hold what no commit has.
type Kinds uint8

// The kinds.
const (
	// Unstaged differs from the index, and Staged is in the index and differs from the commit.
	Unstaged Kinds = 1 << iota
	Staged
	Untracked
	Ignored
	// History is a repository's own .git folder.
	History

	changed  = Unstaged | Staged
	anything = changed | Untracked | Ignored | History
)

// Any reports whether the set has at least one of the kinds.
func (k Kinds) Any(of Kinds) bool { return k&of != 0 }

// Whose says who made what a file holds.
type Whose int

// The makers. Shared is another's work that the session has then edited too.
const (
	Own Whose = iota
	Shared
	Foreign
)

// File is one that holds what no commit has.
type File struct {
	// Path is absolute, and Name is from the top of its repository.
	Path, Name string
	Kinds      Kinds
	Whose      Whose
	// Changed is when its maker last changed it, if that is known.
	Changed time.Time
	// Due means that it belongs in the next commit, whoever made it: that is the first, or it finishes a merge.
	Due bool
	// Copied means that the session has made a copy, which is still the same and would outlast the call.
	Copied bool
	// Named is what [Selection.Naming] gives for it.
	Named string
}

func (f File) describe() string {
	switch {
	case f.Kinds.Any(History):
		return f.Name + " (the repository's history)"
	case f.Kinds.Any(Ignored):
		return f.Name + " (ignored, so git has no copy)"
	case f.Kinds.Any(Untracked):
		return f.Name + " (untracked)"
	case f.Whose == Shared:
		return f.Name + " (uncommitted changes from before this session edited it)"
	}
	return f.Name + " (uncommitted changes)"
}

// Selection is the files that a command works on.
type Selection struct {
	// Dir is where the command runs.
	Dir string
	// Paths and Except are files, folders or globs. Like Dir they are absolute, or start with "~",
	// and may hold [shell.Top].
	Paths, Except []string
	// Names, if there are any, are globs of which a file or one of its folders must match one. It must match no Spared.
	Names, Spared []string
	Kinds         Kinds
	// ByGit means that it keeps to Dir's repository, and that a * also matches a slash or a leading dot.
	ByGit bool
	// Shallow means that no folder is removed: git then spares those that are untracked, and rm all.
	Shallow bool
	// Nested means that git also removes repositories inside this one.
	Nested bool
	// Revision is a word that git takes for a path only if it is no branch or commit.
	// If it is one, nothing is selected, or with Forced the whole work tree.
	Revision string
	Forced   bool
	// Tests must all hold of a file. Mirrors is a folder: what it has too, below the one path, is spared.
	// Covers knows neither, since they take a look at the disk.
	Tests   []Test
	Mirrors string
}

// Test is one of find's, such as "-size" with "+1M".
type Test struct {
	Name, Value string
	Negated     bool
}

// Resolved returns the selection with each of its paths put through resolve.
func (s Selection) Resolved(resolve func(string) string) Selection {
	all := func(paths []string) (resolved []string) {
		for _, p := range paths {
			resolved = append(resolved, resolve(p))
		}
		return resolved
	}
	s.Dir, s.Paths, s.Except = resolve(s.Dir), all(s.Paths), all(s.Except)
	return s
}

// Covers reports whether a resolved selection has the file at an absolute path, whatever its kind.
func (s Selection) Covers(file string) bool {
	if slices.ContainsFunc(s.Except, func(pattern string) bool { return s.matches(pattern, file) }) {
		return false
	}
	return slices.ContainsFunc(s.Paths, func(pattern string) bool {
		below := strings.TrimPrefix(file, path.Dir(pattern))
		return s.matches(pattern, file) && (len(s.Names) == 0 || isNamed(below, s.Names)) && !isNamed(below, s.Spared)
	})
}

// Naming returns the path by which a resolved selection has a file: its own, or that of a folder below Dir.
// It is "" for a file that is only swept up, as by "." or a glob.
func (s Selection) Naming(file string) (named string) {
	for _, p := range s.Paths {
		isFolder := strings.HasPrefix(file, p+"/") && !strings.HasPrefix(s.Dir+"/", p+"/")
		if (p == file || isFolder) && len(p) > len(named) {
			named = p
		}
	}
	return named
}

func (s Selection) matches(pattern, file string) bool {
	entersFolders := s.ByGit || !s.Shallow
	if file == pattern || entersFolders && strings.HasPrefix(file, strings.TrimSuffix(pattern, "/")+"/") {
		return true
	}
	if !IsGlob(pattern) {
		return false
	}
	if s.ByGit {
		flat := func(p string) string { return strings.ReplaceAll(p, "/", "\n") }
		if globs(flat(pattern), flat(file)) {
			return true
		}
	}
	wanted, parts := strings.Split(pattern, "/"), strings.Split(file, "/")
	if len(parts) < len(wanted) || len(parts) > len(wanted) && !entersFolders {
		return false
	}
	for i, want := range wanted {
		isHidden := !s.ByGit && strings.HasPrefix(parts[i], ".") && !strings.HasPrefix(want, ".")
		if want != parts[i] && (isHidden || !globs(want, parts[i])) {
			return false
		}
	}
	return true
}

// IsGlob reports whether a path may stand for others.
func IsGlob(p string) bool { return strings.ContainsAny(p, "*?[") || strings.Contains(p, "!(") }

func globs(pattern, name string) bool {
	if start, rest, excepts := strings.Cut(pattern, "!("); excepts && strings.Count(pattern, "!(") == 1 {
		list, end, _ := strings.Cut(rest, ")")
		isExcepted := func(item string) bool { return globs(start+item+end, name) }
		return globs(start+"*"+end, name) && !slices.ContainsFunc(strings.Split(list, "|"), isExcepted)
	}
	matched, _ := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name) // A malformed one matches nothing.
	return matched
}

// isNamed reports whether any part of a path matches one of the globs.
func isNamed(file string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		name = strings.Trim(name, "/")
		if strings.Contains(name, "/") {
			return strings.Contains(file+"/", "/"+strings.Trim(name, "*/")+"/")
		}
		return slices.ContainsFunc(strings.Split(file, "/"), func(part string) bool { return globs(name, part) })
	})
}

func isUnknown(word string) bool { return strings.Contains(word, shell.Unknown) }

func topOf(dir string) string { return path.Join(dir, shell.Top) }

// wholeTree selects all of some kinds in the repository that holds dir.
func wholeTree(dir string, kinds Kinds) Selection {
	return Selection{Dir: dir, Paths: []string{topOf(dir)}, Kinds: kinds, ByGit: true}
}

// pathspecs selects what git takes the words for. One that is not known may be any file.
func pathspecs(s shell.Step, words []string, kinds Kinds) Selection {
	sel := Selection{Dir: s.Dir, Kinds: kinds, ByGit: true}
	for _, word := range words {
		magic, rest := cutMagic(word)
		where := s.Path(rest)
		if strings.Contains(magic, "/") || strings.Contains(magic, "top") {
			where = path.Join(topOf(s.Dir), rest)
		}
		switch {
		case strings.ContainsAny(magic, "!^") || strings.Contains(magic, "exclude"):
			sel.Except = append(sel.Except, where)
		case strings.HasPrefix(word, shell.Unknown):
			sel.Paths = append(sel.Paths, topOf(s.Dir))
		default:
			sel.Paths = append(sel.Paths, strings.ReplaceAll(where, shell.Unknown, "*"))
		}
	}
	if len(sel.Paths) == 0 && len(sel.Except) > 0 {
		sel.Paths = []string{s.Dir}
	}
	return sel
}

// cutMagic takes apart a pathspec such as ":!docs" or ":(top)src".
func cutMagic(word string) (magic, rest string) {
	rest, hasMagic := strings.CutPrefix(word, ":")
	switch {
	case !hasMagic:
		return "", word
	case strings.HasPrefix(rest, "("):
		magic, rest, _ = strings.Cut(rest, ")")
		return magic, rest
	}
	plain := strings.TrimLeft(rest, "/!^")
	return rest[:len(rest)-len(plain)], plain
}
