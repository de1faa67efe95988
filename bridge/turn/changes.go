package turn

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"beckon/detect/scope"
	"beckon/internal/git"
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
	// mixed means that a pull or a switch of branch changed the file between its two sides.
	nested, mixed bool
}

func (c candidate) isNew() bool { return c.snapshot == nil && c.blob == "" }

// candidates looks at the whole work tree, or only at the given paths.
func (t *Turn) candidates(ctx context.Context, only []string) (all []candidate, err error) {
	pointers := map[string]bool{} // The submodules that show as changed from outside.
	for _, tree := range t.Trees {
		var names []string
		for _, path := range only {
			if t.treeOf(path).Prefix == tree.Prefix {
				names = append(names, strings.TrimPrefix(path, tree.Prefix))
			}
		}
		repo := tree.repo(t.Root)
		if own, err := git.Open(repo.Root); len(only) > 0 && len(names) == 0 || tree.Prefix != "" && (err != nil || own != repo) {
			continue
		}
		found, err := tree.candidates(ctx, repo, t.Began, names)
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

func (t *Turn) treeOf(path string) (innermost tree) {
	for _, tree := range t.Trees {
		if strings.HasPrefix(path, tree.Prefix) && len(tree.Prefix) >= len(innermost.Prefix) {
			innermost = tree
		}
	}
	return innermost
}

func (t tree) candidates(ctx context.Context, repo git.Repo, began time.Time, only []string) (list []candidate, err error) {
	status, err := repo.Status(ctx, only...)
	if err != nil {
		return nil, err
	}
	dirty := map[string]git.Entry{}
	for _, e := range withEnvFiles(status) {
		dirty[e.Path] = e
	}
	found, err := t.committed(ctx, repo, t.moves(ctx, repo, status.Head, began), dirty)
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
		c.mixed = c.mixed || listed && c.blob != s.Blob
		if c.snapshot = &s; s.Nested || c.left == nil && s.untouched(repo.Path(name), began) {
			delete(found, name)
		} else {
			found[name] = c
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

// moves falls back on the commits' own times where there is no reflog to read.
func (t tree) moves(ctx context.Context, repo git.Repo, head string, began time.Time) (moves []git.Move) {
	if moves = repo.Moves(t.Mark); len(moves) > 0 || head == t.Head || head == "" {
		return moves
	}
	log, _ := repo.Log(ctx, strings.TrimPrefix(t.Head+".."+head, ".."), maxMoves, false) // The old commit may be gone.
	for _, c := range slices.Backward(log) {
		if c.Time.Unix() >= began.Unix() {
			moves = append(moves, git.Move{From: c.Parent, To: c.ID, Why: "commit"})
		}
	}
	return moves
}

const maxMoves = 200

// committed finds the work that went into commits. What a pull, a merge or a switch of branch brought is not the turn's.
func (t tree) committed(ctx context.Context, repo git.Repo, moves []git.Move, dirty map[string]git.Entry) (map[string]candidate, error) {
	found := map[string]candidate{}
	latest := map[string]string{}
	for _, move := range moves {
		action, _, _ := strings.Cut(move.Why, ":")
		own := slices.Contains([]string{"commit", "commit (initial)", "commit (amend)", "cherry-pick", "revert", "am"}, action)
		if move.From == move.To || !own && action != "reset" && len(found) == 0 {
			continue
		}
		deltas, err := repo.Diff(ctx, move.From, move.To)
		if err != nil {
			return nil, err
		}
		for _, d := range deltas {
			c, known := found[d.Path]
			_, isDirty := dirty[d.Path]
			switch {
			case own, action == "reset" && (known || isDirty): // A soft reset moves HEAD and leaves the files as they were.
				if !known {
					c = candidate{blob: d.Old, nested: d.Nested}
				}
				c.mixed = c.mixed || known && d.Old != latest[d.Path]
				c.left, latest[d.Path] = nil, d.New
			case known && !isDirty:
				c.left = new(latest[d.Path])
			default:
				continue
			}
			found[d.Path] = c
		}
	}
	for name, c := range found {
		if e, isDirty := dirty[name]; isDirty && e.Blob != latest[name] {
			c.mixed = true
			found[name] = c
		}
	}
	return found, nil
}

// read returns the candidates that did change, and the paths that it had no room or time for.
func (t *Turn) read(ctx context.Context, candidates []candidate) (changes []scope.Change, skipped []string, err error) {
	sortByPriority(candidates, func(c candidate) string { return c.path })
	ids := map[git.Repo][]string{}
	for _, c := range candidates[:min(len(candidates), maxFiles)] {
		if c.snapshot == nil && !c.nested {
			ids[c.repo] = append(ids[c.repo], c.blob)
		}
		if c.left != nil && !c.nested {
			ids[c.repo] = append(ids[c.repo], *c.left)
		}
	}
	blobs := map[string]content{}
	for repo, wanted := range ids {
		some, err := readBlobs(ctx, repo, wanted)
		if err != nil {
			return nil, nil, err
		}
		maps.Copy(blobs, some)
	}
	size := 0
	for i, c := range candidates {
		if i >= maxFiles || size > maxBytes || ctx.Err() != nil {
			skipped = append(skipped, c.path)
			continue
		}
		before, after, known := t.sides(c, blobs)
		size += max(len(before.text), len(after.text))
		if change, differs := changeOf(c.path, before, after); !known {
			skipped = append(skipped, c.path)
		} else if differs {
			changes = append(changes, change)
		}
	}
	return changes, skipped, nil
}

func (t *Turn) sides(c candidate, blobs map[string]content) (before, after content, known bool) {
	if c.nested {
		return content{absent: c.blob == ""}, content{opaque: nested}, true
	}
	afterKnown := true
	if c.left != nil {
		after, afterKnown = blobs[*c.left]
	} else {
		after = readFile(c.repo.Path(c.name))
	}
	if c.snapshot == nil {
		before, known = blobs[c.blob]
		return before, after, known && afterKnown
	}
	if before = t.keeper.recall(*c.snapshot); before.text != "" {
		if after.text = t.keeper.mask(after.text); after.text == before.text { // The copy is masked too.
			after.opaque = secret
		}
	}
	return before, after, afterKnown
}
