package cards

import (
	"path/filepath"
	"strings"
	"time"

	"beckon/internal/sys/boltfile"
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
		unread = tx.forgetOnCards(said)
		for _, words := range said {
			tx.forgetInTasks(words.Quote)
			tx.forgetHeld(words.Quote)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	lock := filepath.Join(s.dir, "cards.lock")
	file := boltfile.File{Path: s.path(), Lock: lock, Patience: lockPatience, Damaged: s.damaged}
	return unread, file.Scrub()
}

func (tx *Tx) forgetOnCards(said []Said) (unread []string) {
	for _, c := range tx.load(tx.keys(cardsBucket, "", "")) {
		var e erasure
		for _, words := range said {
			e.fromCard(&c, words)
		}
		if e.changed {
			put(tx, cardsBucket, c.ID, c)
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
			put(tx, sessionsBucket, session.Origin.Session, session)
		}
	}
}

// forgetHeld clears the buttons that asked what the words were for, once one of them has been tapped.
func (tx *Tx) forgetHeld(quote string) {
	for _, chat := range tx.keys(chatsBucket, "", "") {
		for _, ref := range tx.keys(targetsBucket, chat+"/", "") {
			target, _ := tx.Resolve(chat, ref)
			settled := target.Held != nil && tx.has(seenBucket, chat+"/held/"+target.Held.ID)
			if settled && erase(&target.Held.Text, quote) {
				put(tx, targetsBucket, chat+"/"+ref, target)
			}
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
	if c.ID != said.Card {
		return
	}
	answerArrived := c.Prompt == nil || c.Prompt.Delivered || c.Outcome != ""
	for i, mail := range c.Mail {
		e.fromAnswer(&c.Mail[i].Answer, said, !mail.Unread())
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
