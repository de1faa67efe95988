package serve

import (
	"context"
	"errors"
	"time"

	"beckon/bridge"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/self"
)

// AwaitChats returns once `serve` receives from every chat, or else says why it does not.
func AwaitChats(ctx context.Context, paths config.Paths, cfg config.Config) error {
	store, build := cards.Open(paths.State, cfg.Secrets()...), self.Build()
	return await(ctx, store, 5*time.Second, func(tx *cards.Tx) (problem string) {
		if !store.Serving() || bridge.Extend(tx).ServerBuild() != build {
			return "`beckon serve` has not started"
		}
		for _, link := range bridge.Extend(tx).Links() {
			if deaf := bridge.WhyDeaf(link); deaf != "" {
				return link.Name + " is " + deaf
			}
		}
		return ""
	})
}

// await asks what the problem is until there is none. After the timeout, the last one is the error.
func await(ctx context.Context, store *cards.Store, timeout time.Duration, ask func(*cards.Tx) string) error {
	for giveUp := time.Now().Add(timeout); ; {
		var problem string
		err := store.View(func(tx *cards.Tx) error { problem = ask(tx); return nil })
		switch {
		case err != nil || problem == "":
			return err
		case time.Now().After(giveUp):
			return errors.New(problem)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
}
