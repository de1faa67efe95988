package errand

import (
	"context"
	"errors"

	"beckon/cards"
	"beckon/internal/start"
)

func (j job) starter() start.Starter { return start.Starter{Store: j.Store, Config: j.Config} }

func startNew(ctx context.Context, j job) (cards.Card, error) {
	dir, listed := j.ListedFolder(j.errand.Folder)
	if !listed {
		return cards.Card{}, errors.New("this machine's config does not list that folder under [start]")
	}
	if err := cards.CheckReply(j.errand.Args); err != nil {
		return cards.Card{}, err
	}
	return j.starter().New(ctx, dir, j.errand.Client, j.errand.Args)
}

func revive(ctx context.Context, j job) (cards.Card, error) {
	return j.starter().Revive(ctx, j.session, j.errand.Args, j.errand.Via)
}

func giveCommand(ctx context.Context, j job) (cards.Card, error) {
	return j.starter().Command(ctx, j.session, j.errand.Args)
}

// continueAtReset has no notice: the limit's own says what will happen.
func continueAtReset(_ context.Context, j job) (cards.Card, error) {
	return cards.Card{}, j.Store.Update(func(tx *cards.Tx) error {
		return tx.ContinueAtReset(j.errand.Args, j.errand.Via)
	})
}
