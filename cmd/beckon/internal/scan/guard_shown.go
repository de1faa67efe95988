package scan

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"beckon/detect"
	"beckon/detect/files"
	"beckon/detect/guard"
	"beckon/detect/shell"
	"beckon/internal/sys/lex"
)

// A shownTree is a work tree as far as a transcript shows it: by what git printed, and by what the session wrote.
// A file is another's only if nothing that the session did could well have written it.
type shownTree struct {
	root  string
	dirty map[string]guard.File
	// wrote has the files that the session named in a change, and when it first did.
	wrote map[string]time.Time
	// typed is the text of its commands that may write anywhere, and what it and its subagents said to each other.
	typed strings.Builder
	// ranTools means that a formatter or a generator may have run, and delegated a subagent whose calls are not
	// recorded. Lost means that any file may have been written, by a script or by git moving changes about.
	ranTools, delegated, lost bool
	// ran means that some program ran, which may have left files of its own.
	ran bool
	// stashes are those that the session made, newest first.
	stashes []shownStash
	made    int
	// staged has the files that it has staged since its last commit.
	staged []guard.File
}

type shownStash struct {
	number   int
	files    map[string]guard.File
	restored bool
}

func newShownTree(root string) *shownTree {
	return &shownTree{root: cmp.Or(root, "/project"), dirty: map[string]guard.File{}, wrote: map[string]time.Time{}}
}

// after takes what a call did to the files that were dirty.
func (t *shownTree) after(c shell.Call, acts []guard.Act) {
	var gone []guard.File
	for _, a := range acts {
		switch a.Effect {
		case guard.Discard:
			gone = append(gone, t.files(a.Files())...)
		case guard.Commit:
			t.staged = append(t.staged, t.files(a.Files())...)
		}
	}
	if c.Git("commit") && c.Result != detect.Failed {
		gone, t.staged = append(gone, t.staged...), nil
	}
	for _, f := range gone {
		delete(t.dirty, f.Path)
	}
	for _, move := range guard.StashMoves(c, t.root) {
		t.moveStash(move)
	}
	if len(t.stashes) > 0 && c.Git("checkout restore apply") && lex.Has(c.Input, "stash@{0}", "stash show") {
		t.stashes[0].restored = true
	}
	if c.Git("status") && lex.Has(c.Output, "working tree clean") {
		clear(t.dirty)
	}
}

func (t *shownTree) moveStash(move guard.StashMove) {
	if move.Makes {
		t.made++
		t.stashes = slices.Insert(t.stashes, 0, shownStash{number: t.made, files: maps.Clone(t.dirty)})
		maps.DeleteFunc(t.dirty, func(_ string, f guard.File) bool { return !f.Kinds.Any(guard.Untracked) })
	}
	if move.Index >= len(t.stashes) {
		return
	}
	if move.Restores {
		t.stashes[move.Index].restored = true
		maps.Copy(t.dirty, t.stashes[move.Index].files)
	}
	if move.Drops {
		t.stashes = slices.Delete(t.stashes, move.Index, move.Index+1)
	}
}

// read takes the files that git listed. A line that enters another repository is passed over.
func (t *shownTree) read(c shell.Call) {
	if !c.Git("status diff commit clean reset") {
		return
	}
	listing := shell.ListedFiles(c, t.root)
	if listing.Dir != t.root {
		return
	}
	for _, listed := range listing.Files {
		kinds := guard.Unstaged | guard.Staged
		if listed.New {
			kinds = guard.Untracked
		}
		file := path.Join(t.root, listed.Name)
		if strings.HasSuffix(listed.Name, "/") {
			file += "/…"
		}
		f, isKnown := t.dirty[file]
		if !isKnown {
			f = t.fileAt(file, kinds)
		}
		f.Kinds = kinds
		t.dirty[file] = f
	}
}

func (t *shownTree) files(sel guard.Selection) (found []guard.File) {
	sel = sel.Resolved(func(p string) string {
		dir, rest, hasTop := strings.Cut(p, "/"+shell.Top)
		if hasTop && strings.HasPrefix(dir+"/", t.root+"/") {
			return t.root + rest
		}
		return p
	})
	for _, file := range slices.Sorted(maps.Keys(t.dirty)) {
		f, p := t.dirty[file], files.Of(t.dirty[file].Name)
		// A listing seldom says what is staged, so a plain commit is taken to hold only what was staged in sight.
		isSelected := sel.Kinds != guard.Staged && sel.Kinds.Any(f.Kinds) && sel.Covers(file)
		if isSelected && !p.IsCache() && !p.IsLockfile() {
			f.Named = sel.Naming(file)
			found = append(found, f)
		}
	}
	return found
}

// unrestored knows only the stashes that were made in sight.
func (t *shownTree) unrestored(_ string, index int) (found []guard.Stash) {
	for i, stash := range t.stashes {
		if (index == guard.Every || index == i) && !stash.restored {
			found = append(found, guard.Stash{ID: fmt.Sprint(stash.number), Label: fmt.Sprintf("stash@{%d}", i)})
		}
	}
	return found
}
