package loss

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"beckon/detect/guard"
	"beckon/detect/shell"
	"beckon/internal/sys/git"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/subpath"
)

func (l *lookup) files(sel guard.Selection) (found []guard.File) {
	if sel.Revision != "" && l.isRevision(sel) {
		if !sel.Forced {
			return nil
		}
		sel.Paths = []string{filepath.Join(sel.Dir, shell.Top)}
	}
	sel = l.resolveAll(sel)
	for repo, names := range l.reached(sel) {
		found = append(found, l.filesIn(repo, names, sel, 0)...)
	}
	slices.SortFunc(found, func(a, b guard.File) int { return strings.Compare(a.Path, b.Path) })
	return found
}

func (l *lookup) resolveAll(sel guard.Selection) guard.Selection {
	return sel.Resolved(func(p string) string {
		if p == sel.Dir { // The folder itself may be a link.
			return filepath.Dir(l.resolve(p + "/file"))
		}
		return l.resolve(p)
	})
}

// isRevision also knows a branch that only a remote has, which a checkout makes a local one of.
func (l *lookup) isRevision(sel guard.Selection) bool {
	repo, isRepo := l.open(sel.Dir)
	if !isRepo || !sel.Forced && !exists(fixedPart(l.resolve(sel.Paths[0]))) { // No file is at stake either way.
		return false
	}
	isIt := func(ref string) bool { return strings.HasSuffix(ref, "/"+sel.Revision) }
	return repo.Resolve(l.ctx, sel.Revision) != "" ||
		sel.Forced && slices.ContainsFunc(repo.Refs(l.ctx, "refs/remotes/"), isIt)
}

// reached returns the work trees that a selection has anything in, and where in each to look.
func (l *lookup) reached(sel guard.Selection) map[git.Repo][]string {
	reached := map[git.Repo][]string{}
	for _, p := range sel.Paths {
		p = fixedPart(p)
		if info, err := os.Lstat(p); err != nil || info.Mode()&fs.ModeSymlink != 0 {
			continue
		}
		repo, isInside := rootOf(p)
		if sel.ByGit {
			repo, isInside = l.open(sel.Dir)
		}
		if name, isUnder := subpath.Name(repo.Root, p); isInside && isUnder {
			reached[repo] = append(reached[repo], name)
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
	status := l.status(repo, names)
	add := func(e git.Entry, kinds guard.Kinds) {
		f := file{e, repo.Path(e.Path)}
		isSelected := l.ctx.Err() == nil && sel.Kinds.Any(kinds) && sel.Covers(f.path)
		if isSelected && isWork(f, kinds) && l.passesTests(sel, f.path) {
			whose, changed := l.whose(repo, f)
			found = append(found, guard.File{
				Path: f.path, Name: e.Path, Kinds: kinds, Whose: whose, Changed: changed, Named: sel.Naming(f.path),
				Due:    e.InIndex && repo.Merging() || status.Head == "" && !redact.IsSecretFile(e.Path, ""),
				Copied: whose != guard.Own && l.keepsCopy(f.path, changed),
			})
		}
	}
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

// history returns the repository's .git folder, if it is selected, was there before the session, and has commits.
func (l *lookup) history(repo git.Repo, sel guard.Selection) []guard.File {
	folder := repo.Path(".git")
	objects := filepath.Join(folder, "objects")
	if !sel.Kinds.Any(guard.History) || !sel.Covers(objects) || !l.passesTests(sel, objects) {
		return nil
	}
	// Git makes this folder at the start, and seldom writes in it.
	changed, _ := timesOf(filepath.Join(folder, "objects", "info"))
	isOwn := l.isOwn(file{git.Entry{Path: ".git"}, folder}, changed)
	if changed.IsZero() || isOwn || !repo.HasUnpushed(l.ctx) {
		return nil
	}
	name := filepath.Base(repo.Root) + "/.git"
	return []guard.File{{Path: folder, Name: name, Kinds: guard.History, Whose: guard.Foreign, Changed: changed}}
}
