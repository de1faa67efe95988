package agent

import (
	"beckon/cards"
	"beckon/detect/prose"
)

// denyIfWithdrawn is for an Allow that arrives together with a later stop, or a later no on its card,
// as after an outage of the relay. It returns the card as it then stands.
func denyIfWithdrawn(tx *cards.Tx, card cards.Card) cards.Card {
	if !card.Answer.Allows() {
		return card
	}
	for _, l := range tx.Mailbox(card.Origin.Session) {
		switch option, _ := l.Card.Option(l.Option); {
		case !l.At.After(card.Answer.At):
		case option.Halts:
			return tx.WithdrawAllow(card, option.Label, l.Via)
		case l.Card.ID == card.ID && l.Kind == cards.MailSteer && prose.RefusesCommand(l.Typed, card.Prompt.Detail):
			return tx.WithdrawAllow(card, l.Text, l.Via)
		}
	}
	return card
}
