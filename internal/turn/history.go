package turn

import (
	"context"
	"slices"
	"strings"
	"time"

	"beckon/internal/sys/git"
)

// moves falls back on the commits' own times where there is no reflog to read.
func (t tree) moves(ctx context.Context, repo git.Repo, head string, began time.Time) (moves []git.Move) {
	moves = repo.Moves(t.Mark)
	if len(moves) > 0 || head == t.Head || head == "" {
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

// committed finds the work that went into commits.
// What a pull, a merge or a switch of branch brought is not the turn's.
func (t tree) committed(
	ctx context.Context, repo git.Repo, moves []git.Move, dirty map[string]git.Entry,
) (map[string]candidate, error) {
	found := map[string]candidate{}
	latest := map[string]string{}
	for _, move := range moves {
		action, own := actionOf(move), makesCommit(move)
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
			// A soft reset moves HEAD and leaves the files as they were.
			case own, action == "reset" && (known || isDirty):
				if !known {
					c = candidate{blob: d.Old, nested: d.Nested}
				}
				c.mixed = c.mixed || known && d.Old != latest[d.Path] && d.Old != c.blob
				c.left, latest[d.Path] = nil, d.New
			case known && !isDirty:
				c.left = new(latest[d.Path])
			default:
				continue
			}
			found[d.Path] = c
		}
	}
	moved := repo.Moved()
	for name, c := range found {
		if e, isDirty := dirty[name]; isDirty {
			c.mixed = c.mixed || e.Blob != latest[name]
		} else {
			c.by, c.committed = moved, true
		}
		found[name] = c
	}
	return found, nil
}

// brought returns what came from a stash or a squashed branch that is older than the turn.
// The revisions are those that calls named.
func (t tree) brought(ctx context.Context, repo git.Repo, revisions []string, moves []git.Move) (deltas []git.Delta) {
	add := func(from, to string) {
		some, _ := repo.Diff(ctx, from, to) // What cannot be read stays the turn's.
		deltas = append(deltas, some...)
	}
	remaining := repo.Stashes()
	ids := slices.DeleteFunc(slices.Clone(t.Stashes), func(id string) bool { return slices.Contains(remaining, id) })
	for _, revision := range revisions {
		ids = append(ids, repo.Resolve(ctx, revision))
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		madeIt := func(m git.Move) bool { return m.To == id && makesCommit(m) }
		switch {
		case slices.Contains(t.Stashes, id):
			add(id+"^", id)
			add("", id+"^3") // Its untracked files, if it has any.
		case id == "", slices.Contains(remaining, id), slices.ContainsFunc(moves, madeIt):
		default:
			if fork := repo.Fork(ctx, t.Head, id); fork != "" {
				add(fork, id)
			}
		}
	}
	return deltas
}

func actionOf(move git.Move) string {
	action, _, _ := strings.Cut(move.Why, ":")
	return action
}

func makesCommit(move git.Move) bool {
	actions := []string{"commit", "commit (initial)", "commit (amend)", "cherry-pick", "revert", "am"}
	return slices.Contains(actions, actionOf(move))
}
