package loss

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"beckon/detect/guard"
	"beckon/detect/shell"
	"beckon/internal/sys/git"
)

// A stashedFile is one that a stash has a version of. Base is its content in the commit that the stash was made on.
type stashedFile struct{ name, blob, base string }

// stashesOf returns the stashes by their index.
func stashesOf(repo git.Repo) []string {
	ids := repo.Stashes()
	slices.Reverse(ids)
	return ids
}

func (l *lookup) filesOfStash(repo git.Repo, id string) []stashedFile {
	if known, isKnown := l.stashed[id]; isKnown {
		return known
	}
	var all []stashedFile
	deltas, _ := repo.Diff(l.ctx, id+"^", id) // What git cannot show is not known to be lost.
	for _, d := range deltas {
		if d.New != "" {
			all = append(all, stashedFile{d.Path, d.New, d.Old})
		}
	}
	untracked, _ := repo.Files(l.ctx, id+"^3") // Few stashes have a third parent.
	for _, f := range untracked {
		all = append(all, stashedFile{name: f.Path, blob: f.Blob})
	}
	l.stashed[id] = all
	return all
}

// isStashed reports whether a stash that was made during the session, and after some time, has the file.
func (l *lookup) isStashed(repo git.Repo, name string, after time.Time) bool {
	return slices.ContainsFunc(repo.Stashes(), func(id string) bool {
		isIt := func(f stashedFile) bool { return f.name == name }
		if slices.Contains(l.tree(repo).Stashes, id) || !slices.ContainsFunc(l.filesOfStash(repo, id), isIt) {
			return false
		}
		if after.IsZero() {
			return true
		}
		made := repo.Authored(l.ctx, id)
		return made.Written >= after.Unix() && !slices.Contains(l.Applied, id)
	})
}

// noteStashes records those that a call brought back. What was in one from before the session stays another's work.
func (l *lookup) noteStashes(call shell.Call, dir string) {
	for _, move := range guard.StashMoves(call, dir) {
		repo, isRepo := l.open(move.Dir)
		if !move.Restores || !isRepo {
			continue
		}
		ids, t := stashesOf(repo), l.tree(repo)
		var restored []string
		if move.Drops {
			remains := func(id string) bool { return slices.Contains(ids, id) }
			restored = slices.DeleteFunc(slices.Clone(t.Stashes), remains)
			t.Stashes = slices.DeleteFunc(t.Stashes, func(id string) bool { return !remains(id) })
		} else if move.Index < len(ids) {
			restored = ids[move.Index : move.Index+1]
			l.Applied = append(l.Applied, restored...)
		}
		for _, id := range restored {
			if !move.Drops && !slices.Contains(t.Stashes, id) {
				continue
			}
			for _, f := range l.filesOfStash(repo, id) {
				l.mark(repo, git.Entry{Path: f.name, Blob: f.base}, l.Began)
			}
		}
	}
}

func (l *lookup) unrestored(dir string, index int) (found []guard.Stash) {
	repo, isRepo := l.open(dir)
	if !isRepo {
		return nil
	}
	for i, id := range stashesOf(repo) {
		if index != guard.Every && i != index {
			continue
		}
		if names := l.onlyInStash(repo, id); len(names) > 0 {
			subject := repo.Authored(l.ctx, id).Subject
			label := fmt.Sprintf("stash@{%d} (%s): %s", i, subject, strings.Join(names, ", "))
			stash := guard.Stash{ID: id, Label: label}
			for _, name := range names {
				stash.Paths = append(stash.Paths, repo.Path(name))
			}
			found = append(found, stash)
		}
	}
	return found
}

// onlyInStash returns the files of a stash whose changes are not in the work tree. After the session has applied it,
// a file counts as restored unless it has been put back as it was.
func (l *lookup) onlyInStash(repo git.Repo, id string) (lost []string) {
	const most = 500
	var there []stashedFile
	var names []string
	for _, f := range l.filesOfStash(repo, id) {
		if info, err := os.Lstat(repo.Path(f.name)); err != nil {
			lost = append(lost, f.name)
		} else if info.Mode().IsRegular() && len(there) < most {
			there, names = append(there, f), append(names, f.name)
		}
	}
	if len(there) == 0 {
		return lost
	}
	hashes := repo.Hash(l.ctx, names)
	for i, hash := range hashes[:min(len(hashes), len(there))] {
		f := there[i]
		if hash != f.blob && (hash == f.base || !slices.Contains(l.Applied, id)) {
			lost = append(lost, f.name)
		}
	}
	return lost
}
