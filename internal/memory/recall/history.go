package recall

import (
	"context"
	"slices"
	"strings"

	"beckon/internal/memory"
	"beckon/internal/sys/git"
)

// maxBranch is the most commits that one merge's message can be said to describe.
const maxBranch = 30

// history is the commits that HEAD reaches.
type history struct {
	repo git.Repo
	// commits are those that are not merges, oldest first.
	commits []string
	// mergedBy gives the merge that brought a commit in.
	mergedBy map[string]string
}

func readHistory(ctx context.Context, repo git.Repo) (history, error) {
	nodes, err := repo.Graph(ctx)
	h := history{repo: repo, mergedBy: map[string]string{}}
	if err != nil || len(nodes) == 0 {
		return h, err
	}
	unwalked := make(map[string][]string, len(nodes))
	for _, n := range nodes {
		unwalked[n.ID] = n.Parents
		if len(n.Parents) < 2 {
			h.commits = append(h.commits, n.ID)
		}
	}
	h.walk(unwalked, nodes[len(nodes)-1].ID, "")
	return h, nil
}

// walk follows a branch back to where it left the commits already walked, and then each branch that was merged into it.
func (h history) walk(unwalked map[string][]string, tip, merge string) {
	var branch []git.Node
	for parents, found := unwalked[tip]; found; parents, found = unwalked[tip] {
		branch = append(branch, git.Node{ID: tip, Parents: parents})
		delete(unwalked, tip)
		if len(parents) > 0 {
			tip = parents[0]
		}
	}
	for _, n := range slices.Backward(branch) {
		if len(n.Parents) > 1 {
			for _, side := range n.Parents[1:] {
				h.walk(unwalked, side, n.ID)
			}
		} else if merge != "" && len(branch) <= maxBranch {
			h.mergedBy[n.ID] = merge
		}
	}
}

// A commit is a patch with the message of the merge that brought it in.
type commit struct {
	git.Patch
	merge string
}

// read calls each for the commits, in order. Where a partial clone lacks the objects, it gives them with less detail.
func (h history) read(ctx context.Context, ids []string, each func(commit) error) error {
	var mergeIDs []string
	for _, id := range ids {
		if merge, found := h.mergedBy[id]; found {
			mergeIDs = append(mergeIDs, merge)
		}
	}
	merges := map[string]string{}
	err := h.repo.Patches(ctx, mergeIDs, git.Messages, func(p git.Patch) error { merges[p.ID] = p.Message; return nil })
	if err != nil {
		return err
	}
	for detail := git.Lines; ; detail-- {
		var refused error
		err := h.repo.Patches(ctx, ids, detail, func(p git.Patch) error {
			ids, refused = ids[1:], each(commit{p, merges[h.mergedBy[p.ID]]})
			return refused
		})
		if err == nil || refused != nil || ctx.Err() != nil || detail == git.Messages {
			return err
		}
	}
}

func (c commit) record() memory.Record {
	changes := make([]memory.Change, len(c.Files))
	for i, f := range c.Files {
		changes[i] = memory.Change(f)
	}
	r := memory.FromCommit(c.ID, c.Message, c.Authored, nil).WithChanges(changes)
	r.Evidence.Merge = strings.TrimPrefix(strings.TrimPrefix(c.merge, "Merge pull request "), "Merge branch ")
	return r
}
