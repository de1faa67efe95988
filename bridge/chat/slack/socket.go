package slack

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"time"

	"github.com/gorilla/websocket"
	slackapi "github.com/slack-go/slack"
	"github.com/slack-go/slack/socketmode"

	"beckon/bridge"
	"beckon/bridge/chat/internal/httpapi"
	"beckon/bridge/chat/internal/live"
)

// linger is how long Slack may go on counting a connection that has ended.
const linger = time.Minute

// mayBeOurs is because nothing tells a rival's connection from that of an earlier run.
const mayBeOurs = "If beckon has only just been set up or restarted, Slack may be counting its last connection instead"

// Connect implements live.Source.
func (s source) Connect(ctx context.Context, socket *live.Socket) error {
	p, err := s.pin(ctx)
	if err != nil {
		return err
	}
	running, hangUp := context.WithCancel(ctx)
	defer hangUp()
	conn := &connection{chat: s.Chat, pins: p, socket: socket, client: s.singleUse(running, hangUp)}

	var ended, failure error
	go func() {
		defer close(conn.client.Events)
		ended = conn.client.RunContext(running)
	}()
	// What came before the end is still stored, since a tap does not come twice.
	for e := range conn.client.Events {
		if err := conn.handle(ctx, e); err != nil {
			failure = cmp.Or(failure, err)
			hangUp()
		}
	}
	if conn.greeted {
		s.noteHangUp()
	}
	if errors.Is(ended, context.Canceled) {
		ended = nil
	}
	if failure != nil {
		return failure
	}
	return s.explain(openSocket, ended)
}

// singleUse returns a client that hangs up when it would connect a second
// time. Left to itself it would do so at once and for ever, unseen by live.
func (c *Chat) singleUse(ctx context.Context, hangUp context.CancelFunc) *socketmode.Client {
	used := false
	once := func(request *http.Request) (*http.Response, error) {
		if used {
			hangUp()
			return nil, context.Canceled
		}
		used = true
		return c.web(request)
	}
	dial := func(dialing context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(dialing, network, address)
		if err == nil {
			context.AfterFunc(ctx, func() { conn.Close() }) // The handshake does not heed a context.
		}
		return conn, err
	}
	return socketmode.New(c.client(once), socketmode.OptionReadLimit(httpapi.MaxResponse),
		socketmode.OptionDialer(&websocket.Dialer{
			Proxy: http.ProxyFromEnvironment, HandshakeTimeout: httpapi.Timeout, NetDialContext: dial,
		}))
}

type connection struct {
	chat    *Chat
	pins    pins
	socket  *live.Socket
	client  *socketmode.Client
	greeted bool
}

// handle returns an error only to end the connection.
func (conn *connection) handle(ctx context.Context, e socketmode.Event) error {
	var envelope socketmode.Request
	switch data := e.Data.(type) {
	case *slackapi.ConnectionErrorEvent:
		if !errors.Is(data.ErrorObj, context.Canceled) {
			return conn.chat.explain(openSocket, data.ErrorObj)
		}
	case *socketmode.ErrorBadMessage:
		_ = json.Unmarshal(data.Message, &envelope) // Whatever can be read of it is enough to acknowledge it.
	}
	if e.Request != nil {
		envelope = *e.Request
	}

	switch {
	case envelope.Type == socketmode.RequestTypeHello:
		conn.greeted = true
		conn.socket.Up()
		if envelope.NumConnections > 1+conn.chat.lingering() {
			conn.socket.Rival(fmt.Errorf("%w. %s", bridge.ErrRival, mayBeOurs))
		}
	case envelope.EnvelopeID != "":
		return conn.receive(ctx, envelope)
	}
	return nil
}

func (c *Chat) noteHangUp() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hungUp = append(c.hungUp, time.Now())
}

// lingering is how many of our own past connections may be in Slack's count.
func (c *Chat) lingering() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.hungUp = slices.DeleteFunc(c.hungUp, func(at time.Time) bool { return time.Since(at) > linger })
	return len(c.hungUp)
}
