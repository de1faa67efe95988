package discord

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"

	"beckon/bridge"
)

const (
	openTimeout = 10 * time.Second
	// answerTimeout is how long the Gateway may stay silent after anything is sent to it. It outlasts the
	// usual gap between heartbeats, since a pong gets no answer. The library would wait for five of them.
	answerTimeout = 45 * time.Second
	// loginGap is the least time that Discord wants between two logins.
	loginGap = 5 * time.Second
)

// A gateway is one connection. The library's session cannot be cancelled, takes a second to
// close and hangs if it is closed at the wrong time. So it is ended by cutting the wire beneath
// it, upon which its goroutines stop by themselves.
type gateway struct {
	chat   *Chat
	events chan *discordgo.Event
	// ended is closed when the wire has been cut, from either side.
	ended  <-chan struct{}
	cancel context.CancelFunc
	// awaiting is set from a write until the next read.
	awaiting atomic.Bool

	mu   sync.Mutex
	wire net.Conn
}

// openGateway returns a connection whose first event is READY. The caller must cut it.
func (c *Chat) openGateway(ctx context.Context) (*gateway, error) {
	const backlog = 256 // Room for the library to go on with its heartbeats while events are stored.
	if wait := c.logins.wait(time.Now()); wait > 0 {
		return nil, fmt.Errorf("it has dropped too often, and more logins could cost the bot its token: %w",
			&bridge.RateLimitError{RetryAfter: wholeSeconds(wait)})
	}
	alive, cancel := context.WithCancel(ctx)
	g := &gateway{chat: c, events: make(chan *discordgo.Event, backlog), ended: alive.Done(), cancel: cancel}
	session := c.session(alive, "find the Gateway")
	session.Dialer = &websocket.Dialer{
		Proxy:   http.ProxyFromEnvironment,
		NetDial: func(network, address string) (net.Conn, error) { return g.dial(alive, network, address) },
	}
	session.AddHandler(func(_ *discordgo.Session, e *discordgo.Event) {
		select {
		case g.events <- e:
		case <-g.ended:
		}
	})
	if err := g.open(ctx, session); err != nil {
		g.cut()
		return nil, err
	}
	return g, nil
}

// open does not wait for Open to end. If opcode 7 or 11 comes in place of READY, Open
// waits for its own lock for ever, and all that can be done is to leave that goroutine parked.
func (g *gateway) open(ctx context.Context, session *discordgo.Session) error {
	opened := make(chan error, 1)
	go func() { opened <- session.Open() }()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(g.chat.openTimeout):
		return errors.New("no session began within " + g.chat.openTimeout.String())
	case err := <-opened:
		if err != nil {
			return g.chat.explain(err)
		}
	}
	if len(g.events) == 0 { // The library would go on logging in, with no pause and outside the budget.
		return fmt.Errorf("the login was turned away: %w", &bridge.RateLimitError{RetryAfter: loginGap})
	}
	return nil
}

func (g *gateway) dial(alive context.Context, network, address string) (net.Conn, error) {
	wire, err := new(net.Dialer).DialContext(alive, network, address)
	if err != nil {
		return nil, err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := alive.Err(); err != nil {
		_ = wire.Close()
		return nil, err
	}
	g.wire = wire
	g.chat.logins.spend(time.Now()) // Not earlier, or being offline would use up the budget.
	return watched{wire, g}, nil
}

func (g *gateway) cut() {
	g.cancel()
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.wire != nil {
		_ = g.wire.Close() // It may be closed already.
	}
}

// next returns false once the connection has ended and its events are used up: a tap cannot be fetched again.
func (g *gateway) next() (*discordgo.Event, bool) {
	select {
	case e := <-g.events:
		return e, true
	case <-g.ended:
	}
	if len(g.events) > 0 {
		return <-g.events, true
	}
	return nil, false
}

// watched tells of the end of a connection at once, where the library would take a second,
// and ends one that has gone silent.
type watched struct {
	net.Conn
	gateway *gateway
}

func (w watched) Read(p []byte) (int, error) {
	n, err := w.Conn.Read(p)
	if err != nil {
		w.gateway.cancel()
	} else if w.gateway.awaiting.Swap(false) {
		_ = w.SetReadDeadline(time.Time{}) // If this fails, so does the next read.
	}
	return n, err
}

func (w watched) Write(p []byte) (int, error) {
	if !w.gateway.awaiting.Swap(true) {
		_ = w.SetReadDeadline(time.Now().Add(w.gateway.chat.answerTimeout)) // If this fails, so does the write.
	}
	return w.Conn.Write(p)
}

func (w watched) Close() error {
	w.gateway.cancel()
	return w.Conn.Close()
}
