package web

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"beckon/bridge"
	"beckon/cards"
)

// shownCard is a card with the lines that the DM ends it with.
type shownCard struct {
	cards.Card
	State []string `json:"state"`
	// Undecided means that it still takes an answer.
	Undecided bool `json:"undecided"`
}

func (s *server) show(tx *cards.Tx, list ...cards.Card) []shownCard {
	now, shown := time.Now().In(s.cfg.Notify.Zone), make([]shownCard, len(list))
	for i, card := range list {
		undecided := card.Status == cards.StatusOpen && card.Decided().IsZero()
		shown[i] = shownCard{card, append([]string{}, bridge.StateOf(tx, card, surface, now)...), undecided}
	}
	return shown
}

// openCards is `beckon list --json`.
func (s *server) openCards(*http.Request) (open []cards.Card, err error) {
	err = s.store.Update(func(tx *cards.Tx) error {
		tx.Settle()
		open = tx.OpenCards()
		return nil
	})
	return open, err
}

func (s *server) card(r *http.Request) (shown shownCard, err error) {
	err = s.store.View(func(tx *cards.Tx) error {
		card, err := tx.Card(r.PathValue("id"))
		shown = s.show(tx, card)[0]
		return refused(err)
	})
	return shown, err
}

type inbox struct {
	// Waiting counts the open cards, of which Open has the most urgent, and among equals the oldest.
	Waiting int         `json:"waiting"`
	Open    []shownCard `json:"open"`
	// Recent has notices and closed cards, the latest first.
	Recent []shownCard `json:"recent"`
	// Missing says which other machines' cards may not be here.
	Missing string `json:"missing,omitempty"`
}

func (s *server) inbox(*http.Request) (in inbox, err error) {
	const mostOpen, mostRecent = 100, 20
	err = s.store.View(func(tx *cards.Tx) error {
		open := tx.OpenCards()
		recent := slices.DeleteFunc(tx.LatestClosed(mostRecent), func(c cards.Card) bool {
			return time.Since(c.Closed) > 24*time.Hour
		})
		slices.SortStableFunc(open, func(a, b cards.Card) int {
			return cmp.Compare(b.Urgency.Rank(), a.Urgency.Rank())
		})
		slices.SortStableFunc(recent, func(a, b cards.Card) int { return b.Closed.Compare(a.Closed) })
		in = inbox{Waiting: len(open), Open: s.show(tx, first(open, mostOpen)...), Recent: s.show(tx, recent...)}
		if s.cfg.Relay.On() {
			in.Missing = bridge.OutOfReach(tx)
		}
		return nil
	})
	return in, err
}

// latestCards returns the open cards and the last closed ones, oldest first.
// Hooks wait while they are read, hence the bound.
func latestCards(tx *cards.Tx) []cards.Card {
	const mostClosed = 1000
	latest := append(tx.LatestClosed(mostClosed), tx.OpenCards()...)
	slices.SortFunc(latest, func(a, b cards.Card) int { return a.Created.Compare(b.Created) })
	return latest
}

func first[T any](list []T, most int) []T { return list[:min(len(list), most)] }

// A word is what the owner says on a card.
type word struct {
	Option string `json:"option"`
	Text   string `json:"text"`
}

type action func(tx *cards.Tx, id string, w word) (cards.Card, error)

func answer(tx *cards.Tx, id string, w word) (cards.Card, error) {
	return tx.Choose(id, w.Option, surface)
}

func steer(tx *cards.Tx, id string, w word) (cards.Card, error) { return tx.Write(id, w.Text, surface) }

func cancel(tx *cards.Tx, id string, _ word) (cards.Card, error) { return tx.Cancel(id, "", surface) }

// act is the only way in which the page changes a card.
func (s *server) act(do action) func(*http.Request) (shownCard, error) {
	return func(r *http.Request) (shown shownCard, err error) {
		said, err := decode[word](r)
		if err != nil {
			return shown, err
		}
		err = s.store.Update(func(tx *cards.Tx) error {
			card, err := tx.Card(r.PathValue("id"))
			if err != nil {
				return refused(err)
			}
			// An agent that can drive a browser must never be able to grant its own permissions.
			if card.Kind == cards.Dialog {
				return refusal{http.StatusForbidden, "a dialog is answered only in the agent's own prompt or in the DM"}
			}
			if card, err = do(tx, card.ID, said); err != nil {
				return refused(err)
			}
			shown = s.show(tx, card)[0]
			return nil
		})
		return shown, err
	}
}
