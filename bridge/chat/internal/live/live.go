// Package live runs a chat whose events come over a socket. A socket drops what
// happens while it is down, so what was typed is also read from the chat's history.
package live

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cenkalti/backoff/v5"
	"golang.org/x/sync/errgroup"

	"beckon/bridge"
	"beckon/internal/sys/contain"
)

const (
	// steady is how long a connection must last, if it carries no event, not to count as a failed try.
	steady = 5 * time.Second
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
	for {
		socket := &Socket{listener: l, inbox: inbox, stopped: ctx.Done()}
		err := contain.Run(func() error { return l.source.Connect(ctx, socket) })
		l.setUp(false)
		switch {
		case ctx.Err() != nil:
			return nil
		case errors.Is(err, bridge.ErrFatal):
			return err
		case err == nil:
			err = errors.New("the connection was closed")
		}
		inbox.Report(err)
		if opened := socket.opened.Load(); socket.carried.Load() || opened != nil && time.Since(opened.at) > steady {
			pauses.Reset()
		}
		if !pause(ctx, pauses, err) {
			return nil
		}
	}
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

// Socket is where a Source puts what one connection brings. It is safe for concurrent use.
type Socket struct {
	listener *Listener
	inbox    bridge.Inbox
	stopped  <-chan struct{}
	// opened is the start of the connection, and gap is that or the latest event that it missed.
	opened, gap atomic.Pointer[opening]
	carried     atomic.Bool
}

type opening struct {
	at       time.Time
	caughtUp <-chan struct{}
}

// Up says that the platform now sends every event here.
func (s *Socket) Up() {
	s.listener.setUp(true)
	s.opened.Store(s.noteGap())
}

func (s *Socket) noteGap() *opening {
	gap := &opening{at: time.Now(), caughtUp: s.listener.request()}
	s.gap.Store(gap)
	return gap
}

// awaitHistory lets what was typed in a gap go first.
func (s *Socket) awaitHistory(in bridge.Inbound) error {
	gap, timeout := s.gap.Load(), typedTimeout
	if gap == nil {
		return nil
	}
	if in.Tap {
		timeout = historyFirst
	}
	select {
	case <-gap.caughtUp:
	case <-time.After(time.Until(gap.at.Add(timeout))):
	case <-s.stopped:
		if !in.Tap { // Unlike a tap, it will be in the history.
			return context.Canceled
		}
	}
	return nil
}

// Contain is bridge.ContainEvent for this socket's inbox.
func (s *Socket) Contain(handle func() error) error { return bridge.ContainEvent(s.inbox, handle) }

// Receive stores an event. If it fails, the event must not be acknowledged.
func (s *Socket) Receive(in bridge.Inbound) error {
	if err := s.awaitHistory(in); err != nil {
		return err
	}
	s.carried.Store(true)
	_, err := s.inbox.Receive(in)
	if err != nil {
		s.Missed(err)
	}
	return err
}

// Missed says that an event was not stored. If it was typed, it is then read from history.
func (s *Socket) Missed(cause error) {
	s.inbox.Report(cause)
	s.noteGap()
}

// Rival says that another program listens with the same token.
func (s *Socket) Rival() { s.inbox.Report(bridge.ErrRival) }

// Knows is that of bridge.Inbox.
func (s *Socket) Knows(message string) bool { return s.inbox.Knows(message) }
