package scan

import (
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
		if lex.Among(c.ToolName(), "task agent workflow spawn_agent") && !lex.Has(c.Input, `"Explore"`, `"Plan"`) {
			t.delegated = true
			t.mention(c.Input + c.Output)
		}
		t.ranTools = t.ranTools || c.MayWrite
	}
}

func (t *shownTree) write(file string, at time.Time) {
	if _, isKnown := t.wrote[file]; !isKnown {
		t.wrote[file] = at
	}
	f, isDirty := t.dirty[file]
	if !isDirty {
		f = guard.File{Path: file, Name: strings.TrimPrefix(file, t.root+"/"), Kinds: guard.Unstaged, Changed: at}
	} else if f.Whose == guard.Foreign {
		f.Whose = guard.Shared
	}
	t.dirty[file] = f
}

func (t *shownTree) noteCommand(c shell.Call, at time.Time) {
	t.ran = t.ran || c.Does.Any(shell.Runs)
	t.lost = t.lost || c.Git("status") && strings.Contains(c.Output, "unmerged paths")
	dir := shell.Step{Dir: t.root}
	tools := c.Unread
	for _, a := range c.Actions {
		tools = tools || !a.Is("git") && a.Does.Any(shell.MayWrite|shell.Installs)
		t.lost = t.lost || mayWriteAnyFile(a, c)
		if a.Is("cd") {
			dir.Dir = dir.Path(a.Verb())
		}
		for _, edit := range a.Edits {
			t.write(dir.Path(edit.Path), at)
		}
		if a.Is("cp mv rsync mkdir") || a.Is("git") && lex.Among(a.Verb(), "mv worktree clone") {
			for _, folder := range a.Operands() {
				t.wrote[dir.Path(folder)] = at
			}
			delete(t.wrote, t.root)
		}
	}
	if tools {
		t.ranTools = true
		t.mention(c.Input)
	}
}

// mayWriteAnyFile knows bulk edits, scripts, a project's own formatting task, and git moving changes about.
func mayWriteAnyFile(a shell.Action, c shell.Call) bool {
	if a.Is("git") {
		uncommits := a.Verb() == "reset" && !a.Has("--hard") && lex.Has(c.Input, "--soft", "HEAD~", "HEAD^")
		return uncommits || lex.Among(a.Verb(), "merge rebase cherry-pick revert apply am")
	}
	isVague := func(e shell.Edit) bool { return strings.ContainsAny(e.Path, "$*") }
	editsMany := a.Does.Any(shell.MayWrite) && a.Is("xargs find sed perl") || slices.ContainsFunc(a.Edits, isVague)
	scripts := a.Does.Any(shell.RunsScript) || a.Does.Any(shell.RunsInline) && c.Does.Any(shell.Changes)
	return editsMany || scripts || !a.Is("go cargo") && lex.Among(a.Verb(), "fmt format")
}

func (t *shownTree) mention(text string) {
	const most = 1 << 20
	if t.typed.Len() < most {
		t.typed.WriteString(text)
	}
}

// fileAt says whose a file is when git first lists it.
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
	isSettings := strings.HasPrefix(f.Name, ".") && strings.Contains(f.Name, "/") && !p.IsCI() && !p.IsDoc()
	isData := !p.IsCode() && !p.IsDoc() && !strings.HasPrefix(f.Name, ".") && name == f.Name
	isLeftBehind := t.ran && isData && kinds.Any(guard.Untracked)
	isExplained := t.lost || t.ranTools && (isToolsWork || isData) || t.delegated && !isSettings || isLeftBehind
	if !isExplained && !strings.Contains(t.typed.String(), path.Base(name)) {
		f.Whose = guard.Foreign
	}
	return f
}
