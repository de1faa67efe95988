package bridge

import (
	"context"
	"errors"
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"beckon/cards"
	"beckon/config"
)

// sweepEvery bounds the harm of a missed bell.
const sweepEvery = 5 * time.Second

// Router keeps the chats and the store in step.
type Router struct {
	Store  *cards.Store
	Chats  []Chat
	Notify config.Notify
	// Build identifies this binary to `beckon doctor`.
	Build string
	Log   *slog.Logger
	// Memory and Chores are optional.
	Memory Memory
	Chores []Chore
	// Markdown reads an agent's prose into inline styles and Blocks. Without it, prose is shown as it was written.
	Markdown func(source string) Rich
	// Voice transcribes a voice note. It is optional.
	Voice func(ctx context.Context, name string, audio []byte) (words string, err error)
	// Relay is optional. Machine is then this machine's name, and Spoke says that a hub has the chats.
	Relay   Relay
	Machine string
	Spoke   bool

	runners []*chatRunner
}

// Relay joins this machine's store to those of others.
type Relay interface {
	// Run works until ctx ends or it fails with ErrFatal. wake fires when the store may have changed.
	Run(ctx context.Context, wake <-chan struct{}) error
	// CatchUp returns once the store has all that the owner had said to this machine at the time of the call.
	CatchUp(ctx context.Context) error
}

// A Chore is background work that is tried every few seconds.
type Chore struct {
	// Name follows "could not" in the log.
	Name string
	Run  func(context.Context) error
}

// Run works until ctx ends, the store cannot be used, or every chat has failed for good.
// The caller holds the store's claim (see [cards.Store.Claim]).
func (r *Router) Run(ctx context.Context) error {
	var links []Link
	for _, chat := range r.Chats {
		cr := newChatRunner(r, chat)
		r.runners, links = append(r.runners, cr), append(links, Link{Address: cr.info.Address, Name: cr.info.Name})
	}
	if r.Spoke {
		links = append(links, Link{Address: RelayChat, Name: "The relay"})
	}
	err := updateStore(r.Store, func(tx Tx) error {
		tx.StartServing(r.Build, links, r.now().Add(-newsFor))
		return nil
	})
	if err != nil {
		return err
	}

	group, ctx := errgroup.WithContext(ctx)
	var wakers []chan struct{}
	waker := func() <-chan struct{} {
		wakers = append(wakers, make(chan struct{}, 1))
		return wakers[len(wakers)-1]
	}
	deadlines, sessions := waker(), waker()
	group.Go(func() error {
		return r.repeat(ctx, "apply deadlines", deadlines, r.spaced(100*time.Millisecond, r.expire))
	})
	group.Go(func() error {
		return r.repeat(ctx, "look after sessions", sessions, r.spaced(time.Second, (&sessionSweeper{router: r}).sweep))
	})
	group.Go(func() error { return r.repeat(ctx, "prune old state", nil, r.pruner()) })
	group.Go(func() error { return r.repeat(ctx, "log faults", nil, r.logFaults) })
	for _, chore := range r.Chores {
		group.Go(func() error {
			return r.repeat(ctx, chore.Name, nil, func(ctx context.Context) (time.Time, error) {
				return time.Time{}, chore.Run(ctx)
			})
		})
	}

	if r.Relay != nil {
		wake := waker()
		group.Go(func() error {
			return r.keepRunning(ctx, "run the relay", func() error { return r.Relay.Run(ctx, wake) })
		})
	}

	var failed atomic.Int32
	for _, cr := range r.runners {
		wake := wakes{messages: waker(), intake: waker()}
		group.Go(func() error {
			err := cr.run(ctx, wake)
			if err == nil || errors.Is(err, cards.ErrUnusable) || int(failed.Add(1)) == len(r.runners) {
				return err
			}
			r.Log.Error("gave up on "+cr.info.Name+"; the other chats go on", "error", err)
			return nil
		})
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

func (r *Router) now() time.Time { return r.Store.Now() }

// wallClock is for what must notice sleep, during which Go's own clock stands still.
func (r *Router) wallClock() time.Time { return r.now().Round(0) }

// A task does what is due, and says when more will be. The zero time means that it does not know.
type task func(context.Context) (next time.Time, err error)

// spaced is for work that reads every open card or session, since bells can come much faster than that is worth doing.
// It runs the work at most so often, unless the work itself had named an earlier time.
func (r *Router) spaced(gap time.Duration, work task) task {
	var rested time.Time
	return func(ctx context.Context) (time.Time, error) {
		if rested.After(r.now()) {
			return rested, nil
		}
		next, err := work(ctx)
		rested = earliest(next, r.now().Add(gap))
		return next, err
	}
}

// repeat runs work when it is due, on each wake, and on each sweep. It logs a repeated error once a minute.
func (r *Router) repeat(ctx context.Context, name string, wake <-chan struct{}, work task) error {
	var (
		logged   string
		loggedAt time.Time
	)
	work = r.contained(name, work)
	for {
		next, err := work(ctx)
		switch {
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, ErrFatal), errors.Is(err, cards.ErrUnusable):
			return err
		case err != nil && (err.Error() != logged || r.now().Sub(loggedAt) > time.Minute):
			logged, loggedAt = err.Error(), r.now()
			r.Log.Warn("could not "+name+"; will try again", "error", err)
		}
		// Sweeps fall on the same beat, so that an idle process wakes once for all of them.
		sweep := r.now().Truncate(sweepEvery).Add(sweepEvery)
		select {
		case <-ctx.Done():
			return nil
		case <-wake:
		case <-time.After(earliest(next, sweep).Sub(r.now())):
		}
	}
}

// Flush waits until a running router has brought a chat up to date, or for at most timeout.
func Flush(ctx context.Context, store *cards.Store, chat Chat, timeout time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	address := chat.Info().Address
	for queued := true; queued && ctx.Err() == nil; time.Sleep(20 * time.Millisecond) {
		_ = viewStore(store, func(tx Tx) error { // The router reports a fault in the store.
			queued = tx.Link(address).Since.IsZero() || len(tx.Outbox(address))+len(tx.Notes(address)) > 0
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

func latest(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
