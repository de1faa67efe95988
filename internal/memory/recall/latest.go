package recall

import (
	"context"
	"slices"
	"time"

	"beckon/internal/memory"
	"beckon/internal/sys/git"
)

// AddLatest stores up to twenty commits made since a time, as a replay would, without reading the rest of history.
func AddLatest(ctx context.Context, store *memory.Store, repo git.Repo, since time.Time) error {
	const most = 20
	commits, err := repo.Log(ctx, "HEAD", most, false)
	if err != nil {
		return err
	}
	var ids []string
	for _, c := range slices.Backward(commits) {
		if !c.Time.Before(since.Truncate(time.Second)) {
			ids = append(ids, c.ID)
		}
	}
	ids, err = store.Unseen(ids)
	if err != nil || len(ids) == 0 {
		return err
	}
	var batch []memory.Record
	err = history{repo: repo}.read(ctx, ids, func(c commit) error {
		batch = append(batch, c.record())
		return nil
	})
	if err != nil {
		return err
	}
	_, err = addCommits(store, batch)
	return err
}
