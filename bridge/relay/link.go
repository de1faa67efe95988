package relay

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/nats-io/nats.go"

	"beckon/bridge"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/privacy"
)

const (
	defaultBeat = 3 * time.Second
	// timeoutBeats is how many beats of silence mean that the other end is gone, or that a message was lost.
	timeoutBeats = 4
)

// End is what a hub and a spoke both need.
type End struct {
	Store  *cards.Store
	Config config.Relay
	Log    *slog.Logger
	// Beat is how often a spoke shows that it is there. It must be the same on all machines, and is 3 s if zero.
	Beat time.Duration
}

func (e End) beat() time.Duration    { return cmp.Or(e.Beat, defaultBeat) }
func (e End) timeout() time.Duration { return timeoutBeats * e.beat() }

// A link is one connection to NATS. It buffers nothing and never reconnects: each end starts afresh instead.
type link struct {
	*nats.Conn
	// broken gets the reason once the connection is of no more use.
	broken chan error
}

func (e End) dial(inbox string) (*link, error) {
	l := &link{broken: make(chan error, 1)}
	fail := func(err error) {
		select {
		case l.broken <- err:
		default:
		}
	}
	options := []nats.Option{
		nats.Name("beckon " + e.Config.Name), nats.CustomInboxPrefix(inbox), nats.NoReconnect(),
		nats.Timeout(5 * time.Second),
		nats.FlusherTimeout(e.timeout()),
		nats.PingInterval(max(e.beat(), time.Second)),
		nats.MaxPingsOutstanding(timeoutBeats - 1),
		nats.IgnoreDiscoveredServers(), // The config's checks, and so the password, are for the one address.
		nats.ClosedHandler(func(c *nats.Conn) {
			cause := cmp.Or(c.LastError(), nats.ErrConnectionClosed)
			fail(fmt.Errorf("the connection to %s was lost: %w", e.Config.URL, cause))
		}),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			switch {
			case errors.Is(err, nats.ErrPermissionViolation):
				const refused = "the server's permissions do not let this user act as %q in this role: %w"
				fail(fmt.Errorf(refused, e.Config.Name, err))
			case !errors.Is(err, nats.ErrSlowConsumer):
				// The library would go on without the subscription or the write that failed.
				fail(fmt.Errorf("the connection to %s failed: %w", e.Config.URL, err))
			}
		}),
	}
	if e.Config.TLS {
		options = append(options, nats.Secure())
	}
	if e.Config.CAFile != "" {
		options = append(options, nats.RootCAs(e.Config.CAFile))
	}
	if e.Config.Password.IsSet() {
		password, err := e.Config.Password.Reveal()
		if err != nil {
			return nil, fmt.Errorf("%w: %w", bridge.ErrFatal, err)
		}
		if e.Config.User == "" {
			options = append(options, nats.Token(password))
		} else {
			options = append(options, nats.UserInfo(e.Config.User, password))
		}
	}
	var err error
	l.Conn, err = nats.Connect(e.Config.URL, options...)
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w", e.Config.URL, privacy.ExplainDial(err))
	}
	if most := l.MaxPayload(); most < maxMessage {
		l.Close()
		return nil, fmt.Errorf("%s takes messages of only %d KiB; raise its max_payload to the default, 1MB",
			e.Config.URL, most>>10)
	}
	return l, nil
}

// listen subscribes. What the reader is too slow for is dropped, and will be said again.
func (l *link) listen(subject string) (<-chan *nats.Msg, error) {
	const room = 512
	messages := make(chan *nats.Msg, room)
	_, err := l.ChanSubscribe(subject, messages)
	return messages, err
}

// listenApart is listen for a subject that also has crates, which must hold up nothing else.
func (l *link) listenApart(subject string) (messages, crates <-chan *nats.Msg, err error) {
	const room, crateRoom = 512, 128
	others, parts := make(chan *nats.Msg, room), make(chan *nats.Msg, crateRoom)
	_, err = l.Subscribe(subject, func(m *nats.Msg) {
		to := others
		if isCrate(m.Data) {
			to = parts
		}
		select {
		case to <- m:
		default:
		}
	})
	return others, parts, err
}

// blame prefers the reason that the link broke to the failure that came of it.
func (l *link) blame(err error) error {
	select {
	case cause := <-l.broken:
		if err != nil && !isFinal(err) {
			return cause
		}
	default:
	}
	return err
}

func isFinal(err error) bool {
	return errors.Is(err, bridge.ErrFatal) || errors.Is(err, cards.ErrUnusable)
}

// keepLinked runs work on one connection after another, until it returns nil, fails for good, or ctx ends.
// It tells lost of each failure.
func (e End) keepLinked(ctx context.Context, inbox string, work func(*link) error, lost func(error)) error {
	pauses := bridge.Backoff()
	pauses.MaxInterval = e.beat()
	for logged := ""; ; {
		began := time.Now()
		l, err := e.dial(inbox)
		if err == nil {
			err = l.blame(work(l))
			l.Close()
		}
		if err == nil || ctx.Err() != nil && !isFinal(err) {
			return nil
		}
		lost(err)
		if isFinal(err) {
			return err
		}
		if time.Since(began) > 2*e.timeout() {
			pauses.Reset()
			logged = ""
		}
		if err.Error() != logged {
			logged = err.Error()
			e.Log.Warn("the relay is down; will try again", "error", err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(pauses.NextBackOff()):
		}
	}
}

// record stores the relay's health.
func (e End) record(edit func(Tx)) {
	// The problem may be the store itself, and is logged.
	_ = update(e.Store, func(tx Tx) error { edit(tx); return nil })
}

// drop counts a bad message. It logs fewer of them as they mount up.
func (e End) drop(tx Tx, sender string, why error) {
	tx.EditRelay(func(s *bridge.RelayState) {
		s.Dropped++
		s.LastDrop = fmt.Sprintf("from %.40s: %.200s", sender, why)
	})
	if s := tx.Relay(); s.Dropped < 20 || s.Dropped%100 == 0 {
		e.Log.Warn("dropped a relay message "+s.LastDrop, "total", s.Dropped)
	}
}
