package bridge

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"golang.org/x/sync/errgroup"

	"beckon/cards"
)

// sweepEvery bounds the harm of a missed bell.
const sweepEvery = 3 * time.Second

// Router keeps the chats and the store in step.
type Router struct {
	Store *cards.Store
	Chats []Chat
	// Grace is how long a push waits while the owner is typing prompts.
	Grace time.Duration
	Log   *slog.Logger
}

// Run works until ctx ends, or until a chat or the store cannot go on.
// The caller holds the store's claim (see [cards.Store.Claim]).
func (r *Router) Run(ctx context.Context) error {
	// A chat that is new since the last run has seen none of the open cards.
	err := r.Store.Update(func(tx *cards.Tx) error {
		for _, c := range tx.OpenCards() {
			tx.SetQueued(c.ID, true)
		}
		return nil
	})
	if err != nil {
		return err
	}

	group, ctx := errgroup.WithContext(ctx)
	var wakers []chan struct{}
	start := func(name string, work task) {
		wake := make(chan struct{}, 1)
		wakers = append(wakers, wake)
		group.Go(func() error { return r.repeat(ctx, name, wake, work) })
	}
	start("apply deadlines", r.expire)
	start("look after sessions", (&keeper{store: r.Store}).sweep)
	for _, chat := range r.Chats {
		start("send to "+chat.Info().Name, newSender(r, chat).drain)
		group.Go(func() error { return chat.Listen(ctx, r.receiver(chat.Info())) })
	}
	group.Go(func() error {
		err := r.Store.Watch(ctx, func() {
			for _, wake := range wakers {
				select {
				case wake <- struct{}{}:
				default:
				}
			}
		})
		if err != nil {
			r.Log.Warn("cards will be sent a few seconds late", "error", err)
		}
		return nil
	})
	return group.Wait()
}

// A task does what is due, and says when more will be. The zero time means that it does not know.
type task func(context.Context) (next time.Time, err error)

// repeat runs work when it is due, on each wake, and on each sweep. It logs a repeated error once.
func (r *Router) repeat(ctx context.Context, name string, wake <-chan struct{}, work task) error {
	var logged string
	for {
		next, err := work(ctx)
		switch {
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, ErrFatal), errors.Is(err, cards.ErrUnusable):
			return err
		case err == nil && next.IsZero():
			logged = ""
		case err != nil && err.Error() != logged:
			logged = err.Error()
			r.Log.Warn("could not "+name+"; will try again", "error", err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-wake:
		case <-time.After(time.Until(earliest(next, time.Now().Add(sweepEvery)))):
		}
	}
}

// Flush waits until a running router has emptied the outbox, or for at most patience.
func Flush(ctx context.Context, store *cards.Store, patience time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for queued := true; queued && ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		_ = store.View(func(tx *cards.Tx) error { // The router reports a fault in the store.
			queued = len(tx.Outbox()) > 0
			return nil
		})
	}
}

// earliest treats the zero time as never.
func earliest(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}
