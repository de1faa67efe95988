package cards

import (
	"fmt"
	"slices"
	"strings"
	"time"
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
}

func (tx *Tx) mail(c *Card, kind MailKind, answer Answer) {
	c.Mail = append(c.Mail, Mail{ID: fmt.Sprintf("%s.%d", c.ID, len(c.Mail)+1), Kind: kind, Answer: answer})
	tx.RingSession(c.Origin.Session)
}

// Mailbox returns a session's unread mail, oldest first.
func (tx *Tx) Mailbox(session string) []Letter {
	var letters []Letter
	for _, c := range tx.withUnread(session) {
		for _, m := range c.Mail {
			if m.Unread() {
				letters = append(letters, Letter{m, c})
			}
		}
	}
	slices.SortStableFunc(letters, func(a, b Letter) int { return a.At.Compare(b.At) })
	return letters
}

func (tx *Tx) withUnread(session string) []Card {
	return tx.load(tx.keys(mailboxBucket, session+"/", ""))
}

// PickUp records that the asker has the mail with this id. Repeating it changes nothing.
func (tx *Tx) PickUp(mailID string) {
	cardID, _, _ := strings.Cut(mailID, ".")
	c, _ := get[Card](tx, cardsBucket, cardID)
	if i := slices.IndexFunc(c.Mail, func(m Mail) bool { return m.ID == mailID && m.Unread() }); i >= 0 {
		c.Mail[i].PickedUp = tx.now
		tx.save(&c)
	}
}
