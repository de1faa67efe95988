package bridge

import (
	"context"
	"slices"
	"sync"
	"time"

	"beckon/cards"
	"beckon/internal/sys/contain"
)

// How long an unreachable chat may hold back a default. A reply that it held then arrives as a correction.
const (
	catchUpTimeout = 15 * time.Second
	// unsentTimeout is for a chat that never had the card, where only its id can have been typed.
	unsentTimeout = 2 * time.Second
)

// expire applies the defaults that are due, after fetching any reply that beat the deadline.
func (r *Router) expire(ctx context.Context) (next time.Time, err error) {
	now := r.now()
	timeout := map[*chatRunner]time.Duration{}
	err = viewStore(r.Store, func(tx Tx) error {
		open := tx.OwnOpenCards()
		next = cards.FirstDeadline(open)
		for _, cr := range r.runners {
			timeout[cr] = unsentTimeout
			if slices.ContainsFunc(open, func(c cards.Card) bool {
				return c.IsDue(now) && tx.Post(cr.info.Address, c.ID).Tries > 0
			}) {
				timeout[cr] = catchUpTimeout
			}
		}
		return nil
	})
	if err != nil || next.IsZero() || next.After(now) {
		return next, err
	}

	for _, cr := range r.runners {
		cr.noticeSleep() // On waking, this may run before the line's own pulse.
	}
	r.catchUp(ctx, func(cr *chatRunner) time.Duration { return timeout[cr] })
	if ctx.Err() != nil {
		return time.Time{}, ctx.Err()
	}
	working := r.workingRunners()
	return time.Time{}, updateStore(r.Store, func(tx Tx) error {
		for _, card := range tx.OwnOpenCards() {
			if card.IsDue(now) {
				tx.Records().Contain("offer card "+card.ID+" again", func() { r.offerAgain(tx, working, card) })
			}
		}
		tx.Expire(now)
		return nil
	})
}

func (r *Router) workingRunners() []*chatRunner {
	return slices.DeleteFunc(slices.Clone(r.runners), (*chatRunner).failed)
}

// CatchUp fetches what the chats hold, for another machine that is about to apply a default.
func (r *Router) CatchUp(ctx context.Context) {
	r.catchUp(ctx, func(*chatRunner) time.Duration { return catchUpTimeout })
}

func (r *Router) catchUp(ctx context.Context, timeout func(*chatRunner) time.Duration) {
	var catching sync.WaitGroup
	catch := func(name string, timeout time.Duration, catchUp func(context.Context) error) {
		catching.Go(func() {
			limited, cancel := context.WithTimeout(ctx, timeout)
			defer cancel()
			err := contain.Run(func() error { return catchUp(limited) })
			if err != nil && ctx.Err() == nil {
				r.Log.Warn("settling a deadline without having heard from " + name)
			}
		})
	}
	for _, cr := range r.workingRunners() {
		catch(cr.info.Name, timeout(cr), cr.catchUp)
	}
	if r.Spoke {
		catch("the hub", catchUpTimeout, r.Relay.CatchUp)
	}
	catching.Wait()
}

// pruner prunes at the start and then hourly.
func (r *Router) pruner() task {
	const rest = 100 * time.Millisecond // Between batches, so that hooks get the store.
	var due time.Time
	return func(context.Context) (time.Time, error) {
		if due.After(r.wallClock()) {
			return due, nil
		}
		more, err := r.Store.Prune()
		due = r.wallClock().Add(time.Hour)
		if more {
			due = r.wallClock().Add(rest)
		}
		return due, err
	}
}
