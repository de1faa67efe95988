package bridge

import (
	"context"
	"sync"
	"time"

	"beckon/cards"
)

// catchUpPatience is how long an unreachable chat may hold back a default.
// A reply that it held then arrives as a correction.
const catchUpPatience = 30 * time.Second

// expire applies the defaults that are due, after fetching any reply that beat the deadline.
func (r *Router) expire(ctx context.Context) (next time.Time, err error) {
	now := time.Now()
	err = r.Store.View(func(tx *cards.Tx) error {
		next = cards.FirstDeadline(tx.OpenCards())
		return nil
	})
	if err != nil || next.IsZero() || next.After(now) {
		return next, err
	}

	patient, cancel := context.WithTimeout(ctx, catchUpPatience)
	defer cancel()
	var catching sync.WaitGroup
	for _, chat := range r.Chats {
		catching.Go(func() {
			if err := chat.CatchUp(patient); err != nil && ctx.Err() == nil {
				r.Log.Warn("applying a default without having heard from " + chat.Info().Name)
			}
		})
	}
	catching.Wait()
	if ctx.Err() != nil {
		return time.Time{}, ctx.Err()
	}
	return time.Time{}, r.Store.Update(func(tx *cards.Tx) error {
		tx.Expire(now)
		return nil
	})
}

// Ringing again wakes an idle agent again, which costs a request to its model.
// So a session that cannot take its mail, as during an outage, is rung less and less often.
const (
	firstRering = 5 * time.Second
	lastRering  = 5 * time.Minute
)

// keeper ends the sessions whose client has died, and rings again for unread mail.
type keeper struct {
	store *cards.Store
	swept time.Time
	rung  map[string]time.Time // By session, while it has unread mail.
}

func (k *keeper) sweep(context.Context) (next time.Time, err error) {
	const atMostEvery = time.Second // Bells can come much faster than this is worth doing.
	now := time.Now()
	if next = k.swept.Add(atMostEvery); next.After(now) {
		return next, nil
	}
	k.swept = now
	return time.Time{}, k.store.Update(func(tx *cards.Tx) error {
		tx.EndDeadSessions()
		rung := map[string]time.Time{}
		for _, session := range tx.LiveSessions() {
			id := session.Origin.Session
			unread := tx.Mailbox(id)
			if len(unread) == 0 {
				continue
			}
			// Writing the mail was the first ring. Each wait is as long as all those before it.
			written := unread[len(unread)-1].At
			rung[id] = k.rung[id]
			if rung[id].Before(written) {
				rung[id] = written
			}
			if now.Sub(rung[id]) >= min(max(rung[id].Sub(written), firstRering), lastRering) {
				rung[id] = now
				tx.RingSession(id)
			}
		}
		k.rung = rung
		return nil
	})
}
