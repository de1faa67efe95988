package bridge_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"beckon/bridge"
	"beckon/bridge/markdown"
	"beckon/bridge/relay"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/memory/learn"
	"beckon/internal/sys/text"
	"beckon/internal/test/testkit"
)

// A paperChat keeps the messages as they stand. The owner's own are blank.
type paperChat struct {
	bridge.Chat
	t        *testing.T
	messages []bridge.Message
}

func (*paperChat) Info() bridge.Info {
	fits := func(m bridge.Message) bool { return text.Len(m.Text) <= 2000 }
	return bridge.Info{Name: "Paper", Address: "paper", Owner: "owner", Limit: 2000, Fits: fits, Silence: true}
}

func (p *paperChat) add() bridge.Posted {
	p.messages = append(p.messages, bridge.Message{})
	return postedAt(len(p.messages) - 1)
}

func postedAt(i int) bridge.Posted { return bridge.Posted{ID: strconv.Itoa(i), Order: int64(i + 1)} }

func (p *paperChat) Send(ctx context.Context, m bridge.Message) (bridge.Posted, error) {
	posted := p.add()
	return posted, p.Edit(ctx, posted.ID, m)
}

func (p *paperChat) Edit(_ context.Context, id string, m bridge.Message) error {
	if text.Len(m.Text) > p.Info().Limit || !utf8.ValidString(m.Text) || strings.TrimSpace(m.Text) == "" {
		p.t.Errorf("a chat would refuse %q", m.Text)
	}
	i, err := strconv.Atoi(id)
	p.messages[i] = m
	return err
}

// A world is a chat, the hub that serves it, and the home of the cards, which is the hub unless they are mirrored.
type world struct {
	*rand.Rand
	t         *testing.T
	homeDir   string
	home, hub *cards.Store
	chat      *paperChat
	line      bridge.Stepped
	events    int

	// The card under test: its session, its id at home and on the hub, and its message as first sent.
	session, id, shownID string
	message              bridge.Posted
	buttons              []bridge.Button
}

func newWorld(t *testing.T, random *rand.Rand, mirrored bool) *world {
	w := &world{Rand: random, t: t, homeDir: t.TempDir(), chat: &paperChat{t: t}}
	w.home = cards.Open(w.homeDir)
	w.hub = w.home
	if mirrored {
		w.hub = cards.Open(t.TempDir())
	}
	memory := learn.Lookup{StateDir: w.homeDir}
	w.line = (&bridge.Router{Store: w.hub, Log: quietLog, Memory: memory, Markdown: markdown.Parse}).Step(w.chat)
	w.in(w.hub, func(tx *cards.Tx) {
		bridge.Extend(tx).StartServing("", []bridge.Link{{Address: "paper", Name: "Paper"}}, time.Now())
	})
	return w
}

func (w *world) in(store *cards.Store, change func(*cards.Tx)) {
	w.t.Helper()
	testkit.Check(w.t, store.Update(func(tx *cards.Tx) error { change(tx); return nil }))
}

func (w *world) card() (card cards.Card) {
	w.in(w.home, func(tx *cards.Tx) {
		card, _ = tx.Card(w.id)
		card = tx.AsTyped(card)
	})
	return card
}

// settle does all that follows an act: the relay both ways, learning, and sending.
func (w *world) settle() {
	if w.hub != w.home {
		w.relay()
	}
	testkit.Check(w.t, learn.Cards(w.homeDir, config.Config{}))
	testkit.Check(w.t, w.line.Send(w.t.Context()))
}

// relay makes the calls that a hub and a spoke make, with no wire between them.
func (w *world) relay() {
	w.in(w.hub, func(hub *cards.Tx) {
		w.in(w.home, func(home *cards.Tx) {
			machine := relay.Extend(hub).Meet("laptop", "identity", time.Now())
			relay.Extend(hub).Hear(machine, 0)
			machine, _ = hub.Machine(machine.Key())
			var receipts []relay.Receipt
			for _, order := range hub.Orders(machine.Key()) {
				receipts = append(receipts, relay.Extend(home).Obey(order))
			}
			for _, card := range home.OpenSince(time.Time{}) {
				if card.Origin.Session == w.session {
					testkit.Check(w.t, relay.Extend(hub).Mirror(machine, relay.ShareCard(card)))
				}
			}
			session, _ := home.Session(w.session)
			relay.Extend(hub).MirrorSessions(machine, []cards.Session{session}, time.Time{})
			for _, receipt := range receipts {
				relay.Extend(hub).Confirm(machine, receipt)
			}
		})
	})
}

func (w *world) receive(in bridge.Inbound) {
	w.events++
	in.ID, in.Sender, in.Direct, in.At = fmt.Sprint("event ", w.events), "owner", true, time.Now()
	if !in.Tap {
		in.Message = w.chat.add()
	}
	_, err := w.line.Receive(in)
	testkit.Check(w.t, err)
}

func (w *world) reply(words string) {
	w.receive(bridge.Inbound{Text: words, Reply: &bridge.Quoted{Message: w.message}})
}

// tapAny taps one of the buttons of a message, if it has any.
func (w *world) tapAny(message bridge.Posted, buttons []bridge.Button) {
	if len(buttons) > 0 {
		w.receive(bridge.Inbound{Tap: true, Message: message, Token: buttons[w.IntN(len(buttons))].Token})
	}
}
