package demo

import (
	"context"
	"strconv"
	"strings"
	"sync"
	"time"

	"beckon/bridge"
	"beckon/internal/sys/console"
)

// terminalChat is a bridge.Chat that prints its messages.
type terminalChat struct {
	term      *console.Console
	listening chan bridge.Inbox

	mu       sync.Mutex
	messages int64
	card     bridge.Posted
	buttons  bool
}

func newTerminalChat(term *console.Console) *terminalChat {
	return &terminalChat{term: term, listening: make(chan bridge.Inbox, 1)}
}

const owner = "you"

func (*terminalChat) Info() bridge.Info {
	return bridge.Info{Name: "the demo's DM", Address: "demo", Owner: owner, Limit: 4096, Silence: true}
}

func (*terminalChat) Check(context.Context) (string, error) { return "demo", nil }

func (c *terminalChat) Listen(ctx context.Context, inbox bridge.Inbox) error {
	c.listening <- inbox
	<-ctx.Done()
	return nil
}

// CatchUp has nothing to do: a reply is handed over as it is typed.
func (*terminalChat) CatchUp(context.Context) error { return nil }

func (c *terminalChat) Send(_ context.Context, m bridge.Message) (bridge.Posted, error) {
	posted := c.next()
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(m.Buttons) > 0 {
		c.card, c.buttons = posted, true
		m.Text += "\n"
	}
	for _, b := range m.Buttons {
		m.Text += "[ " + b.Label + " ] "
	}
	c.draw("your DM", m.Text)
	return posted, nil
}

// Edit shows only the card's state, which is the part that changes.
func (c *terminalChat) Edit(_ context.Context, _ string, m bridge.Message) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.buttons = len(m.Buttons) > 0
	_, state, _ := strings.Cut(m.Text, "\n\n")
	c.draw("your DM: the card now ends", state)
	return nil
}

func (c *terminalChat) draw(title, text string) {
	title = console.PaintFor(c.term).Bold(title)
	c.term.Printf("\n  ┌─ %s\n  │ %s\n  └─\n\n", title, strings.ReplaceAll(text, "\n", "\n  │ "))
}

func (c *terminalChat) next() bridge.Posted {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.messages++
	return bridge.Posted{ID: strconv.FormatInt(c.messages, 10), Order: c.messages}
}

func (c *terminalChat) hasButtons() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.buttons
}

// reply types words as a reply to the card.
func (c *terminalChat) reply(ctx context.Context, words string) error {
	typed := c.next()
	c.mu.Lock()
	in := bridge.Inbound{
		ID: typed.ID, Sender: owner, Direct: true, Message: typed,
		Text: words, At: time.Now(), Reply: &bridge.Quoted{Message: c.card},
	}
	c.mu.Unlock()
	select {
	case inbox := <-c.listening:
		c.listening <- inbox
		_, err := inbox.Receive(in)
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}
