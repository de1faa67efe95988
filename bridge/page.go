package bridge

import (
	"slices"
	"time"

	"beckon/cards"
)

// StateOf returns the lines that end a card's message in a DM, worded for a surface that
// answers no dialog. The surface is named as in [cards.Answer.Via], and now is in the owner's zone.
func StateOf(base *cards.Tx, card cards.Card, surface string, now time.Time) []string {
	tx := Extend(base)
	session, _ := tx.Session(card.Origin.Session)
	v := view{card: card, session: session, info: Info{Name: surface}, now: now, room: 1 << 10}
	if card.Remote != nil {
		v.machine, _ = tx.Machine(card.Remote.Machine)
	}
	invites := func(line string) bool { return card.Kind == cards.Dialog && line == v.invitation() }
	return slices.DeleteFunc(v.state(), invites)
}
