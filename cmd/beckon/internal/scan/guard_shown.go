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
	// typed is the text of its commands that may write what they do not name.
	typed strings.Builder
	// ranTools means that a formatter or a generator may have run. Lost means that any file may have been written:
	// by a subagent whose calls are not recorded, or by git moving changes about.
	ranTools, lost bool
	// stashes are those that the session made, newest first.
	stashes []shownStash
	made    int
	// selected has the files that the call in hand would discard or commit.
	selected []string
}

type shownStash struct {
	number   int
	files    map[string]guard.File
	restored bool
}

func newShownTree(root string) *shownTree {
	return &shownTree{root: cmp.Or(root, "/project"), dirty: map[string]guard.File{}, wrote: map[string]time.Time{}}
}

// before takes what a call wrote, and what its output shows to have been there when it began.
func (t *shownTree) before(c shell.Call, at time.Time) {
	switch c.Tool {
	case detect.Edit:
		if c.Result != detect.Failed {
			t.write(shell.Step{Dir: t.root}.Path(c.Path), at)
		}
	case detect.Shell:
		t.noteCommand(c, at)
		t.read(c)
	case detect.Other:
		delegates := lex.Among(c.ToolName(), "task agent spawn_agent") && !lex.Has(c.Input, `"Explore"`, `"Plan"`)
		t.lost = t.lost || delegates
		t.ranTools = t.ranTools || c.MayWrite
	}
}

func (t *shownTree) write(file string, at time.Time) {
	if _, isKnown := t.wrote[file]; !isKnown {
		t.wrote[file] = at
	}
	f, isDirty := t.dirty[file]
	if !isDirty {
		f = t.fileAt(file, guard.Unstaged)
	} else if f.Whose == guard.Foreign {
		f.Whose = guard.Shared
	}
	t.dirty[file] = f
}

func (t *shownTree) noteCommand(c shell.Call, at time.Time) {
	const mostTyped = 1 << 20
	tools := c.Unread
	for _, a := range c.Actions {
		tools = tools || !a.Is("git") && a.Does.Any(shell.MayWrite|shell.Installs)
		movesChanges := a.Is("git") && lex.Among(a.Verb(), "merge rebase cherry-pick revert apply am")
		uncommits := a.Is("git") && a.Verb() == "reset" && !a.Has("--hard") && lex.Has(c.Input, "--soft", "HEAD~", "HEAD^")
		t.lost = t.lost || movesChanges || uncommits
	}
	if tools && t.typed.Len() < mostTyped {
		t.typed.WriteString(c.Input)
	}
	t.ranTools = t.ranTools || tools
	if !slices.ContainsFunc(c.Actions, func(a shell.Action) bool { return len(a.Removed) > 0 && !a.Is("mv") }) {
		for _, file := range c.Reach(t.root).Paths {
			t.write(file, at)
		}
	}
}

// after takes what a call did to the files that were dirty.
func (t *shownTree) after(c shell.Call) {
	if c.Result != detect.Failed {
		for _, file := range t.selected {
			delete(t.dirty, file)
		}
	}
	for _, move := range guard.StashMoves(c, t.root) {
		t.moveStash(move)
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

func (t *shownTree) fileAt(file string, kinds guard.Kinds) guard.File {
	f := guard.File{Path: file, Name: strings.TrimPrefix(file, t.root+"/"), Kinds: kinds}
	name := strings.TrimSuffix(f.Name, "/…")
	for written, at := range t.wrote { // The session's shell may have been in another folder.
		if strings.Contains(written+"/", "/"+name+"/") || strings.HasPrefix(file, written+"/") {
			f.Changed = at
			return f
		}
	}
	p := files.Of(f.Name)
	isToolsWork := p.IsCode() || p.IsPackaging() || p.IsOutput() || p.IsSnapshot()
	if !t.lost && !(t.ranTools && isToolsWork) && !strings.Contains(t.typed.String(), path.Base(name)) {
		f.Whose = guard.Foreign
	}
	return f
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
			f.Spelt = sel.Spells(file)
			found, t.selected = append(found, f), append(t.selected, file)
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
