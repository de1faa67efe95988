package turn

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"beckon/detect/scope"
	"beckon/internal/sys/git"
)

// Check judges all that the turn has changed.
func (t *Turn) Check(ctx context.Context, writes Writes) Report { return t.check(ctx, writes, nil) }

// CheckEdits judges the files at some absolute paths, which is quick in any repository and at any length of turn.
func (t *Turn) CheckEdits(ctx context.Context, paths []string) []scope.File {
	const company = 4 // A file is judged partly by those that were edited before it.
	names := t.names(paths)
	if len(names) == 0 {
		return nil
	}
	writes := t.latestWrites(2 * company)
	only := slices.Clone(names)
	for _, w := range writes.own {
		if len(only) < company {
			only = append(only, t.names(w.Edited)...)
			slices.Sort(only)
			only = slices.Compact(only)
		}
	}
	isCompany := func(f scope.File) bool { return !slices.Contains(names, f.Path) }
	return slices.DeleteFunc(t.check(ctx, writes, only).Files, isCompany)
}

func (t *Turn) names(paths []string) (names []string) {
	for _, path := range paths {
		if name, ours := t.name(path); ours {
			names = append(names, name)
		}
	}
	return names
}

// name reports false for a file of any work tree that the baseline does not cover.
func (t *Turn) name(path string) (name string, ours bool) {
	name, inside := git.Repo{Root: t.Root}.Name(path)
	if !inside || t.Fault != "" {
		return "", false
	}
	holder, err := git.Open(filepath.Dir(path))
	return name, err != nil || holder == t.treeOf(name).repo(t.Root)
}

func (t *Turn) check(ctx context.Context, writes Writes, only []string) Report {
	if t.Fault != "" {
		return Unchecked(t.Fault)
	}
	settings := t.store.config.Scope
	turn := scope.Turn{
		Request: t.Request, Read: t.Read, Logs: t.Logs, Kept: t.Kept, Permitted: t.Permitted,
		Allow: settings.Allow, Sensitive: settings.Sensitive,
	}
	indexed := meanwhile(func() { turn.Index = t.store.index(ctx, git.Repo{Root: t.Root}) })
	r := Report{Request: t.Request}
	work, err := t.gather(ctx, writes, only, &r)
	indexed()
	if err != nil {
		return Unchecked(err.Error())
	}
	for _, c := range work.candidates {
		if c.committed {
			r.committed = append(r.committed, c.path)
		}
	}
	for _, c := range work.changes {
		turn.Changes = append(turn.Changes, t.describe(c, work))
	}
	turn.Changes = append(turn.Changes, t.hiddenEnvFiles(ctx, writes, work.candidates)...)
	files := scope.Judge(turn)
	t.restoreVerdicts(work.changes, files, turn.Changes)
	r.add(files, turn.Changes)
	if len(files) > 0 && scope.SaysNothing(t.Request) {
		r.NotChecked = append(r.NotChecked, "whether any of this was asked for, since no request is known")
	}
	const limit = "one check judges at most %d files and %d MiB, and those that look risky, in the time that it has"
	r.skip(work.skipped, fmt.Sprintf(limit, maxFiles, maxBytes>>20))
	elsewhere := t.editsElsewhere(writes)
	r.NotChecked, r.elsewhere = append(r.NotChecked, elsewhere...), len(elsewhere) > 0
	for i := range r.Files {
		r.Files[i].Reason = t.store.mask(r.Files[i].Reason)
	}
	for i, gap := range r.NotChecked {
		r.NotChecked[i] = t.store.mask(gap)
	}
	if only == nil {
		t.remember(work.changes, files)
		t.keepVerdicts(work.changes, r.Files)
	}
	slices.SortFunc(r.Files, func(a, b scope.File) int { return cmp.Compare(a.Path, b.Path) })
	return r
}

// work is what a check finds before it judges.
type work struct {
	candidates []candidate
	ours       claims
	// changes are the session's own, and skipped has the paths that there was no room or time for.
	changes []change
	skipped []string
}

// gather finds the turn's changes. Those that are not for judging go straight into the report.
func (t *Turn) gather(ctx context.Context, writes Writes, only []string, r *Report) (w work, err error) {
	w.candidates, err = t.candidates(ctx, writes, only)
	if err != nil {
		return w, err
	}
	w.ours = t.claimsOf(writes.own)
	own, unexplained := t.attribute(w.candidates, w.ours, t.claimsOf(writes.others), r)
	w.changes, w.skipped, err = t.read(ctx, own)
	if err != nil {
		return w, err
	}
	return w, t.listUnexplained(ctx, unexplained, writes, r)
}

// describe adds what the session's calls and its earlier turns say of a change.
func (t *Turn) describe(c change, w work) scope.Change {
	if t.isCopyOfSecrets(c) {
		c.Before, c.After, c.Opaque, c.Identity = "", "", secret, c.after
	}
	c.Undoes = t.undone(c)
	c.NotTheAgents = c.dirty && len(t.Past) > 0 && !t.madeAllOf(c)
	if c.NotTheAgents && (c.Wipes || c.Deleted) {
		c.Undoes = ""
	}
	if t.IsHooked() {
		c.Typed = w.ours.typedIn(c.Path, w.changes)
		c.ByCommand = w.ours.reaches(c.Path) || w.ours.resets(c.Change)
		c.Circumstantial = c.claim == possible && !w.ours.spellOut(c.Change)
	}
	return c.Change
}

// isCopyOfSecrets knows the result of `cp .env old.txt`.
func (t *Turn) isCopyOfSecrets(c change) bool {
	for _, s := range t.dirtyFiles() {
		if s.Opaque == secret && s.Digest == c.after && c.After != "" {
			return true
		}
	}
	return false
}

// hiddenEnvFiles finds those that an edit tool wrote in an ignored folder, where git does not look.
func (t *Turn) hiddenEnvFiles(ctx context.Context, writes Writes, known []candidate) (changes []scope.Change) {
	seen := map[string]bool{}
	for _, w := range writes.own {
		for _, path := range w.Edited {
			if seen[path] || !scope.IsEnvFile(filepath.Base(path)) {
				continue
			}
			seen[path] = true
			name, ours := t.name(path)
			isName := func(c scope.Change) bool { return c.Path == name }
			listed := slices.ContainsFunc(known, func(c candidate) bool { return c.path == name })
			if !ours || listed || slices.ContainsFunc(changes, isName) {
				continue
			}
			tree, content := t.treeOf(name), readFile(path)
			inTree := name[len(tree.Prefix):]
			_, watched := tree.Dirty[inTree]
			if !watched && !content.absent && tree.repo(t.Root).Ignores(ctx, inTree) {
				changes = append(changes, scope.Change{Path: name, Opaque: secret, Identity: content.digest})
			}
		}
	}
	return changes
}

func (t *Turn) editsElsewhere(writes Writes) (notes []string) {
	seen := map[string]bool{}
	for _, w := range writes.own {
		for _, path := range w.reached() {
			if seen[path] {
				continue
			}
			seen[path] = true
			if _, ours := t.name(path); ours {
				continue
			}
			other, err := git.Open(filepath.Dir(path))
			note := "edits in another repository, " + filepath.Base(other.Root)
			if err == nil && !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
		}
	}
	return notes
}

// reached returns the files that the calls did write, and one in each folder where they could have.
func (w Write) reached() []string {
	paths := slices.Clone(w.Edited)
	for _, path := range w.Paths { // Some are guesses at the folder that a name was from.
		if modified, _ := modifiedAt(path); modified.After(w.From.Add(-slack)) {
			paths = append(paths, path)
		}
	}
	if !w.None() {
		for _, dir := range append(slices.Clone(w.Entered), w.Dir) {
			paths = append(paths, filepath.Join(dir, "file"))
		}
	}
	return paths
}
