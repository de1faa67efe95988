package cards

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"beckon/internal/records"
	"beckon/internal/sys/text"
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
	// MailSentBack is the owner sending back what looks wrong in the card's report, with no words of their own.
	MailSentBack MailKind = "sent back"
	// MailEdit is the new text of a message that the owner edited after it was delivered.
	MailEdit MailKind = "edit"
	// MailVoice is the transcript of the owner's voice note.
	MailVoice MailKind = "voice"
)

// Mail is one thing that a card's asker is to be told.
type Mail struct {
	// ID stays the same however often the mail is offered.
	ID   string   `json:"id"`
	Kind MailKind `json:"kind"`
	Answer
	// Files came with the words, and lie in the session's inbox.
	Files []File `json:"files,omitempty"`
	// Was is the start of what an edited message said before, if that is known.
	Was string `json:"was,omitempty"`
	// Objection means that the report's objection was sent back too.
	Objection bool `json:"objection,omitempty"`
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
	return tx.command(commandNotice(session, "Your message"), OrderTell, MailSteer, Answer{Text: words, Via: via})
}

// Halt stops a session after its current step. Of one that has ended, it takes back what is booked.
func (tx *Tx) Halt(session, via string) (Card, error) {
	stop := Option{Key: "stop", Label: "Stop", Halts: true}
	notice := commandNotice(session, "Stopping this session")
	if s, _ := tx.Session(session); s.Machine() == "" && !s.Ended.IsZero() && !s.Continues.IsZero() {
		tx.dropContinuation(session, stoppedFirst)
		notice.Facts = []string{"It has ended, and will not be continued."}
		return tx.Raise(notice)
	}
	notice.Options = []Option{stop}
	return tx.command(notice, OrderHalt, MailSteer, Answer{Option: stop.Key, Via: via})
}

// Resume lifts a session's halt and wakes it.
func (tx *Tx) Resume(session, via string) (Card, error) {
	if tx.isGivenSince(stoppedPrefix + session) {
		return Card{}, errStoppedSince
	}
	return tx.command(commandNotice(session, "Resuming this session"), OrderResume, MailResume, Answer{Via: via})
}

// TakeBackGrants ends all that the owner has allowed for the rest of a session, and returns the notice that says so.
// On another machine, they stand until that machine has the order, and the notice says that it is queued.
func (tx *Tx) TakeBackGrants(session, via string) (Card, error) {
	notice := commandNotice(session, "Taking back this session's grants")
	notice.Errand, notice.For = errandRevoke, via
	tx.recordGiven(revokedPrefix + session)
	if machineOf(session) != "" {
		return tx.forwardCommand(notice, Order{Kind: OrderRevoke, Via: via})
	}
	c, err := tx.Raise(notice)
	if err != nil {
		return c, err
	}
	s, _ := tx.Session(session)
	c.Outcome = "It had none."
	if grants := s.GrantNames(); len(grants) > 0 {
		list := text.Clip(strings.Join(grants, "; "), 300)
		c.Outcome = "They are taken back, so it asks each time again: " + list + "."
	}
	tx.EditSession(session, func(s *Session) { s.Allowed, s.Grants = nil, nil })
	tx.save(&c)
	return c, nil
}

func commandNotice(session, title string) Card {
	return Card{Kind: Notice, Title: title, Urgency: Low, Solicited: true, Origin: Origin{Session: session}}
}

func (tx *Tx) command(notice Card, order OrderKind, kind MailKind, said Answer) (Card, error) {
	notice.Origin.Session = tx.Current(notice.Origin.Session)
	if machineOf(notice.Origin.Session) != "" {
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
