package cards

import (
	"strings"
	"time"

	"beckon/internal/records"
)

// Forgotten stands in for words that the owner has had forgotten.
const Forgotten = "[forgotten]"

// Said names something that the owner has said.
type Said struct {
	// Card is where they said it, if on a card, and At is when, to the microsecond.
	Card string
	At   time.Time
	// Quote is the words as a task or a fact would repeat them, or "".
	Quote string
}

// Forget takes the owner's words off their card, and out of every task and fact that quotes them, and leaves no bytes
// of them in the file. Words that have yet to reach their asker stay, and it returns the ids of their cards.
// It edits no message in a chat.
func (s *Store) Forget(said ...Said) (unread []string, err error) {
	err = s.Update(func(tx *Tx) error {
		tx.db.Scrub()
		tx.db.Count("forgotten") // So that there is a change, after which earlier copies are scrubbed too.
		unread = tx.forgetOnCards(said)
		for _, words := range said {
			tx.forgetInTasks(words.Quote)
		}
		return nil
	})
	return unread, err
}

func (tx *Tx) forgetOnCards(said []Said) (unread []string) {
	for _, c := range tx.Cards(tx.db.Keys(records.Cards, "", "")) {
		var e erasure
		for _, words := range said {
			e.fromCard(&c, words)
		}
		if e.changed {
			records.Put(tx.db, records.Cards, c.ID, c)
		}
		if e.unread {
			unread = append(unread, c.ID)
		}
	}
	return unread
}

func (tx *Tx) forgetInTasks(quote string) {
	for _, session := range tx.Sessions() {
		if erase(&session.Origin.Task, quote) {
			records.Put(tx.db, records.Sessions, session.Origin.Session, session)
		}
	}
}

// An erasure is the work on one card.
type erasure struct{ changed, unread bool }

func (e *erasure) fromCard(c *Card, said Said) {
	e.changed = erase(&c.Origin.Task, said.Quote) || e.changed
	for i := range c.Facts {
		e.changed = erase(&c.Facts[i], said.Quote) || e.changed
	}
	for i := range c.Mail {
		e.changed = erase(&c.Mail[i].Was, said.Quote) || e.changed
	}
	if c.ID != said.Card {
		return
	}
	answerArrived := c.Prompt == nil || c.Prompt.Delivered || c.Outcome != ""
	for i, mail := range c.Mail {
		e.fromAnswer(&c.Mail[i].Answer, said, !mail.Unread())
		if c.Mail[i].Text == Forgotten {
			c.Mail[i].Was = ""
		}
		if mail.Kind == MailAnswer && mail.Unread() {
			answerArrived = false
		}
	}
	if c.Answer != nil {
		e.fromAnswer(c.Answer, said, answerArrived)
	}
}

func (e *erasure) fromAnswer(a *Answer, said Said, arrived bool) {
	switch {
	case a.Text == "" || a.At.UnixMicro() != said.At.UnixMicro():
	case arrived:
		a.Text, e.changed = Forgotten, true
	default:
		e.unread = true
	}
}

func erase(text *string, quote string) (found bool) {
	if quote == "" || !strings.Contains(*text, quote) {
		return false
	}
	*text = strings.ReplaceAll(*text, quote, Forgotten)
	return true
}
