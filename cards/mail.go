package cards

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"beckon/internal/records"
)

// MailKind says what a piece of mail reports.
type MailKind string

// The kinds of mail.
const (
	// MailAnswer is the answer that closed the card.
	MailAnswer MailKind = "answer"
	// MailSteer is the owner's words, which did not close the card.
	MailSteer MailKind = "steer"
	// MailDefault is the deadline passing.
	MailDefault MailKind = "default"
	// MailCorrection is the owner's word after the default was applied. It replaces the default.
	MailCorrection MailKind = "correction"
	// MailCancel is the owner withdrawing the card.
	MailCancel MailKind = "cancel"
	// MailResume is the owner telling a session to go on, with no words of their own.
	MailResume MailKind = "resume"
)

// Mail is one thing that a card's asker is to be told.
type Mail struct {
	// ID stays the same however often the mail is offered.
	ID   string   `json:"id"`
	Kind MailKind `json:"kind"`
	Answer
	// PickedUp is when the asker was known to have it.
	PickedUp time.Time `json:"picked_up,omitzero"`
}

// Unread reports whether the mail still has to reach its asker.
func (m Mail) Unread() bool { return m.PickedUp.IsZero() }

// Letter is a piece of mail with the card that it is about.
type Letter struct {
	Mail
	Card Card
	// Typed is Text as the owner typed it. It is for the asker alone.
	Typed string
}

func (c Card) nextMailID() string { return fmt.Sprintf("%s.%d", c.ID, len(c.Mail)+1) }

func (tx *Tx) mail(c *Card, kind MailKind, answer Answer) {
	c.Mail = append(c.Mail, Mail{ID: c.nextMailID(), Kind: kind, Answer: answer})
	tx.RingSession(c.Origin.Session)
}

func (tx *Tx) mailWords(c *Card, kind MailKind, words, via string) Answer {
	said := tx.keepAnswer(*c, mailKey(c.nextMailID()), words, via)
	tx.mail(c, kind, said)
	return said
}

// Tell sends the owner's words to a session. Like Halt and Resume, it returns
// the notice that carries the mail and shows how far it has got.
func (tx *Tx) Tell(session, words, via string) (Card, error) {
	if err := CheckReply(words); err != nil {
		return Card{}, err
	}
	return tx.command(session, OrderTell, Card{Title: "Your message"}, MailSteer, Answer{Text: words, Via: via})
}

// Halt stops a session after its current step.
func (tx *Tx) Halt(session, via string) (Card, error) {
	stop := Option{Key: "stop", Label: "Stop", Halts: true}
	notice := Card{Title: "Stopping this session", Options: []Option{stop}}
	return tx.command(session, OrderHalt, notice, MailSteer, Answer{Option: stop.Key, Via: via})
}

// Resume lifts a session's halt and wakes it.
func (tx *Tx) Resume(session, via string) (Card, error) {
	return tx.command(session, OrderResume, Card{Title: "Resuming this session"}, MailResume, Answer{Via: via})
}

func (tx *Tx) command(session string, order OrderKind, notice Card, kind MailKind, said Answer) (Card, error) {
	notice.Kind, notice.Urgency, notice.Solicited = Notice, Low, true
	notice.Origin.Session = session
	if machineOf(session) != "" {
		return tx.forwardCommand(notice, Order{Kind: order, Text: said.Text, Via: said.Via})
	}
	c, err := tx.Raise(notice)
	if err != nil {
		return c, err
	}
	if order == OrderTell {
		tx.mailWords(&c, kind, said.Text, said.Via)
	} else {
		said.At = tx.db.Now
		tx.mail(&c, kind, said)
	}
	tx.saveSpoken(&c, said.Option != "")
	return c, nil
}

// Mailbox returns a session's unread mail, oldest first.
func (tx *Tx) Mailbox(session string) []Letter {
	var letters []Letter
	for _, c := range tx.withUnread(session) {
		for _, m := range c.Mail {
			if m.Unread() {
				letters = append(letters, Letter{Mail: m, Card: c, Typed: tx.db.Typed(mailKey(m.ID), m.Text)})
			}
		}
	}
	slices.SortStableFunc(letters, func(a, b Letter) int { return a.At.Compare(b.At) })
	return letters
}

func (tx *Tx) withUnread(session string) []Card {
	return tx.Cards(tx.db.Keys(records.Mailbox, session+"/", ""))
}

// PickUp records that the asker has the mail with this id. Repeating it changes nothing.
func (tx *Tx) PickUp(mailID string) {
	cardID, _, _ := strings.Cut(mailID, ".")
	c, _ := records.Get[Card](tx.db, records.Cards, cardID)
	awaited := func(m Mail) bool { return m.ID == mailID && m.Unread() }
	if i := slices.IndexFunc(c.Mail, awaited); i >= 0 && c.Remote == nil {
		c.Mail[i].PickedUp = tx.db.Now
		tx.save(&c)
	}
}
