package cards

import (
	"slices"
	"strings"

	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

// The owner's words reach the agent as typed, but every lasting copy is masked. Where the two differ,
// the typed text waits under a key of its own, and is wiped from the file once it has been picked up.
const typedPrefix = "typed/"

func mailKey(mailID string) string {
	card, _, _ := strings.Cut(mailID, ".")
	return card + "/" + mailID
}

func dialogAnswerKey(card string) string { return card + "/answer" }
func unmaskedKey(card string) string     { return card + "/unmasked" }
func heldKey(held string) string         { return "held/" + held }
func orderTextKey(order string) string   { return "order/" + order }

// withheldMark stands where one of beckon's own tokens was typed. No agent may have those.
const withheldMark = "[withheld by beckon]"

func (s *Store) withhold(words string) string {
	parts := strings.Split(words, redact.Masked) // The owner may quote a mask from a card.
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(redact.MaskKnown(part, s.secrets...), redact.Masked, withheldMark)
	}
	return strings.Join(parts, redact.Masked)
}

// keepTyped returns the words as they may be stored for good.
func (tx *Tx) keepTyped(key, words string) (masked string) {
	typed := strings.TrimSpace(tx.store.withhold(text.Clean(words)))
	masked = tx.store.clean(typed)
	if typed != masked {
		put(tx, metaBucket, typedPrefix+key, typed)
	}
	return masked
}

// keepAnswer is keepTyped for words that are put on a card, whose question may say that they are a secret.
func (tx *Tx) keepAnswer(c Card, key, words, via string) Answer {
	masked := tx.keepTyped(key, words)
	typed := tx.typed(key, masked)
	if hidden := redact.MaskAnswer(c.question(), masked); hidden != masked {
		put(tx, metaBucket, typedPrefix+key, typed)
		masked = hidden
	}
	withheld := strings.Contains(typed, withheldMark)
	return Answer{Text: masked, Withheld: withheld, Via: via, At: tx.now}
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

// typed undoes keepTyped, for as long as the words have not been picked up.
func (tx *Tx) typed(key, masked string) string {
	if typed, kept := get[string](tx, metaBucket, typedPrefix+key); kept {
		return typed
	}
	return masked
}

func (tx *Tx) dropTyped(key string) { tx.index(metaBucket, typedPrefix+key, false) }

// dropDelivered drops each of a card's typed texts that nobody is waiting for any more.
func (tx *Tx) dropDelivered(c Card) {
	awaited := func(key string) bool {
		switch key {
		case dialogAnswerKey(c.ID):
			return !c.Prompt.Delivered && c.Outcome == ""
		case unmaskedKey(c.ID):
			return c.Status == StatusOpen
		}
		return slices.ContainsFunc(c.Mail, func(m Mail) bool { return m.Unread() && mailKey(m.ID) == key })
	}
	for _, name := range tx.keys(metaBucket, typedPrefix+c.ID+"/", "") {
		if key := c.ID + "/" + name; !awaited(key) {
			tx.dropTyped(key)
		}
	}
}

// AsTyped returns the card for its asker: the words that it has yet to pick up are as the owner typed them.
// The result must not be stored, logged or shown to anyone else.
func (tx *Tx) AsTyped(c Card) Card {
	c.Mail = slices.Clone(c.Mail)
	if c.Answer != nil {
		c.Answer = new(*c.Answer)
		c.Answer.Text = tx.typed(dialogAnswerKey(c.ID), c.Answer.Text)
	}
	for i, m := range c.Mail {
		c.Mail[i].Text = tx.typed(mailKey(m.ID), m.Text)
		if m.Kind == MailAnswer && c.Answer != nil {
			c.Answer.Text = c.Mail[i].Text
		}
	}
	return c
}
