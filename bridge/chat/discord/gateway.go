package discord

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"

	"beckon/bridge"
	"beckon/bridge/chat/internal/httpapi"
)

const (
	openTimeout = 10 * time.Second
	// answerTimeout is how long the Gateway may leave a heartbeat unanswered.
	answerTimeout = 20 * time.Second
	// loginGap is the least time that Discord wants between two logins.
	loginGap = 5 * time.Second
)

// The Gateway's opcodes.
const (
	opDispatch       = 0
	opHeartbeat      = 1
	opIdentify       = 2
	opResume         = 6
	opReconnect      = 7
	opInvalidSession = 9
	opHello          = 10
	opHeartbeatAck   = 11
)

// A resumption is what it takes to go on with a session on a new connection, and so to get the taps from between.
type resumption struct {
	Session  string `json:"session_id"`
	URL      string `json:"resume_gateway_url"`
	sequence int64
}

// A gateway is one connection. The library's own cannot be cancelled, ends the session whenever it closes,
// does not resume at the address that Discord names, and can hang on its own lock.
type gateway struct {
	chat  *Chat
	conn  *websocket.Conn
	login discordgo.Identify
	// events is closed when the connection has ended, and err then says why.
	events chan *discordgo.Event
	err    error
	cut    context.CancelFunc

	// These belong to the reader.
	session  resumption
	isUp     bool
	interval time.Duration

	sequence atomic.Int64
	// awaiting is set from a heartbeat until its answer.
	awaiting atomic.Bool
	writing  sync.Mutex
}

// openGateway tries once to resume the last session, and otherwise logs in. The caller must close the connection.
func (c *Chat) openGateway(ctx context.Context) (*gateway, error) {
	const backlog = 256 // Room to go on with the heartbeats while events are stored.
	g := &gateway{chat: c, events: make(chan *discordgo.Event, backlog)}
	if last := c.resumable.Swap(nil); last != nil {
		g.session = *last
		g.sequence.Store(last.sequence)
	} else if wait := c.logins.wait(time.Now()); wait > 0 {
		return nil, fmt.Errorf("it has dropped too often, and more logins could cost the bot its token: %w",
			&bridge.RateLimitError{RetryAfter: wholeSeconds(wait)})
	}
	ctx, g.cut = context.WithCancel(ctx)
	if err := g.dial(ctx); err != nil {
		g.cut()
		return nil, c.explain(err)
	}
	go g.run(ctx)
	return g, nil
}

func (g *gateway) dial(alive context.Context) (err error) {
	ctx, cancel := context.WithTimeout(alive, g.chat.openTimeout)
	defer cancel()
	library := g.chat.session(ctx, "find the Gateway")
	g.login = library.Identify
	address := g.session.URL
	if address == "" {
		address, err = library.Gateway()
		if err != nil {
			return err
		}
	}
	dial := func(dialing context.Context, network, address string) (net.Conn, error) {
		wire, err := new(net.Dialer).DialContext(dialing, network, address)
		if err == nil {
			context.AfterFunc(alive, func() { wire.Close() }) // With no farewell, which would end the session.
		}
		return wire, err
	}
	dialer := websocket.Dialer{Proxy: http.ProxyFromEnvironment, NetDialContext: dial}
	address = strings.TrimRight(address, "/") + "/?v=" + discordgo.APIVersion + "&encoding=json"
	g.conn, _, err = dialer.DialContext(ctx, address, nil) //nolint:bodyclose // The dialer has dealt with the body.
	return err
}

// close returns once nothing of the connection is running.
func (g *gateway) close() {
	g.cut()
	for range g.events { //nolint:revive // Only the end matters.
	}
}

func (g *gateway) run(ctx context.Context) {
	var beating sync.WaitGroup
	defer close(g.events)
	defer beating.Wait()
	defer g.cut()
	g.conn.SetReadLimit(httpapi.MaxResponse)
	g.expectWithin(g.chat.openTimeout)
	var err error
	for err == nil {
		wasUp := g.isUp
		err = g.readFrame()
		if g.isUp && !wasUp {
			g.expectWithin(0)
			interval := max(g.interval, time.Second)
			beating.Go(func() { g.beat(ctx, interval) })
		}
	}
	if !g.isUp {
		g.err = fmt.Errorf("no session began: %w", g.chat.explain(err))
		return
	}
	g.err = fmt.Errorf("the connection dropped: %w", g.chat.explain(err))
	if g.session.Session != "" && g.session.URL != "" {
		g.chat.resumable.Store(&resumption{g.session.Session, g.session.URL, g.sequence.Load()})
	}
}

// readFrame returns an error to end the connection.
func (g *gateway) readFrame() error {
	_, data, err := g.conn.ReadMessage()
	if err != nil {
		return err
	}
	var frame discordgo.Event
	if !g.chat.decode(data, &frame) {
		return nil
	}
	switch frame.Operation {
	case opHello:
		return g.greet(frame.RawData)
	case opHeartbeat:
		return write(g, opHeartbeat, g.sequence.Load())
	case opHeartbeatAck:
		if g.awaiting.Load() {
			g.expectWithin(0)
			g.awaiting.Store(false)
		}
	case opReconnect:
		return errors.New("Discord asked for a new connection")
	case opInvalidSession:
		return g.invalid()
	case opDispatch:
		g.dispatch(&frame)
	}
	return nil
}

func (g *gateway) greet(data json.RawMessage) error {
	var hello struct {
		Milliseconds float64 `json:"heartbeat_interval"`
	}
	if err := json.Unmarshal(data, &hello); err != nil {
		return err
	}
	g.interval = httpapi.Pause(hello.Milliseconds / 1000)
	if g.session.Session == "" {
		g.chat.logins.spend(time.Now()) // Not earlier, or being offline would use up the budget.
		return write(g, opIdentify, g.login)
	}
	return write(g, opResume, struct {
		Token    string `json:"token"`
		Session  string `json:"session_id"`
		Sequence int64  `json:"seq"`
	}{g.login.Token, g.session.Session, g.sequence.Load()})
}

func (g *gateway) invalid() error {
	if !g.isUp && g.session.Session == "" {
		return &bridge.RateLimitError{RetryAfter: loginGap} // The login was turned away.
	}
	g.session = resumption{}
	return errors.New("Discord has ended the session")
}

func (g *gateway) dispatch(e *discordgo.Event) {
	if e.Type == "READY" {
		g.chat.decode(e.RawData, &g.session)
	}
	g.isUp = g.isUp || e.Type == "READY" || e.Type == "RESUMED"
	g.sequence.Store(max(g.sequence.Load(), e.Sequence))
	g.events <- e
}

func (g *gateway) beat(ctx context.Context, interval time.Duration) {
	for {
		if !g.awaiting.Swap(true) {
			g.expectWithin(g.chat.answerTimeout)
		}
		_ = write(g, opHeartbeat, g.sequence.Load()) // Then no answer comes.
		select {
		case <-ctx.Done():
			return
		case <-time.After(interval):
		}
	}
}

// expectWithin makes the reading fail after a time, or never for 0.
func (g *gateway) expectWithin(timeout time.Duration) {
	var deadline time.Time
	if timeout > 0 {
		deadline = time.Now().Add(timeout)
	}
	_ = g.conn.NetConn().SetReadDeadline(deadline) // If this fails, so does the reading.
}

func write[T any](g *gateway, op int, data T) error {
	g.writing.Lock()
	defer g.writing.Unlock()
	return g.conn.WriteJSON(struct {
		Op   int `json:"op"`
		Data T   `json:"d"`
	}{op, data})
}
