package turn

import (
	"context"
	"os"
	"slices"
	"time"

	"beckon/detect/report"
	"beckon/detect/scope"
	"beckon/internal/sys/git"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/lex"
)

// Tree returns what a check has found, for the turn's report.
// It is nil if the check could not be made, or if all the work may lie in another work tree.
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
	stashed := t.stashedSince(ctx)
	tree.Stashed = len(stashed)
	isMoved := map[string]bool{}
	for _, f := range checked.Files {
		isMoved[f.From] = true
	}
	for _, f := range checked.Files {
		c, isOwn := changes[f.Path]
		isPutAway := stashed[f.Path] && c.LosesWork()
		if isPutAway || isMoved[f.Path] && c.Deleted || c.Opaque == nested && t.isLinkedTree(f.Path) {
			continue
		}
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
			Path: f.Path, From: f.From, Before: c.Before, After: c.After, Added: f.Added, Removed: f.Removed,
			Uncommitted: !committed, Outside: f.Verdict == scope.Drift, Modified: t.writtenAt(f.Path),
			Discards: c.LosesWork(),
		})
	}
	if checked.elsewhere && len(tree.Changes)+tree.Unread+tree.Commits+tree.Stashed == 0 {
		return nil
	}
	return tree
}

// writtenAt is zero for a file that is gone.
func (t *Turn) writtenAt(name string) (when time.Time) {
	if info, err := os.Lstat(git.Repo{Root: t.Root}.Path(name)); err == nil {
		when = info.ModTime()
	}
	return when
}

// isLinkedTree reports whether a folder is another work tree of the same repository.
func (t *Turn) isLinkedTree(name string) bool {
	return gitdir.Common(git.Repo{Root: t.Root}.Path(name)) == gitdir.Common(t.Root)
}

// stashedSince returns the files in the stashes that the baseline did not have.
func (t *Turn) stashedSince(ctx context.Context) map[string]bool {
	repo, names := git.Repo{Root: t.Root}, map[string]bool{}
	for _, id := range repo.Stashes() {
		if slices.Contains(t.Trees[0].Stashes, id) {
			continue
		}
		tracked, _ := repo.Diff(ctx, id+"^", id)    // What cannot be read is not told.
		untracked, _ := repo.Diff(ctx, "", id+"^3") // It may have none.
		for _, d := range slices.Concat(tracked, untracked) {
			names[d.Path] = true
		}
	}
	return names
}

// countCommits follows the last of them through a rebase, but not to another branch.
func (t *Turn) countCommits(ctx context.Context, tree *report.Tree) {
	repo := git.Repo{Root: t.Root}
	latest, isLeft := "", true
	var own []string // The turn's commits, under each id that they have had.
	for _, move := range repo.Moves(t.Trees[0].Mark) {
		switch action := actionOf(move); {
		case action == "commit (amend)":
			tree.Commits = max(tree.Commits, 1)
			own = append(own, move.To)
			latest, isLeft = move.To, false
		case makesCommit(move) || action == "commit (merge)":
			tree.Commits++
			own = append(own, move.To)
			latest, isLeft = move.To, false
		case action == "checkout":
			isLeft = true
		case action == "reset" && len(own) > 0 && move.From != move.To:
			undone := undoneBy(ctx, repo, move, own)
			tree.Commits = max(0, tree.Commits-len(undone))
			own = slices.DeleteFunc(own, func(id string) bool { return slices.Contains(undone, id) })
			if len(undone) > 0 && len(own) > 0 {
				latest = own[len(own)-1]
			}
		case !isLeft && move.From != move.To:
			latest = move.To
			if lex.Ends(action, "(pick)", "(continue)", "(reword)", "(squash)", "(fixup)") {
				own = append(own, move.To)
			}
		}
	}
	if tree.Commits == 0 {
		return
	}
	if pushed, err := repo.IsPushed(ctx, latest); err == nil { // Otherwise the report leaves that out.
		tree.Pushed, tree.Unpushed = pushed, !pushed
	}
}

// undoneBy returns those of the turn's commits that a reset took back, and that no branch or remote has now.
func undoneBy(ctx context.Context, repo git.Repo, reset git.Move, own []string) (undone []string) {
	for _, commit := range repo.OnNoBranch(ctx, maxMoves, reset.From) {
		if !slices.Contains(own, commit.ID) || repo.Fork(ctx, commit.ID, reset.To) == commit.ID {
			continue
		}
		if pushed, _ := repo.IsPushed(ctx, commit.ID); !pushed { // If git cannot say, the commit still counts.
			undone = append(undone, commit.ID)
		}
	}
	return undone
}
