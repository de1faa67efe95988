package discord

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/bwmarrin/discordgo"

	"beckon/bridge"
	"beckon/bridge/chat/internal/live"
)

const (
	acknowledging = "acknowledge a tap"
	// tapTimeout is how long Discord waits for that.
	tapTimeout = 3 * time.Second
)

// Connect implements live.Source. It never resumes a session: the library
// ends one whenever its connection drops, and history makes up for the gap.
func (s source) Connect(ctx context.Context, socket *live.Socket) error {
	if s.owner != "" { // First, so that no tap has to wait for it.
		if _, err := s.dm(ctx); err != nil {
			return err
		}
	}
	g, err := s.openGateway(ctx)
	if err != nil {
		return fmt.Errorf("Discord: connect to the Gateway: %w", err)
	}
	l := &listener{chat: s.Chat, socket: socket, acknowledged: map[string]bool{}}
	defer l.aside.Wait()
	defer g.cut()
	for {
		e, ok := g.next()
		if !ok {
			return errors.New("Discord: the connection to the Gateway dropped")
		}
		if err := socket.Contain(func() error { return l.handle(ctx, e) }); err != nil {
			return err
		}
	}
}

// A listener hands over the events of one connection, in order.
type listener struct {
	chat   *Chat
	socket *live.Socket
	isUp   bool
	// acknowledged keeps a tap that is delivered twice from looking like the work of a rival.
	acknowledged map[string]bool
	// aside runs the requests that no event should wait for.
	aside sync.WaitGroup
}

// handle returns an error only to end the connection.
func (l *listener) handle(ctx context.Context, raw *discordgo.Event) (err error) {
	switch raw.Type {
	case "READY":
		return l.ready(raw)
	case "MESSAGE_CREATE", "MESSAGE_UPDATE":
		err = l.message(ctx, raw)
	case "INTERACTION_CREATE":
		err = l.tap(ctx, raw)
	}
	if errors.Is(err, bridge.ErrFatal) {
		return err
	}
	return nil // The socket has been told what it missed.
}

func (l *listener) ready(raw *discordgo.Event) error {
	if l.isUp { // The library has logged in again by itself, which only the budget may allow.
		return errors.New("Discord: the Gateway ended the session")
	}
	var ready struct {
		User user `json:"user"`
	}
	if l.chat.decode(raw.RawData, &ready) && ready.User.ID != "" {
		l.chat.setSelf(ready.User.ID)
	}
	l.isUp = true
	l.chat.missedEdits.Store(true)
	l.socket.Up()
	return nil
}

func (l *listener) message(ctx context.Context, raw *discordgo.Event) error {
	var m message
	if !l.chat.decode(raw.RawData, &m) {
		return nil
	}
	e, ok := l.chat.typed(m)
	isPreview := raw.Type == "MESSAGE_UPDATE" && (!e.Edited || e.Sender == "")
	if !ok || isPreview {
		return nil
	}
	return l.store(ctx, e)
}

func (l *listener) tap(ctx context.Context, raw *discordgo.Event) error {
	var i interaction
	if !l.chat.decode(raw.RawData, &i) {
		return nil
	}
	e, ok := i.tapped()
	if !ok {
		return nil
	}
	if err := l.store(ctx, e); err != nil {
		return err // Discord then shows the tapper that it failed.
	}
	if key := e.ID + "/" + i.Token; !l.acknowledged[key] {
		l.acknowledged[key] = true
		l.aside.Go(func() { l.acknowledge(ctx, i) })
	}
	return nil
}

func (l *listener) store(ctx context.Context, e event) (err error) {
	if e.Direct, err = l.chat.isDirect(ctx, e); err != nil {
		l.socket.Missed(err)
		return err
	}
	return l.chat.edits.Pass(l.chat.withPaste(ctx, e.Inbound), l.socket.Receive)
}

// acknowledge stops the button's spinner. The answer is already stored, so a failure changes nothing.
func (l *listener) acknowledge(ctx context.Context, i interaction) {
	inTime, cancel := context.WithTimeout(ctx, tapTimeout)
	defer cancel()
	token := url.PathEscape(i.Token)
	_, err := call[object](inTime, l.chat, request{
		action: acknowledging, method: http.MethodPost,
		path: "interactions/" + i.ID.inPath() + "/" + token + "/callback", secret: token,
		body: discordgo.InteractionResponse{Type: discordgo.InteractionResponseDeferredMessageUpdate},
	})
	switch {
	case errors.Is(err, errAcknowledged):
		l.socket.Rival(bridge.ErrRival)
	case err != nil && ctx.Err() == nil:
		l.chat.log.Info("a tap was received, though Discord may show that it failed", "error", err)
	}
}
