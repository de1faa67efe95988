package loss

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"beckon/detect/guard"
	"beckon/detect/shell"
	"beckon/internal/sys/git"
)

// This file finds the copies that the session's earlier calls made of a file.

// copiesBy returns each source and target of a call's copies, in pairs.
func copiesBy(call shell.Call, dir string) (pairs [][2]string) {
	if !slices.ContainsFunc(call.Actions, func(a shell.Action) bool { return a.Is("cp rsync") }) {
		return nil
	}
	for _, s := range shell.Steps(call.Input, call.Start(dir)) {
		operands := s.Operands()
		if !s.Is("cp rsync") || s.Remote || len(operands) < 2 {
			continue
		}
		for _, source := range operands[:len(operands)-1] {
			pairs = append(pairs, [2]string{s.Path(source), s.Path(operands[len(operands)-1])})
		}
	}
	return pairs
}

// keepsCopy reports whether a file has a copy that outlasts the call. That copy then holds another's work, and is
// guarded in the file's place.
func (l *lookup) keepsCopy(path string, changed time.Time) bool {
	if len(l.discards) == 0 {
		return false
	}
	for _, other := range l.counterparts(path) {
		if !haveSameContent(path, other) || l.isDiscarded(other) {
			continue
		}
		l.markCopy(other, changed)
		return true
	}
	return false
}

// markCopy leaves a file as it is if that is already known to hold another's work.
func (l *lookup) markCopy(path string, changed time.Time) {
	repo, isInside := rootOf(path)
	if !isInside {
		return
	}
	e := git.Entry{Path: strings.TrimPrefix(path, repo.Root+"/")}
	written, _ := timesOf(path)
	if _, isMarked := l.tree(repo).Marks[e.Path]; !isMarked && l.isOwn(file{e, path}, written) {
		l.mark(repo, e, changed)
	}
}

// counterparts returns where a file may have been copied to, or from.
func (l *lookup) counterparts(path string) (others []string) {
	across := func(from, to string) {
		if below, isBelow := strings.CutPrefix(path+"/", from+"/"); isBelow {
			others = append(others, filepath.Join(to, below))
		}
	}
	for _, sp := range l.spells() {
		for _, pair := range sp.Copies {
			source, target := l.resolve(pair[0]), l.resolve(pair[1])
			for _, made := range []string{target, filepath.Join(target, filepath.Base(source))} {
				across(source, made)
				across(made, source)
			}
		}
	}
	return others
}

func (l *lookup) isDiscarded(path string) bool {
	return slices.ContainsFunc(l.discards, func(sel guard.Selection) bool {
		if !l.resolveAll(sel).Covers(path) {
			return false
		}
		repo, _ := rootOf(path)
		name := strings.TrimPrefix(path, repo.Root+"/")
		takesNew := sel.Kinds.Any(guard.Untracked | guard.Ignored)
		return takesNew || !repo.Untracked(l.ctx, name) && !repo.Ignores(l.ctx, name)
	})
}

// haveSameContent is false of a link and the file that it points at, and of files too large to compare in a hook.
func haveSameContent(one, other string) bool {
	const largest = 16 << 20
	a, errOne := os.Lstat(one)
	b, errOther := os.Lstat(other)
	if errOne != nil || errOther != nil || !b.Mode().IsRegular() || os.SameFile(a, b) {
		return false
	}
	if a.Size() != b.Size() || a.Size() > largest {
		return false
	}
	first, errOne := os.ReadFile(one)
	second, errOther := os.ReadFile(other)
	return errOne == nil && errOther == nil && bytes.Equal(first, second)
}
