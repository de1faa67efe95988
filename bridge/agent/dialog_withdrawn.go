package agent

import (
	"slices"

	"beckon/cards"
	"beckon/detect/prose"
)

// This file is for an Allow that arrives together with the owner's second thoughts, as after an outage of the relay.

// denyIfWithdrawn returns an answered card as it now stands.
func denyIfWithdrawn(tx *cards.Tx, card cards.Card) cards.Card {
	if !card.Answer.Allows() || !isWithdrawn(tx, card) {
		return card
	}
	tx.EndDialog(card.ID, "You took that back before the agent had it, so it was denied.")
	card.Answer = &cards.Answer{Option: cards.Deny, Via: card.Answer.Via}
	return card
}

// isWithdrawn looks for a later stop of the session, or a later no on the card.
func isWithdrawn(tx *cards.Tx, card cards.Card) bool {
	return slices.ContainsFunc(tx.Mailbox(card.Origin.Session), func(l cards.Letter) bool {
		option, _ := l.Card.Option(l.Option)
		isNo := l.Card.ID == card.ID && l.Kind == cards.MailSteer && prose.Refuses(l.Typed)
		return (option.Halts || isNo) && !l.At.Before(card.Answer.At)
	})
}
