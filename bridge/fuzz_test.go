package bridge

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"beckon/cards"
	"beckon/internal/sys/proc"
	"beckon/internal/test/testkit"
)

// A ledger is a chat that only keeps what it is sent, so that a fuzzer can try thousands of events a minute.
type ledger struct {
	Chat
	sent []Message
}

func (*ledger) Info() Info {
	return Info{Name: "Ledger", Address: "ledger", Owner: "owner", Limit: 2000}
}

func (l *ledger) Send(_ context.Context, m Message) (Posted, error) {
	l.sent = append(l.sent, m)
	return Posted{ID: fmt.Sprint(len(l.sent) - 1), Order: int64(len(l.sent))}, nil
}

func (l *ledger) Edit(ctx context.Context, _ string, m Message) error { return errOf(l.Send(ctx, m)) }

func errOf[T any](_ T, err error) error { return err }

// A scene is a chat that shows one card of each kind. Message n is that of card n, and the first is a permission.
type scene struct {
	dir   string
	cards []cards.Card
	chat  ledger
}

func lineIn(dir string, chat Chat) *chatRunner {
	return newChatRunner(&Router{Store: cards.Open(dir), Log: slog.New(slog.DiscardHandler)}, chat)
}

func newScene(f *testing.F) *scene {
	s := &scene{dir: f.TempDir()}
	cr := lineIn(s.dir, &s.chat)
	testkit.Check(f, cr.router.Store.Update(func(tx *cards.Tx) error {
		Extend(tx).StartServing("", []Link{{Address: cr.info.Address, Name: cr.info.Name}}, time.Now())
		tx.RegisterSession(cards.Origin{Session: "s0"}, proc.Process{}, false)
		tx.RegisterSession(cards.Origin{Session: "s1"}, proc.Process{}, false)
		return nil
	}))
	options := []cards.Option{{Key: "pg", Label: "Postgres"}, {Key: "lite", Label: "SQLite"}}
	for i, draft := range []cards.Card{
		{
			Kind:    cards.Dialog,
			Options: []cards.Option{{Key: cards.Allow}, {Key: cards.Deny}},
			Prompt:  &cards.Prompt{Grants: true, Detail: "rm -r build"},
		},
		{Kind: cards.Dialog, Options: options, Prompt: &cards.Prompt{Multiple: true}},
		{Kind: cards.Decision, Options: options, Default: "pg"},
		{Kind: cards.Alert, Options: options, Default: "pg", Diff: "+flask"},
		{Kind: cards.Notice},
	} {
		draft.Title, draft.Origin.Session, draft.Solicited = "Which?", fmt.Sprint("s", i%2), true
		card, err := cr.router.Store.Raise(draft)
		testkit.Check(f, err)
		testkit.Check(f, errOf(newSender(cr).drain(f.Context())))
		if len(s.chat.sent) != i+1 {
			f.Fatalf("the chat has %+v", s.chat.sent)
		}
		s.cards = append(s.cards, card)
	}
	return s
}

// receive gives an event to a copy of the scene, and returns the cards that it changed.
func (s *scene) receive(t *testing.T, in Inbound) (changed []cards.Card) {
	dir, chat := t.TempDir(), &ledger{sent: slices.Clone(s.chat.sent)}
	stored, err := os.ReadFile(filepath.Join(s.dir, "cards.db"))
	testkit.Check(t, err)
	testkit.Check(t, os.WriteFile(filepath.Join(dir, "cards.db"), stored, 0o600))
	cr := lineIn(dir, chat)
	in.ID, in.Direct, in.At = "event", true, time.Now().Add(time.Second)
	testkit.Check(t, errOf(cr.Receive(in)))
	testkit.Check(t, errOf(newSender(cr).drain(t.Context())))
	testkit.Check(t, cr.router.Store.View(func(tx *cards.Tx) error {
		for _, before := range s.cards {
			c, _ := tx.Card(before.ID)
			ticked := c.Prompt != nil && len(c.Prompt.Picked) > 0
			if c.Status != before.Status || len(c.Mail) > 0 || ticked {
				changed = append(changed, c)
			}
		}
		return nil
	}))
	said := chat.sent[len(s.chat.sent):]
	if in.Sender != cr.info.Owner && len(changed)+len(said) > 0 {
		t.Errorf("a stranger changed %+v, and was told %+v", changed, said)
	}
	for _, m := range said {
		if !cr.info.fits(m.Text) || !utf8.ValidString(m.Text) || strings.TrimSpace(m.Text) == "" {
			t.Errorf("a chat would refuse %q", m.Text)
		}
	}
	return changed
}

func whoever(stranger bool) string {
	if stranger {
		return "stranger"
	}
	return "owner"
}

// In the text, $0 to $4 stand for the cards' ids.
func FuzzTypedText(f *testing.F) {
	for _, words := range []string{
		"allow", "1", "$0 allow", "#$2: SQLite.", "$1 1, 2", "diff", "/stop@bot", "tell run it",
		"mute 2h", "/mute 9999999999999d", "recall \xff",
		"brief a/b", "status", "cards", "resume", " ", "\u200b", strings.Repeat("😀", 5000),
	} {
		for _, replyTo := range []uint8{0, 1, 3, 9} {
			f.Add(words, replyTo, false)
		}
		f.Add(words, uint8(0), true)
	}
	s := newScene(f)
	f.Fuzz(func(t *testing.T, words string, replyTo uint8, stranger bool) {
		for i, c := range s.cards {
			words = strings.ReplaceAll(words, fmt.Sprint("$", i), c.ID)
		}
		in := Inbound{Sender: whoever(stranger), Text: words, Message: Posted{ID: "typed", Order: 100}}
		isReply := int(replyTo) < len(s.cards)
		if isReply {
			in.Reply = &Quoted{Message: Posted{ID: fmt.Sprint(replyTo)}}
		}
		changed := s.receive(t, in)
		for _, c := range changed {
			// With several cards open, bare text reaches none.
			named := strings.Contains(strings.ToLower(words), c.ID) || isReply && c.ID == s.cards[replyTo].ID
			if !named || len(changed) > 1 {
				t.Errorf("%q reached %+v", words, c)
			}
		}
		if strings.TrimSpace(words) == "allow" && replyTo == 0 && !stranger && len(changed) == 0 {
			t.Error("an explicit reply granted nothing")
		}
	})
}

// The data is that of a real button, with its start cut off and something added.
func FuzzButtonData(f *testing.F) {
	for n := range uint8(12) {
		f.Add(n, uint8(0), "", n/3, false)
	}
	f.Add(uint8(0), uint8(0), "", uint8(0), true)
	f.Add(uint8(0), uint8(99), "0", uint8(0), false)
	f.Add(uint8(0), uint8(0), "/\x00", uint8(0), false)
	s := newScene(f)
	var tokens []string
	cardOf := map[string]int{}
	for i, m := range s.chat.sent {
		for _, b := range m.Buttons {
			tokens, cardOf[b.Token] = append(tokens, b.Token), i
		}
	}
	f.Fuzz(func(t *testing.T, button, cut uint8, added string, message uint8, stranger bool) {
		token := tokens[int(button)%len(tokens)]
		token = token[min(int(cut), len(token)):] + added
		tap := Inbound{
			Sender:  whoever(stranger),
			Tap:     true,
			Token:   token,
			Message: Posted{ID: fmt.Sprint(message)},
		}
		changed := s.receive(t, tap)
		n, isReal := cardOf[token]
		for _, c := range changed {
			if !isReal || c.ID != s.cards[n].ID || int(message) < len(s.cards) && int(message) != n {
				t.Errorf("%q on message %d reached %+v", token, message, c)
			}
		}
		if token == tokens[0] && message == 0 && !stranger && len(changed) == 0 {
			t.Error("Allow granted nothing")
		}
	})
}
