package orient

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/files"
	"beckon/detect/shell"
)

// step is a call with its files placed in the project, whether it went through a tool or the shell.
type step struct {
	shell.Call
	edits []edit
	// reads are the files that it takes to be there, and restored those that git put back: "." for all.
	reads, restored []string
	// deleted are the files that it deletes, and gone is every file or folder that it deletes or moves away.
	deleted, gone []string
	searches      bool
	run           run
}

// edit is a change to a file inside the root. Its old and new lines are code only, and are empty if not known.
type edit struct {
	path     string
	old, new []string
	// known means that the text is known, so that no difference in it is no change of code.
	known bool
	// action is the index of the command that made it.
	action int
}

func newEdit(name, before, after string, action int) edit {
	known := before != "" || after != ""
	return edit{path: name, old: codeLines(before), new: codeLines(after), known: known, action: action}
}

func (e edit) changesCode() bool {
	p := files.Of(e.path)
	return p.IsCode() && !p.IsScratch() && (!e.known || !slices.Equal(e.old, e.new))
}

func readStep(w World, c shell.Call) step {
	c.Output = ends(c.Output, maxRead)
	s := step{Call: c, searches: c.Does.Any(shell.Searches), run: runOf(c)}
	dir := cmp.Or(w.Dir, w.Root)
	switch name := w.local(dir, c.Path); {
	case c.Tool == detect.Shell:
		s.placeActions(w, c.Start(dir))
	case name == "":
	case c.Tool == detect.Edit && c.Result != detect.Failed:
		s.edits = []edit{newEdit(name, c.Old, c.New, 0)}
	case c.Tool == detect.Edit, c.Tool == detect.Read:
		s.reads = []string{name}
	}
	return s
}

// placeActions turns the words of each command into paths from the root.
func (s *step) placeActions(w World, dir string) {
	for i, a := range s.Actions {
		if a.Is("cd") {
			dir = entered(dir, a.Verb())
		}
		for _, e := range a.Edits {
			for _, name := range w.files(dir, e.Path) {
				s.edits = append(s.edits, newEdit(name, e.Old, e.New, i))
			}
		}
		for _, name := range a.Removed {
			s.gone = append(s.gone, w.local(dir, strings.ReplaceAll(name, "*", "any")))
		}
		if !a.Is("mv") && a.Verb() != "mv" {
			s.deleted = append(s.deleted, w.files(dir, a.Removed...)...)
		}
		s.reads = append(s.reads, w.files(dir, a.Reads...)...)
		s.restored = append(s.restored, w.files(dir, a.Restored...)...)
		if slices.Contains(a.Restored, ".") {
			s.restored = append(s.restored, ".")
		}
	}
	if s.Result == detect.Failed && len(s.Actions) == 1 { // It only tried.
		for _, e := range s.edits {
			s.reads = append(s.reads, e.path)
		}
		s.edits, s.restored, s.gone = nil, nil, nil
	}
}

// entered returns the folder after a cd.
func entered(dir, target string) string {
	switch {
	case isAbs(target):
		return target
	case strings.HasSuffix(dir, path.Clean("/"+target)): // A client may report where the line ended.
		return dir
	}
	return path.Join(dir, target)
}

// files keeps the words that look like files in the root. That leaves out scripts and values, which may be secret.
func (w World) files(dir string, words ...string) (names []string) {
	for _, word := range words {
		if name := w.local(dir, word); name != "" && files.LooksLikeName(word) {
			names = append(names, name)
		}
	}
	return names
}

// packages returns each command that adds packages and each that drops some, as its program and those packages.
func (s step) packages() (adding, dropping []string) {
	for _, a := range s.Actions {
		if a.Adds != nil {
			adding = append(adding, a.Program+" "+strings.Join(a.Adds, " "))
		}
		if a.Drops != nil {
			dropping = append(dropping, a.Program+" "+strings.Join(a.Drops, " "))
		}
	}
	return adding, dropping
}

// builds reports whether the step may have compiled or run the project's code.
func (s step) builds() bool { return !s.Unread && s.Does.Any(shell.MayTest|shell.Checks) }
