package cards

import (
	"slices"
	"strings"

	"beckon/internal/records"
	"beckon/internal/sys/redact"
)

// Each of a card's texts that is kept as typed has a key that starts with the card's id.

func mailKey(mailID string) string {
	card, _, _ := strings.Cut(mailID, ".")
	return card + "/" + mailID
}

func dialogAnswerKey(card string) string { return card + "/answer" }

// keepAnswer is KeepTyped for words that are put on a card, whose question may say that they are a secret.
func (tx *Tx) keepAnswer(c Card, key, words, via string) Answer {
	masked := tx.db.KeepTyped(key, words)
	typed := tx.db.Typed(key, masked)
	if hidden := redactAnswer(c, masked); hidden != masked {
		tx.db.PutTyped(key, typed)
		masked = hidden
	}
	withheld := strings.Contains(typed, records.WithheldMark)
	return Answer{Text: masked, Withheld: withheld, Via: via, At: tx.db.Now}
}

// redactAnswer masks words that the card's question marks as a secret.
func redactAnswer(c Card, words string) string {
	if words == "" {
		return ""
	}
	return redact.MaskAnswer(c.question(), words)
}

// question is what the card asks in the agent's words, if that takes words for an answer.
func (c Card) question() string {
	switch {
	case c.Asks:
		return c.Summary[strings.LastIndexByte(c.Summary, '\n')+1:]
	case c.Kind == Decision, c.Kind == Dialog && !c.Prompt.Grants:
		return c.Title
	}
	return ""
}

// dropDelivered drops each of a card's typed texts that nobody is waiting for any more.
func (tx *Tx) dropDelivered(c Card) {
	awaited := func(key string) bool {
		if key == dialogAnswerKey(c.ID) {
			return !c.Prompt.Delivered && c.Outcome == ""
		}
		return slices.ContainsFunc(c.Mail, func(m Mail) bool { return m.Unread() && mailKey(m.ID) == key })
	}
	for _, name := range tx.db.TypedKeys(c.ID + "/") {
		if key := c.ID + "/" + name; !awaited(key) {
			tx.db.DropTyped(key)
		}
	}
	if c.Kind == Dialog && c.Status != StatusOpen {
		tx.DropUnmasked(c.ID)
	}
}

// AsTyped returns the card for its asker: the words that it has yet to pick up are as the owner typed them.
// The result must not be stored, logged or shown to anyone else.
func (tx *Tx) AsTyped(c Card) Card {
	c.Mail = slices.Clone(c.Mail)
	if c.Answer != nil {
		c.Answer = new(*c.Answer)
		c.Answer.Text = tx.db.Typed(dialogAnswerKey(c.ID), c.Answer.Text)
	}
	for i, m := range c.Mail {
		c.Mail[i].Text = tx.db.Typed(mailKey(m.ID), m.Text)
		if m.Kind == MailAnswer && c.Answer != nil {
			c.Answer.Text = c.Mail[i].Text
		}
	}
	return c
}
