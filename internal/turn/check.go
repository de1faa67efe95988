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
	writes := t.latestWrites(2 * company)
	names := t.names(paths)
	only := slices.Clone(names)
	for _, w := range writes.own {
		if len(only) < company {
			only = append(only, t.names(w.Edited)...)
			slices.Sort(only)
			only = slices.Compact(only)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return slices.DeleteFunc(t.check(ctx, writes, only).Files, func(f scope.File) bool { return !slices.Contains(names, f.Path) })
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
	repo := git.Repo{Root: t.Root}
	var index scope.Index
	indexed := meanwhile(func() { index = t.keeper.index(ctx, repo) })
	turn := scope.Turn{Request: t.Request, Kept: t.Kept, Allow: t.keeper.config.Scope.Allow, Sensitive: t.keeper.config.Scope.Sensitive}

	r := Report{Request: t.Request}
	candidates, err := t.candidates(ctx, writes, only)
	ours := t.claimsOf(writes.own)
	var changes []change
	var skipped []string
	if err == nil {
		own, unexplained := t.attribute(candidates, ours, t.claimsOf(writes.others), &r)
		if changes, skipped, err = t.read(ctx, own); err == nil {
			err = t.listUnexplained(ctx, unexplained, writes, &r)
		}
	}
	if indexed(); err != nil {
		return Unchecked(err.Error())
	}
	turn.Index = index
	for _, c := range changes {
		if t.isCopyOfSecrets(c) {
			c.Before, c.After, c.Opaque, c.Identity = "", "", secret, c.after
		}
		c.Undoes, c.Typed = t.undone(c), ours.typedIn(c.Path)
		turn.Changes = append(turn.Changes, c.Change)
	}
	turn.Changes = append(turn.Changes, t.hiddenEnvFiles(ctx, writes, candidates)...)
	files := scope.Judge(turn)
	t.restoreVerdicts(changes, files, turn.Changes)
	r.add(files, turn.Changes)
	if len(files) > 0 && scope.SaysNothing(t.Request) {
		r.NotChecked = append(r.NotChecked, "whether any of this was asked for, since no request is known")
	}
	r.skip(skipped, fmt.Sprintf("one check reads at most %d files and %d MiB, in the time that it has", maxFiles, maxBytes>>20))
	r.NotChecked = append(r.NotChecked, t.editsElsewhere(writes)...)
	for i := range r.Files {
		r.Files[i].Reason = t.keeper.mask(r.Files[i].Reason)
	}
	for i, gap := range r.NotChecked {
		r.NotChecked[i] = t.keeper.mask(gap)
	}
	if only == nil {
		t.remember(changes, files)
		t.keepVerdicts(changes, r.Files)
	}
	slices.SortFunc(r.Files, func(a, b scope.File) int { return cmp.Compare(a.Path, b.Path) })
	return r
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
		for _, path := range slices.DeleteFunc(slices.Clone(w.Edited), func(path string) bool { return !scope.IsEnvFile(filepath.Base(path)) }) {
			name, ours := t.name(path)
			tree := t.treeOf(name)
			_, watched := tree.Dirty[name[len(tree.Prefix):]]
			listed := slices.ContainsFunc(known, func(c candidate) bool { return c.path == name })
			if ours && !watched && !listed && !seen[name] && !readFile(path).absent && tree.repo(t.Root).Ignores(ctx, name[len(tree.Prefix):]) {
				seen[name], changes = true, append(changes, scope.Change{Path: name, Opaque: secret, Identity: readFile(path).digest})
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
			if note := "edits in another repository, " + filepath.Base(other.Root); err == nil && !slices.Contains(notes, note) {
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
