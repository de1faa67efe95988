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
	catchUpPatience = 15 * time.Second
	// unsentPatience is for a chat that never had the card, where only its id can have been typed.
	unsentPatience = 2 * time.Second
)

// expire applies the defaults that are due, after fetching any reply that beat the deadline.
func (r *Router) expire(ctx context.Context) (next time.Time, err error) {
	now := time.Now()
	patience := map[*line]time.Duration{}
	err = r.Store.View(func(tx *cards.Tx) error {
		open := tx.OwnOpenCards()
		next = cards.FirstDeadline(open)
		for _, l := range r.lines {
			if patience[l] = unsentPatience; slices.ContainsFunc(open, func(c cards.Card) bool {
				return c.IsDue(now) && tx.Post(l.info.Address, c.ID).Tries > 0
			}) {
				patience[l] = catchUpPatience
			}
		}
		return nil
	})
	if err != nil || next.IsZero() || next.After(now) {
		return next, err
	}

	for _, l := range r.lines {
		l.noticeSleep() // On waking, this may run before the line's own pulse.
	}
	r.catchUp(ctx, func(l *line) time.Duration { return patience[l] })
	if ctx.Err() != nil {
		return time.Time{}, ctx.Err()
	}
	working := r.workingLines()
	return time.Time{}, r.Store.Update(func(tx *cards.Tx) error {
		for _, card := range tx.OwnOpenCards() {
			if card.IsDue(now) {
				tx.Contain("offer card "+card.ID+" again", func() { r.offerAgain(tx, working, card) })
			}
		}
		tx.Expire(now)
		return nil
	})
}

func (r *Router) workingLines() []*line {
	return slices.DeleteFunc(slices.Clone(r.lines), (*line).failed)
}

// CatchUp fetches what the chats hold, for another machine that is about to apply a default.
func (r *Router) CatchUp(ctx context.Context) {
	r.catchUp(ctx, func(*line) time.Duration { return catchUpPatience })
}

func (r *Router) catchUp(ctx context.Context, patience func(*line) time.Duration) {
	var catching sync.WaitGroup
	catch := func(name string, patience time.Duration, catchUp func(context.Context) error) {
		catching.Go(func() {
			patient, cancel := context.WithTimeout(ctx, patience)
			defer cancel()
			err := contain.Run(func() error { return catchUp(patient) })
			if err != nil && ctx.Err() == nil {
				r.Log.Warn("settling a deadline without having heard from " + name)
			}
		})
	}
	for _, l := range r.workingLines() {
		catch(l.info.Name, patience(l), l.chat.CatchUp)
	}
	if r.Spoke {
		catch("the hub", catchUpPatience, r.Relay.CatchUp)
	}
	catching.Wait()
}

// pruner prunes at the start and then hourly.
func (r *Router) pruner() task {
	const rest = 100 * time.Millisecond // Between batches, so that hooks get the store.
	var due time.Time
	return func(context.Context) (time.Time, error) {
		if due.After(wallClock()) {
			return due, nil
		}
		more, err := r.Store.Prune()
		if due = wallClock().Add(time.Hour); more {
			due = wallClock().Add(rest)
		}
		return due, err
	}
}
