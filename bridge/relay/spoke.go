package relay

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"
	"time"

	"beckon/bridge"
)

// How long a spoke that has been told to stop goes on delivering.
const (
	lastCall          = 3 * time.Second
	ephemeralLastCall = 30 * time.Second
)

var errNoHub = errors.New("no hub answers; start `beckon serve` on the machine that has the chat")

// Spoke is the end on a machine that has no chat of its own. It implements bridge.Relay.
// Cards must be queued for bridge.RelayChat, as bridge.Router arranges.
type Spoke struct {
	End
	// Ephemeral is for a machine that will not be back.
	// On stopping, it closes its open cards, and fails if it cannot deliver all.
	Ephemeral bool

	identity, run string
	// number is that of the latest news, and asked that of the latest request to catch up.
	number, asked int
	// receipts wait for the next news.
	receipts map[string]Receipt
	// rations is the ferry's, and outlasts a link.
	rations map[string]ration
	// act is the owner's latest in the hub's DM that has been recorded here.
	act bridge.Act
	// left means that all was delivered on stopping.
	left bool

	requests chan chan<- error
	prepare  sync.Once
}

// catchUps carries the requests of CatchUp, which may come before Run has begun.
func (s *Spoke) catchUps() chan chan<- error {
	s.prepare.Do(func() { s.requests = make(chan chan<- error) })
	return s.requests
}

// CatchUp implements bridge.Relay.
func (s *Spoke) CatchUp(ctx context.Context) error {
	const linkTimeout = 2 * time.Second // With no connection, nobody takes the request.
	done := make(chan error, 1)
	select {
	case s.catchUps() <- done:
	case <-time.After(linkTimeout):
		return errNoHub
	case <-ctx.Done():
		return ctx.Err()
	}
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Run implements bridge.Relay. Once ctx ends, it goes on for a short while to deliver what is pending.
func (s *Spoke) Run(ctx context.Context, wake <-chan struct{}) error {
	s.run, s.receipts = rand.Text(), map[string]Receipt{}
	s.rations = map[string]ration{}
	err := update(s.Store, func(tx Tx) error {
		s.identity = tx.identity()
		setDown(tx, errors.New("it has not connected yet"))
		return nil
	})
	if err != nil {
		return err
	}
	lost := func(problem error) { s.record(func(tx Tx) { setDown(tx, problem) }) }
	work := func(ctx context.Context, leaving bool) func(*link) error {
		return func(l *link) error { return s.newConnection(l).serve(ctx, wake, leaving) }
	}
	if err := s.keepLinked(ctx, spokeInbox(s.Config.Name), work(ctx, false), lost); err != nil {
		return err
	}
	if s.Ephemeral && !s.left { // It was not connected just then, and has no later chance.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), ephemeralLastCall)
		defer cancel()
		if err := s.keepLinked(ctx, spokeInbox(s.Config.Name), work(ctx, true), lost); err != nil {
			return err
		}
		if !s.left {
			return fmt.Errorf("the last cards could not be delivered through %s within %v",
				s.Config.URL, ephemeralLastCall)
		}
	}
	s.record(func(tx Tx) {
		tx.EditRelay(func(state *bridge.RelayState) { state.Up, state.Problem = false, "" })
	})
	return nil
}

func setDown(tx Tx, problem error) {
	tx.EditRelay(func(s *bridge.RelayState) { s.Up, s.Problem = false, problem.Error() })
	tx.EditLink(bridge.RelayChat, func(l *bridge.Link) { l.Receiving, l.Problem = false, problem.Error() })
}

func (s *Spoke) from() from {
	return from{Version: version, Level: level, Identity: s.identity, Run: s.run, Now: time.Now()}
}
