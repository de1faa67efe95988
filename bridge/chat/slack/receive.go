package slack

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/slack-go/slack/socketmode"

	"beckon/bridge"
)

// Slack wants each envelope acknowledged within 3 s.
const (
	lookupTimeout = 2 * time.Second
	ackTimeout    = 500 * time.Millisecond
)

// receive acknowledges an envelope unless it should come again. It returns only fatal errors.
func (conn *connection) receive(ctx context.Context, envelope socketmode.Request) error {
	var e *event
	err := conn.socket.Contain(func() (err error) {
		e, err = decode(conn.pins.identity, envelope)
		return err
	})
	if err != nil {
		conn.chat.log.Warn("skipped a Slack event that could not be read", "error", err)
	}
	if e != nil {
		err := conn.socket.Contain(func() error { return conn.store(ctx, e) })
		if errors.Is(err, bridge.ErrFatal) {
			return err
		} else if err != nil {
			return nil // The socket has reported it.
		}
	}
	ctx, cancel := context.WithTimeout(ctx, ackTimeout)
	defer cancel()
	_ = conn.client.AckCtx(ctx, envelope.EnvelopeID, nil) // At worst it comes again, and is known by its id.
	return nil
}

func (conn *connection) store(ctx context.Context, e *event) error {
	if err := conn.lookUp(ctx, e); err != nil {
		if ctx.Err() == nil {
			conn.socket.Missed(fmt.Errorf("look up a message's context: %w", err))
		}
		return err
	}
	if !e.Tap {
		e.At = conn.chat.connections.LocalTime(e.At)
	}
	return conn.chat.edits.Pass(e.Inbound, conn.socket.Receive)
}

// lookUp adds the facts that an event does not carry.
func (conn *connection) lookUp(ctx context.Context, e *event) (err error) {
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	if e.Direct {
		e.Direct, err = conn.isDM(ctx, e.Sender, e.channel)
	}
	if !e.Direct || e.Reply == nil || conn.socket.Knows(e.Reply.Message.ID) {
		return err
	}
	thread, err := conn.chat.thread(ctx, e.channel, e.Reply.Message.ID)
	e.Reply.Text = quote(conn.pins.identity, e.Reply.Message.ID, thread)
	return err
}

// isDM asks Slack only during pairing. After that, a stranger cannot make the bot send a request.
func (conn *connection) isDM(ctx context.Context, member, channel string) (bool, error) {
	if owner := conn.chat.owner; owner != "" {
		return member == owner && channel == conn.pins.channel, nil
	}
	dm, err := conn.chat.dmWith(ctx, member)
	if errors.Is(err, errNoDM) {
		return false, nil
	}
	return err == nil && channel == dm, err
}
