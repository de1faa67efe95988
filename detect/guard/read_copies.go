package guard

import (
	"path"
	"slices"
	"strings"

	"beckon/detect/files"
	"beckon/detect/shell"
	"beckon/internal/sys/lex"
	"beckon/internal/sys/redact"
)

// This file reads what a line keeps a copy of, and what it writes over.

// copy notes that git now has the files' content, as far as their kinds go.
func (r *reader) copy(sel Selection) {
	switch {
	case len(sel.Except) > 0:
	case slices.Contains(sel.Paths, topOf(sel.Dir)):
		if r.saved == nil {
			r.saved = map[string]Kinds{}
		}
		r.saved[sel.Dir] |= sel.Kinds
	default:
		r.copied = append(r.copied, sel)
	}
}

// copyTo is for a copy in a file. One that the line removes by its name has been put to use by then.
func (r *reader) copyTo(target string, sel Selection) {
	takesIt := func(sweep Selection) bool { return sweep.Covers(target) && !slices.Contains(sweep.Paths, target) }
	if !slices.ContainsFunc(r.sweeps, takesIt) {
		r.copy(sel)
	}
}

// discard spares what the line has saved. A copy may hold only some kinds, so each kind is then taken by itself.
func (r *reader) discard(sel Selection) {
	if sel.Kinds.Any(Untracked|Ignored) && len(r.copied)+len(r.saved) > 0 {
		r.sweeps = append(r.sweeps, sel)
	}
	sel.Kinds &^= r.saved[sel.Dir]
	if len(r.copied) == 0 {
		r.addFiles(Act{Effect: Discard, files: sel})
		return
	}
	for _, kind := range []Kinds{Unstaged, Staged, Untracked, Ignored, History} {
		part := sel
		part.Kinds &= kind
		for _, copied := range r.copied {
			if copied.Kinds.Any(kind) {
				part.Except = slices.Concat(part.Except, copied.Paths)
			}
		}
		r.addFiles(Act{Effect: Discard, files: part})
	}
}

// overwrite minds only the files that are kept out of git on purpose, and knows them by name, so that an ordinary
// edit costs nothing. A line that has tested, read or copied the file knows that it may be there,
// and so does one that puts its backup back.
func (r *reader) overwrite(s shell.Step, earlier []shell.Step) {
	for _, word := range writtenOverBy(s) {
		target := s.Path(word)
		if empties(s) && !files.Of(word).IsOutput() { // That is no edit, but a removal by other means.
			r.discard(Selection{Dir: s.Dir, Paths: []string{target}, Kinds: anything, Shallow: true})
			continue
		}
		if !redact.IsSecretFile(target, "") && !lex.Among(files.Of(target).Ext, ".db .sqlite .sqlite3") {
			continue
		}
		namesIt := func(e shell.Step) bool {
			return slices.ContainsFunc(e.Args, func(arg string) bool { return e.Path(arg) == target })
		}
		if s.Unless != nil && namesIt(*s.Unless) {
			continue
		}
		looksAtIt := func(e shell.Step) bool { return !e.Is("ls") && namesIt(e) }
		isBackup := func(arg string) bool {
			suffix, isOfIt := strings.CutPrefix(s.Path(arg), target)
			return isOfIt && lex.Among(suffix, ".bak .backup .orig")
		}
		if !slices.ContainsFunc(earlier, looksAtIt) && !slices.ContainsFunc(s.Args, isBackup) {
			sel := Selection{Dir: s.Dir, Paths: []string{target}, Kinds: Untracked | Ignored, Shallow: true}
			r.addFiles(Act{Effect: Discard, files: sel, overwrites: true})
		}
	}
}

func empties(s shell.Step) bool {
	printsNothing := s.Is("echo printf") && len(s.Operands()) == 0
	return printsNothing || s.Is(": true truncate") || s.Is("cat cp") && s.Has("/dev/null")
}

// writtenOverBy returns the words for the files whose content a step may replace.
func writtenOverBy(s shell.Step) []string {
	if s.Remote {
		return nil
	}
	targets := slices.Clip(s.Outputs)
	if !s.Is("cp mv install rsync ln tee truncate") {
		return targets
	}
	o := parseOptions(s.Args, "")
	switch last := len(o.operands) - 1; {
	case s.Is("tee") && o.has("-a --append"), s.Is("ln") && !o.has("-f --force"):
	case s.Is("tee"):
		targets = append(targets, o.operands...)
	case s.Is("truncate"):
		targets = append(targets, parseOptions(s.Args, "-s --size").operands...)
	case last > 0 && !o.has("-n -i -b --no-clobber --backup --update --ignore-existing"):
		targets = append(targets, o.operands[last])
		for _, source := range o.operands[:last] { // The last may be a folder.
			targets = append(targets, path.Join(o.operands[last], path.Base(source)))
		}
	}
	return targets
}
