package turn

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"beckon/internal/sys/git"
)

// A candidate is a file that may have changed, and where to find its two sides.
type candidate struct {
	// path is from the outermost root, and name from the repo's own.
	path, name string
	repo       git.Repo
	// The old side is the snapshot if there is one, and otherwise the blob.
	snapshot *snapshot
	blob     string
	// left is the new side, for work that was committed and is no longer what the work tree holds.
	left *string
	// mixed means that a pull, a stash or a switch of branch changed the file between its two sides.
	nested, mixed bool
	// wiped means that its uncommitted work is gone.
	wiped bool
	// committed means that all of its change is in the turn's commits.
	committed bool
	// by, for work that is all committed, is a time that the change was no later than.
	by time.Time
	// claim is how surely this session's calls made the change.
	claim claim
}

func (c candidate) isNew() bool { return c.snapshot == nil && c.blob == "" }

// candidates looks at the whole work tree, or only at the given paths.
func (t *Turn) candidates(ctx context.Context, writes Writes, only []string) (all []candidate, err error) {
	pointers := map[string]bool{} // The submodules that show as changed from outside.
	for _, tree := range t.Trees {
		var names []string
		for _, path := range only {
			if t.treeOf(path).Prefix == tree.Prefix {
				names = append(names, strings.TrimPrefix(path, tree.Prefix))
			}
		}
		if len(only) > 0 && len(names) == 0 || !tree.isCheckedOut(t.Root) {
			continue
		}
		tree.Dirty, err = t.dirtyAmong(tree, names)
		if err != nil {
			return nil, err
		}
		found, err := tree.candidates(ctx, tree.repo(t.Root), t.Began, names, writes.revisions())
		if err != nil {
			return nil, err
		}
		for _, c := range found {
			pointers[c.path] = c.nested
		}
		if name := strings.TrimSuffix(tree.Prefix, "/"); pointers[name] && len(found) > 0 { // Its files say more.
			all = slices.DeleteFunc(all, func(c candidate) bool { return c.path == name })
		}
		all = append(all, found...)
	}
	return all, nil
}

func (t tree) isCheckedOut(root string) bool {
	if t.Prefix == "" {
		return true
	}
	own, err := git.Open(t.repo(root).Root)
	return err == nil && own == t.repo(root)
}

func (t *Turn) treeOf(path string) (innermost tree) {
	for _, tree := range t.Trees {
		if strings.HasPrefix(path, tree.Prefix) && len(tree.Prefix) >= len(innermost.Prefix) {
			innermost = tree
		}
	}
	return innermost
}

func (t tree) candidates(
	ctx context.Context, repo git.Repo, began time.Time, only, revisions []string,
) (list []candidate, err error) {
	status, err := repo.Status(ctx, only...)
	if err != nil {
		return nil, err
	}
	dirty := map[string]git.Entry{}
	for _, e := range withEnvFiles(status) {
		dirty[e.Path] = e
	}
	moves := t.moves(ctx, repo, status.Head, began)
	found, err := t.committed(ctx, repo, moves, dirty)
	if err != nil {
		return nil, err
	}
	merging := repo.Merging()
	for name, e := range dirty {
		if _, known := found[name]; !known && (!merging || !e.Staged && !e.Conflicted) {
			found[name] = candidate{blob: e.Blob, nested: e.Nested}
		}
	}
	for name, s := range t.Dirty {
		c, listed := found[name]
		_, isDirty := dirty[name]
		c.snapshot = &s
		c.mixed = c.mixed || listed && c.blob != s.Blob
		c.wiped = !listed && !isDirty && !s.Absent && s.Blob != ""
		if s.Nested || c.left == nil && s.untouched(repo.Path(name), began) {
			delete(found, name)
		} else {
			found[name] = c
		}
	}
	for _, d := range t.brought(ctx, repo, revisions, moves) {
		if c, listed := found[d.Path]; listed {
			c.mixed, c.blob = c.mixed || c.snapshot != nil || c.blob != d.Old && c.blob != d.New, d.New
			found[d.Path] = c
		}
	}
	for _, name := range slices.Sorted(maps.Keys(found)) {
		if c := found[name]; len(only) == 0 || slices.Contains(only, name) {
			c.path, c.name, c.repo = t.Prefix+name, name, repo
			list = append(list, c)
		}
	}
	return list, nil
}
