package cards

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"beckon/internal/text"
)

// ErrNotFound means that no card has the id.
var ErrNotFound = errors.New("no such card")

// Card returns the card with this id, written as ParseID reads it, or ErrNotFound.
func (tx *Tx) Card(id string) (Card, error) {
	id, _ = ParseID(id)
	c, found := get[Card](tx, cardsBucket, id)
	if !found {
		return c, fmt.Errorf("%w: %q; `beckon list` shows the open ones", ErrNotFound, text.Clip(id, 40))
	}
	return c, nil
}

// OpenCards returns the open cards, mirrors too, oldest first.
func (tx *Tx) OpenCards() []Card { return tx.load(tx.openIDs()) }

// OwnOpenCards returns the open cards that this machine decides, oldest first.
func (tx *Tx) OwnOpenCards() []Card { return tx.load(tx.keys(openBucket, "", "")) }

func (tx *Tx) openIDs() []string {
	ids := tx.keys(openBucket, "", "")
	for _, key := range tx.keys(metaBucket, openPrefix, "") {
		_, id, _ := strings.Cut(key, "/")
		ids = append(ids, id)
	}
	return ids
}

// OpenCardsOf returns one session's open cards, oldest first.
func (tx *Tx) OpenCardsOf(session string) []Card {
	others := func(c Card) bool { return c.Origin.Session != session }
	if machine := machineOf(session); machine != "" {
		return slices.DeleteFunc(tx.openMirrors(machine), others)
	}
	return slices.DeleteFunc(tx.OwnOpenCards(), others)
}

// OpenSince returns the cards that are open, or have closed or been noted since a past moment, oldest first.
func (tx *Tx) OpenSince(moment time.Time) []Card {
	ids := tx.openIDs()
	for _, key := range tx.keys(closedBucket, "", timeKey(moment)) {
		_, id, _ := strings.Cut(key, "/")
		ids = append(ids, id)
	}
	return tx.load(ids)
}

func (tx *Tx) load(ids []string) []Card {
	loaded := make([]Card, 0, len(ids))
	for _, id := range ids {
		if c, found := get[Card](tx, cardsBucket, id); found {
			loaded = append(loaded, c)
		}
	}
	slices.SortFunc(loaded, func(a, b Card) int { return a.Created.Compare(b.Created) })
	return loaded
}
