package recall

import (
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"beckon/detect/files"
	"beckon/internal/memory"
	"beckon/internal/sys/git"
)

const (
	// batchSize is how many commits an interrupt can cost.
	batchSize    = 600
	maxChangelog = 4 << 20
)

// Replayed is what a replay of git added.
type Replayed struct {
	Commits int `json:"commits"`
	// Known counts the commits that memory already had, perhaps from before a rebase, or was told to forget.
	Known   int `json:"known"`
	Entries int `json:"changelog_entries"`
}

// ReplayGit adds the commits that HEAD reaches, and the entries of its changelogs, unless they were read before.
// What it has added stays if it fails or is interrupted.
func ReplayGit(
	ctx context.Context, store *memory.Store, repo git.Repo, progress func(done, total int),
) (result Replayed, err error) {
	h, err := readHistory(ctx, repo)
	if err != nil || len(h.commits) == 0 {
		return result, err
	}
	unseen, err := store.Unseen(h.commits)
	if err != nil {
		return result, err
	}
	// Git reads the next batch while this one is indexed.
	group, reading := errgroup.WithContext(ctx)
	batches := make(chan []memory.Record, 1)
	group.Go(func() error { return h.send(reading, unseen, batches) })
	group.Go(func() error {
		done := 0
		for batch := range batches {
			added, err := addCommits(store, batch)
			result.Commits += added
			if err != nil {
				return err
			}
			done += len(batch)
			progress(done, len(unseen))
		}
		return nil
	})
	if err := group.Wait(); err != nil {
		return result, err
	}
	result.Known = len(h.commits) - result.Commits
	result.Entries, err = replayChangelogs(ctx, store, repo)
	return result, err
}

func (h history) send(ctx context.Context, ids []string, batches chan<- []memory.Record) error {
	defer close(batches)
	var batch []memory.Record
	left := len(ids)
	return h.read(ctx, ids, func(c commit) error {
		batch = append(batch, c.record())
		left--
		if len(batch) == batchSize || left == 0 {
			select {
			case batches <- batch:
				batch = nil
			case <-ctx.Done():
			}
		}
		return ctx.Err()
	})
}

func addCommits(store *memory.Store, batch []memory.Record) (int, error) {
	added, err := store.Add(batch...)
	if err != nil {
		return len(added), err
	}
	ids := make([]string, len(batch))
	for i, r := range batch {
		ids[i] = r.Ref
	}
	return len(added), store.MarkSeen(ids...)
}

// replayChangelogs reads them as committed, so that an unchanged one is known by its id.
func replayChangelogs(ctx context.Context, store *memory.Store, repo git.Repo) (entries int, err error) {
	found, err := changelogs(ctx, repo)
	if err != nil {
		return 0, err
	}
	for _, f := range found {
		unseen, err := store.Unseen([]string{f.Blob})
		if err != nil {
			return entries, err
		}
		if len(unseen) == 0 {
			continue
		}
		records, err := readChangelog(ctx, repo, f)
		if err != nil {
			return entries, err
		}
		slices.Reverse(records) // The oldest first, as with commits.
		added, err := store.Add(records...)
		entries += len(added)
		if err == nil && len(records) > 0 {
			err = store.MarkSeen(f.Blob)
		}
		if err != nil {
			return entries, err
		}
	}
	return entries, nil
}

func changelogs(ctx context.Context, repo git.Repo) ([]git.File, error) {
	all, err := repo.Files(ctx, "HEAD")
	return slices.DeleteFunc(all, func(f git.File) bool { return !files.Of(f.Path).IsChangelog() }), err
}

// readChangelog gives nothing for a file that is too large, or that a partial clone lacks.
func readChangelog(ctx context.Context, repo git.Repo, f git.File) (records []memory.Record, err error) {
	err = repo.Blobs(ctx, []string{f.Blob}, maxChangelog, func(_ int, b git.Blob) bool {
		records = memory.FromChangelog(f.Path, b.Data, time.Now())
		return true
	})
	return records, err
}
