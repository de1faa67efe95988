package cards

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"beckon/internal/records"
	"beckon/internal/sys/text"
)

// ErrNotFound means that no card has the id.
var ErrNotFound = errors.New("no such card")

// Card returns the card with this id, written as ParseID reads it, or ErrNotFound.
func (tx *Tx) Card(id string) (Card, error) {
	id, _ = ParseID(id)
	c, found := records.Get[Card](tx.db, records.Cards, id)
	if !found {
		return c, fmt.Errorf("%w: %q; `beckon list` shows the open ones", ErrNotFound, text.Clip(id, 40))
	}
	return c, nil
}

// openCard is Card, but returns ErrClosed with one that is not open.
func (tx *Tx) openCard(id string) (Card, error) {
	c, err := tx.Card(id)
	if err != nil {
		return c, err
	}
	return c, c.CheckOpen()
}

// OpenCards returns the open cards, mirrors too, oldest first.
func (tx *Tx) OpenCards() []Card { return tx.Cards(tx.openIDs()) }

// OwnOpenCards returns the open cards that this machine decides, oldest first.
func (tx *Tx) OwnOpenCards() []Card { return tx.Cards(tx.db.Keys(records.Open, "", "")) }

func (tx *Tx) openIDs() []string {
	ids := tx.db.Keys(records.Open, "", "")
	for _, key := range tx.db.Keys(records.Meta, openPrefix, "") {
		_, id, _ := strings.Cut(key, "/")
		ids = append(ids, id)
	}
	return ids
}

// OpenCardsOf returns one session's open cards, oldest first.
func (tx *Tx) OpenCardsOf(session string) []Card {
	others := func(c Card) bool { return c.Origin.Session != session }
	if machine := machineOf(session); machine != "" {
		return slices.DeleteFunc(tx.Mirrors().OpenOn(machine), others)
	}
	return slices.DeleteFunc(tx.OwnOpenCards(), others)
}

// OpenSince returns the cards that are open, or have closed or been noted since a past moment, oldest first.
func (tx *Tx) OpenSince(moment time.Time) []Card {
	ids := tx.openIDs()
	for _, key := range tx.db.Keys(records.Closed, "", records.TimeKey(moment)) {
		_, id, _ := strings.Cut(key, "/")
		ids = append(ids, id)
	}
	return tx.Cards(ids)
}

// LatestClosed returns at most so many of the cards that closed or were noted last, oldest first.
// Unlike [Tx.OpenSince], it holds the store no longer after a busy day than after a quiet one.
func (tx *Tx) LatestClosed(most int) []Card { return tx.Cards(tx.LatestClosedIDs(most)) }

// LatestClosedIDs is LatestClosed for a caller that reads them a few at a time.
func (tx *Tx) LatestClosedIDs(most int) (ids []string) {
	for _, key := range tx.db.LastKeys(records.Closed, most) {
		_, id, _ := strings.Cut(key, "/")
		ids = append(ids, id)
	}
	return ids
}

// Cards returns those with these ids that are still kept, oldest first.
func (tx *Tx) Cards(ids []string) []Card {
	loaded := make([]Card, 0, len(ids))
	for _, id := range ids {
		if c, found := records.Get[Card](tx.db, records.Cards, id); found {
			loaded = append(loaded, c)
		}
	}
	slices.SortFunc(loaded, func(a, b Card) int { return a.Created.Compare(b.Created) })
	return loaded
}
