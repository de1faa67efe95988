package turn

import (
	"context"
	"slices"

	"beckon/detect/report"
	"beckon/detect/scope"
	"beckon/internal/sys/git"
)

// Tree returns what a check has found, for the turn's report. It is nil if the check could not be made.
func (t *Turn) Tree(ctx context.Context, checked Report) *report.Tree {
	if t.Fault != "" || len(t.Trees) == 0 || checked.failed {
		return nil
	}
	tree := new(report.Tree)
	t.countCommits(ctx, tree)
	changes := map[string]scope.Change{}
	for _, c := range checked.changes {
		changes[c.Path] = c
	}
	for _, f := range checked.Files {
		c, isOwn := changes[f.Path]
		if !isOwn {
			if f.Gap != "" { // Any other is the owner's, or another session's.
				tree.Unread++
			}
			continue
		}
		if moved, found := changes[f.From]; found {
			c.Before = moved.Before
		}
		committed := slices.Contains(checked.committed, f.Path)
		if committed {
			tree.Commits = max(tree.Commits, 1) // There may be no reflog to count them by.
		}
		tree.Changes = append(tree.Changes, report.Change{
			Path: f.Path, Before: c.Before, After: c.After, Added: f.Added, Removed: f.Removed,
			Uncommitted: !committed, Outside: f.Verdict == scope.Drift,
		})
	}
	return tree
}

// countCommits follows the last of them through a rebase, but not to another branch.
func (t *Turn) countCommits(ctx context.Context, tree *report.Tree) {
	repo := git.Repo{Root: t.Root}
	latest, isLeft := "", true
	for _, move := range repo.Moves(t.Trees[0].Mark) {
		switch action := actionOf(move); {
		case action == "commit (amend)":
			tree.Commits = max(tree.Commits, 1)
			latest, isLeft = move.To, false
		case makesCommit(move) || action == "commit (merge)":
			tree.Commits++
			latest, isLeft = move.To, false
		case action == "checkout":
			isLeft = true
		case !isLeft:
			latest = move.To
		}
	}
	if latest == "" {
		return
	}
	if pushed, err := repo.IsPushed(ctx, latest); err == nil { // Otherwise the report leaves that out.
		tree.Pushed, tree.Unpushed = pushed, !pushed
	}
}
