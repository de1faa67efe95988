package turn

import (
	"context"
	"maps"

	"beckon/detect/scope"
	"beckon/internal/sys/git"
)

// A change also has what the detector has no use for: the digests of its two sides, and whether the old one was uncommitted.
type change struct {
	scope.Change
	before, after string
	dirty         bool
}

// read returns the candidates that did change, and the paths that it had no room or time for.
func (t *Turn) read(ctx context.Context, candidates []candidate) (changes []change, skipped []string, err error) {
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
		if made, differs := changeOf(c.path, before, after); !known {
			skipped = append(skipped, c.path)
		} else if differs {
			made.Wipes = c.wiped
			changes = append(changes, change{made, before.state(), after.state(), c.snapshot != nil})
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
		if after.text = t.keeper.maskFile(c.name, after.text); after.text == before.text { // The copy is masked too.
			after.opaque = secret
		}
	}
	return before, after, afterKnown
}
