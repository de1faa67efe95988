package agent

import (
	"fmt"

	"beckon/cards"
)

// What a command may do to a card depends on whose shell it runs in.

// Show returns a card. If no hook will bring its mail, this is how the asker gets it, so unread words are as typed.
func (s Shell) Show(tx *cards.Tx, id string) (cards.Card, error) {
	card, err := tx.Card(id)
	if err != nil || tx.Hooked(card) {
		return card, err
	}
	card = tx.AsTyped(card)
	if s.Agent != "" && s.Agent == card.Origin.Agent { // Anyone else may be the owner, only looking.
		tx.PickUpAll(card)
	}
	return card, nil
}

// Answer closes a card with the option that words name, or with the words themselves if it has no options.
func (s Shell) Answer(tx *cards.Tx, card cards.Card, words string) (cards.Card, error) {
	if err := s.OwnerOnly("answering a card"); err != nil {
		return card, err
	}
	if err := card.CheckOpen(); err != nil {
		return card, fmt.Errorf("%w; to change course, use `beckon steer %s TEXT`", err, card.ID)
	}
	if len(card.Options) == 0 {
		return tx.Write(card.ID, words, cards.ViaTerminal)
	}
	_, isKey := card.Option(words)
	if matches := card.Match(words); !isKey && len(matches) == 1 {
		words = matches[0].Key
	}
	return tx.Choose(card.ID, words, cards.ViaTerminal)
}

// Steer sends the owner's words to a card's session.
func (s Shell) Steer(tx *cards.Tx, card cards.Card, words string) (cards.Card, error) {
	if err := s.OwnerOnly("steering"); err != nil {
		return card, err
	}
	return tx.Write(card.ID, words, cards.ViaTerminal)
}

// Cancel closes a card with no answer. An agent may cancel only a question that it asked.
func (s Shell) Cancel(tx *cards.Tx, card cards.Card) (cards.Card, error) {
	if s.Session != "" && s.Session == card.Origin.Session && card.Kind == cards.Decision {
		return Withdraw(tx, card)
	}
	if err := s.OwnerOnly("cancelling a card that this agent did not ask"); err != nil {
		return card, err
	}
	return tx.Cancel(card.ID, "", cards.ViaTerminal)
}
