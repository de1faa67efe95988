package cards

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"beckon/internal/records"
	"beckon/internal/sys/text"
)

// ErrClosed means that the card is no longer open, so the first outcome stands.
var ErrClosed = errors.New("no longer open")

// ClosedAfterWords is the reason to give [Tx.Cancel] when the owner closes a card that they have steered.
const ClosedAfterWords = "Your words stand as the answer."

// Raise stores a new card and queues it for the chats. It fills the gaps in
// the origin from what is known of the session.
func (tx *Tx) Raise(draft Card) (Card, error) {
	c, err := tx.store.admit(draft)
	if err != nil {
		return Card{}, err
	}
	tx.db.Now = tx.db.Now.Add(time.Nanosecond) // Cards that are raised together keep their order.
	c.ID = tx.newID()
	c.Status = StatusOpen
	c.Created = tx.db.Now
	if c.Kind == Notice {
		tx.close(&c, StatusNoted, nil)
	}
	if session, known := tx.Session(c.Origin.Session); known {
		c.Origin = c.Origin.filledFrom(session.Origin)
	}
	if !c.Deadline.IsZero() || c.Kind == Dialog {
		tx.RingSession(c.Origin.Session) // Its tool hook must learn that it has reason to read the store.
	}
	if !c.Deadline.IsZero() {
		tx.db.RingServer() // A running server applies it, also when it has no chat to send the card to.
	}
	tx.save(&c)
	return c, nil
}

// Choose answers a card with the option that has this key. The first answer
// wins and later ones get ErrClosed. But a default never overrules the owner:
// their first choice on an expired card is mailed as a correction.
func (tx *Tx) Choose(id, key, via string) (Card, error) {
	c, err := tx.Card(id)
	if err != nil {
		return c, err
	}
	option, ok := c.Option(key)
	if !ok {
		return c, fmt.Errorf("card %s has no option %q; use one of: %s", c.ID, text.Clip(key, maxKeyLen), c.keys())
	}
	choice := Answer{Option: key, Via: via, At: tx.db.Now}
	order := Order{Kind: OrderChoose, Options: []string{key}, Via: via}
	isChosenCorrection := func(m Mail) bool { return m.Kind == MailCorrection && m.Option != "" }
	corrects := c.Status == StatusExpired && !slices.ContainsFunc(c.Mail, isChosenCorrection)
	switch {
	case c.Kind == Dialog:
		return tx.answerDialog(c, choice, order)
	case c.Remote != nil && (c.Status == StatusOpen || corrects):
		return tx.decide(c, order)
	case c.Status == StatusOpen:
		tx.close(&c, StatusAnswered, &choice)
		tx.mail(&c, MailAnswer, choice)
	case corrects:
		tx.mail(&c, MailCorrection, choice)
	default:
		return c, c.CheckOpen()
	}
	tx.saveSpoken(&c, option.Halts)
	return c, nil
}

// saveSpoken saves a card that the owner has just spoken on. That halts the session, or else lifts any halt.
func (tx *Tx) saveSpoken(c *Card, halts bool) {
	tx.queueForMemory(*c)
	tx.save(c)
	if halts {
		tx.HaltFor(*c)
	} else {
		tx.LiftHalt(c.Origin.Session)
	}
}

// Write puts the owner's own words on a card. They answer an open alert or
// free-text question, or a dialog. On any other card, open or closed, they steer its
// session, and lift the deadline.
func (tx *Tx) Write(id, words, via string) (Card, error) {
	c, err := tx.Card(id)
	if err != nil {
		return c, err
	}
	tx.followCopy(&c)
	if err := CheckReply(words); err != nil {
		return c, err
	}
	order := Order{Kind: OrderWrite, Text: words, Via: via}
	switch {
	case c.Remote != nil:
		return tx.forwardWords(c, order)
	case c.Status == StatusOpen && c.Kind == Dialog:
		return tx.answerDialog(c, Answer{Via: via}, order)
	case c.Status == StatusOpen && (c.Kind == Alert || len(c.Options) == 0):
		said := tx.mailWords(&c, MailAnswer, words, via)
		tx.close(&c, StatusAnswered, &said)
	case c.Status == StatusExpired && len(c.Mail) == 1: // Only the first word after the default replaces it.
		tx.mailWords(&c, MailCorrection, words, via)
	default:
		c.Deadline = time.Time{}
		tx.mailWords(&c, MailSteer, words, via)
	}
	tx.saveSpoken(&c, false)
	return c, nil
}

// Cancel closes an open card without an answer, or returns ErrClosed. With a
// via it is the owner's doing, and an agent that may be waiting is told. One that has had their words is not.
func (tx *Tx) Cancel(id, why, via string) (Card, error) {
	c, err := tx.openCard(id)
	if err == nil && via != "" && c.Kind == Dialog {
		err = errDialogElsewhere
	}
	if err != nil {
		return c, err
	}
	if c.Remote != nil {
		return tx.decide(c, Order{Kind: OrderCancel, Text: tx.db.Short(why, MaxReplyLen), Via: via})
	}
	if via != "" && c.Kind == Decision && why != ClosedAfterWords {
		tx.mail(&c, MailCancel, Answer{Via: via, At: tx.db.Now})
	}
	tx.cancel(&c, why)
	return c, nil
}

func (tx *Tx) cancel(c *Card, why string) {
	c.Outcome = tx.db.Line(why)
	tx.close(c, StatusCancelled, nil)
	tx.save(c)
}

// Revise gives an open card the title and facts of draft, as its trouble goes on.
func (tx *Tx) Revise(id string, draft Card) error {
	c, err := tx.openCard(id)
	if err != nil {
		return err
	}
	draft, err = tx.store.admit(draft)
	if err != nil {
		return err
	}
	c.Title, c.Facts, c.Outcome = draft.Title, draft.Facts, ""
	tx.save(&c)
	return nil
}

// RecordSent records on the card that a chat has shown it.
func (tx *Tx) RecordSent(card, via string, silent bool) {
	if c, found := records.Get[Card](tx.db, records.Cards, card); found {
		c.Sent = append(c.Sent, Delivery{Via: via, At: tx.db.Now, Silent: silent})
		records.Put(tx.db, records.Cards, card, c) // No message changes, so this is no new revision.
		tx.reportSent(c, via, silent)
	}
}

// SetOutcome records how things went on, for a card that is open or closed.
func (tx *Tx) SetOutcome(id, outcome string) { tx.setOutcome(id, outcome, nil) }

// SetWorked is SetOutcome for one that says whether the owner's answer ended the trouble.
func (tx *Tx) SetWorked(id string, worked bool, outcome string) { tx.setOutcome(id, outcome, &worked) }

func (tx *Tx) setOutcome(id, outcome string, worked *bool) {
	outcome = tx.db.Line(outcome)
	if c, err := tx.Card(id); err == nil && c.Outcome != outcome {
		c.Outcome, c.Worked = outcome, worked
		tx.save(&c)
	}
}

// CheckOpen returns ErrClosed, with the card's status, unless the card is open.
func (c Card) CheckOpen() error {
	if c.Status == StatusOpen {
		return nil
	}
	return fmt.Errorf("card %s is %w: it is already %s", c.ID, ErrClosed, c.Status)
}

func (tx *Tx) close(c *Card, status Status, answer *Answer) {
	c.Status, c.Answer, c.Closed = status, answer, tx.db.Now
	tx.db.Index(records.Closed, records.TimeKey(tx.db.Now)+"/"+c.ID, true)
}

// save stores the card, keeps its indexes true, and queues the edit of its messages.
func (tx *Tx) save(c *Card) {
	if c.Revision == 0 {
		tx.pruneDiffLater(*c)
	}
	if c.Revision == 0 && c.Ticket != "" {
		tx.CloseStart(c.Ticket, c.Origin.Session)
	}
	c.Revision++
	records.Put(tx.db, records.Cards, c.ID, c)
	tx.dropDelivered(*c)
	tx.db.Delete(records.Meta, overduePrefix+c.ID)
	if c.Remote == nil {
		tx.db.Index(records.Open, c.ID, c.Status == StatusOpen)
	} else {
		tx.db.Index(records.Meta, openPrefix+c.Remote.Machine+"/"+c.ID, c.Status == StatusOpen)
	}
	if c.Origin.Session != "" {
		tx.db.Index(records.Mailbox, c.Origin.Session+"/"+c.ID, slices.ContainsFunc(c.Mail, Mail.Unread))
	}
	if c.Kind == Dialog && c.Remote == nil {
		tx.db.Index(records.Dialogs, c.Origin.Session+"/"+c.ID, c.Outcome == "")
	}
	tx.setInOutboxes(c.ID, true)
}

// setInOutboxes tells the router, for each of its chats, whether the card may need sending.
func (tx *Tx) setInOutboxes(id string, queued bool) {
	for _, chat := range tx.db.Keys(records.Chats, "", "") {
		tx.db.Index(records.Outbox, chat+"/"+id, queued)
		tx.db.RingServer()
	}
}
