// Package live runs a chat whose events come over a socket. A socket drops what
// happens while it is down, so what was typed is also read from the chat's history.
package live

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/errgroup"

	"beckon/bridge"
	"beckon/internal/sys/contain"
)

const (
	// steady is how long a connection must last, if it carries no event, not to count as a failed try.
	steady = 5 * time.Second
	// routine is how long a sound connection may take to be replaced before that is an outage.
	// Both platforms end one every few hours.
	routine = 3 * time.Second
	// historyFirst is how long a new connection's events wait for older ones from
	// history. It leaves time to acknowledge a tap within the platforms' 3 s.
	historyFirst = 1500 * time.Millisecond
	// typedTimeout is that wait for typed text, whose order matters and which comes again if it is not acknowledged.
	typedTimeout = 20 * time.Second
	// pollEvery guards against a socket that is down, or that is up and gets nothing.
	// With no card open, only a command can be missed, and idlePollEvery applies.
	pollEvery     = time.Minute
	idlePollEvery = 10 * time.Minute
)

// Source is the platform's end.
type Source interface {
	// Connect makes one connection, and returns why it ended. It leaves nothing running.
	Connect(ctx context.Context, socket *Socket) error
	// History hands the inbox all that was typed since the reading, oldest first, and returns the new bookmark.
	History(ctx context.Context, inbox bridge.Inbox, from bridge.Reading) (bookmark string, err error)
}

// Listener implements Listen and CatchUp of bridge.Chat.
type Listener struct {
	source Source
	wake   chan struct{}

	mu sync.Mutex
	up bool
	// next is closed by the next reading of history to begin, once it has succeeded.
	next chan struct{}
	// begun has those of readings that have not yet succeeded. They outlast a restart of Listen.
	begun []chan struct{}
}

// New returns a listener that does nothing until Listen.
func New(source Source) *Listener {
	return &Listener{source: source, wake: make(chan struct{}, 1), next: make(chan struct{})}
}

// Listen implements bridge.Chat.
func (l *Listener) Listen(ctx context.Context, inbox bridge.Inbox) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return l.connect(ctx, inbox) })
	group.Go(func() error { return l.readHistory(ctx, inbox) })
	return group.Wait()
}

// CatchUp implements bridge.Chat.
func (l *Listener) CatchUp(ctx context.Context) error {
	select {
	case <-l.request():
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (l *Listener) request() (done <-chan struct{}) {
	l.mu.Lock()
	defer l.mu.Unlock()
	select {
	case l.wake <- struct{}{}:
	default:
	}
	return l.next
}

func (l *Listener) connect(ctx context.Context, inbox bridge.Inbox) error {
	pauses := bridge.Backoff()
	excuse := func() {}
	for {
		socket := &Socket{listener: l, inbox: inbox, stopped: ctx.Done(), excuse: excuse}
		err := contain.Run(func() error { return l.source.Connect(ctx, socket) })
		excuse()
		l.setUp(false)
		switch {
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, bridge.ErrFatal):
			return err
		case err == nil:
			err = errors.New("the connection was closed")
		}
		if socket.wasSound() {
			pauses.Reset()
			excuse = reportAfter(routine, inbox, err)
		} else {
			inbox.Report(err)
		}
		if !pause(ctx, pauses, err) {
			excuse()
			return nil
		}
	}
}

// reportAfter returns a function that calls the report off, or else waits until it has been made.
func reportAfter(delay time.Duration, inbox bridge.Inbox, problem error) (excuse func()) {
	reported := make(chan struct{})
	timer := time.AfterFunc(delay, func() {
		defer close(reported)
		_ = bridge.ContainEvent(inbox, func() error {
			inbox.Report(problem)
			return nil
		})
	})
	return sync.OnceFunc(func() {
		if !timer.Stop() {
			<-reported
		}
	})
}

func (l *Listener) setUp(up bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.up = up
}

// pause reports false if ctx ends first.
func pause(ctx context.Context, pauses backoff.BackOff, after error) bool {
	wait := pauses.NextBackOff()
	if limit, limited := errors.AsType[*bridge.RateLimitError](after); limited {
		wait = max(wait, limit.RetryAfter)
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(wait):
		return true
	}
}
