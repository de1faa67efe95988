package live

import (
	"context"
	"sync/atomic"
	"time"

	"beckon/bridge"
)

// Socket is where a Source puts what one connection brings. It is safe for concurrent use.
type Socket struct {
	listener *Listener
	inbox    bridge.Inbox
	stopped  <-chan struct{}
	// excuse keeps the end of the last connection from being reported.
	excuse func()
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
	s.excuse()
	s.listener.setUp(true)
	s.opened.Store(s.noteGap())
}

func (s *Socket) wasSound() bool {
	opened := s.opened.Load()
	return opened != nil && (s.carried.Load() || time.Since(opened.at) > steady)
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

// Rival says that another program listens with the same token. The problem is bridge.ErrRival, or wraps it.
func (s *Socket) Rival(problem error) { s.inbox.Report(problem) }

// Knows is that of bridge.Inbox.
func (s *Socket) Knows(message string) bool { return s.inbox.Knows(message) }
