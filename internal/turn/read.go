package turn

import (
	"cmp"
	"context"
	"maps"
	"os"
	"path"
	"slices"

	"beckon/detect/scope"
	"beckon/internal/sys/git"
)

// A change also has what the detector has no use for.
type change struct {
	scope.Change
	// before and after are the digests of its two sides.
	before, after string
	// dirty means that the old side was uncommitted.
	dirty bool
	claim claim
}

// read returns the candidates that did change, and the paths that it had no room or time for.
// Past the limits it reads on, and takes only what may hold a risk.
func (t *Turn) read(ctx context.Context, candidates []candidate) (changes []change, skipped []string, err error) {
	const mostRead = 20 * maxFiles
	sortForReading(candidates)
	var (
		size       int
		passedOver []change
	)
	for done := 0; done < len(candidates); {
		isFull := func() bool { return len(changes) >= maxFiles || size > maxBytes }
		rest := candidates[done:]
		onlyDerivedAreLeft := scope.Priority(rest[0].path) == 2
		if done >= mostRead || ctx.Err() != nil || isFull() && onlyDerivedAreLeft {
			for _, c := range rest {
				skipped = append(skipped, c.path)
				if c.isNew() {
					passedOver = append(passedOver, change{Change: scope.Change{Path: c.path, Created: true}})
				}
			}
			break
		}
		batch, n, err := t.readSome(ctx, rest[:min(len(rest), maxFiles)])
		switch {
		case err != nil && done > 0 && ctx.Err() != nil: // Time ran out, and what was read is still good.
			continue
		case err != nil:
			return nil, nil, err
		}
		done += n
		for _, c := range batch {
			hasRoomForRisks := len(changes) < 2*maxFiles && size <= 2*maxBytes
			if isFull() && (!hasRoomForRisks || !scope.MayHoldRisk(c.Change)) {
				skipped = append(skipped, c.Path)
				c.Before, c.After = "", ""
				passedOver = append(passedOver, c)
				continue
			}
			changes, size = append(changes, c), size+max(len(c.Before), len(c.After))
		}
	}
	changes, halves := withoutHalvesOfMoves(changes, passedOver)
	return changes, append(skipped, halves...), nil
}

// sortForReading puts first where risks tend to be. In a large turn, that takes in what is gone, and then tests.
func sortForReading(candidates []candidate) {
	sortByPriority(candidates, func(c candidate) string { return c.path })
	if len(candidates) <= maxFiles {
		return
	}
	rank := make(map[string]int, len(candidates))
	for _, c := range candidates {
		switch priority := scope.Priority(c.path); {
		case priority != 1:
			rank[c.path] = 2 * priority
		case c.wiped || isGone(c.repo.Path(c.name)):
			rank[c.path] = 1
		case scope.HasTests(c.path):
			rank[c.path] = 2
		default:
			rank[c.path] = 3
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(rank[a.path], rank[b.path]) })
}

func isGone(path string) bool {
	_, err := os.Lstat(path)
	return err != nil
}

// withoutHalvesOfMoves takes out each deletion that a new file, which is not to be judged, may make a move of.
func withoutHalvesOfMoves(changes, passedOver []change) (whole []change, halves []string) {
	marks := map[string]bool{}
	for _, c := range passedOver {
		if c.Created {
			marks[path.Base(c.Path)], marks[c.after] = true, c.after != ""
		}
	}
	for _, c := range changes {
		if c.Deleted && (marks[path.Base(c.Path)] || marks[c.before]) {
			halves = append(halves, c.Path)
		} else {
			whole = append(whole, c)
		}
	}
	return whole, halves
}

// readSome reads the first n of the candidates, as many as fit in memory, and returns those that did change.
func (t *Turn) readSome(ctx context.Context, candidates []candidate) (changes []change, n int, err error) {
	ids := map[git.Repo][]string{}
	for _, c := range candidates {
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
			return nil, 0, err
		}
		maps.Copy(blobs, some)
	}
	size := 0
	for _, c := range candidates {
		before, after, known := t.sides(c, blobs)
		if n > 0 && (!known || size > maxBytes || ctx.Err() != nil) {
			break
		}
		n++
		size += max(len(before.text), len(after.text))
		if !known {
			before = content{opaque: lacking}
		}
		made, differs := changeOf(c.path, before, after)
		if differs {
			dirty := c.snapshot != nil
			made.Wipes, made.Uncommitted = c.wiped, dirty && c.snapshot.Blob == ""
			changes = append(changes, change{made, before.state(), after.state(), dirty, c.claim})
		}
	}
	return changes, n, nil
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
	before = t.store.recall(*c.snapshot)
	if before.text != "" {
		after.text = t.store.maskFile(c.name, after.text) // The copy is masked too.
		if after.text == before.text {
			after.opaque = secret
		}
	}
	return before, after, afterKnown
}
