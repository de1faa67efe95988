package web

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"

	"beckon/bridge"
	"beckon/cards"
)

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
		shown = show(tx, s.now(r), card)[0]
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
	// Earlier counts the last day's others.
	Earlier int `json:"earlier,omitempty"`
	// Also has those that the request named, and that are in neither list.
	Also []shownCard `json:"also,omitempty"`
	// Missing says which other machines' cards may not be here.
	Missing string `json:"missing,omitempty"`
}

func (s *server) inbox(r *http.Request) (in inbox, err error) {
	const mostOpen = 100
	named, now := first(strings.Split(r.URL.Query().Get("also"), ","), mostOpen), s.now(r)
	err = s.store.View(func(tx *cards.Tx) error {
		open := tx.OpenCards()
		day := s.shelf.closedSince(tx, now.Add(-24*time.Hour))
		recent := tx.Cards(worthListing(day))
		in.Earlier = len(day) - len(recent)
		slices.SortStableFunc(open, func(a, b cards.Card) int {
			return cmp.Compare(b.Urgency.Rank(), a.Urgency.Rank())
		})
		slices.SortStableFunc(recent, func(a, b cards.Card) int { return b.Closed.Compare(a.Closed) })
		in.Waiting, open = len(open), first(open, mostOpen)
		listed := slices.Concat(open, recent)
		others := slices.DeleteFunc(named, func(id string) bool {
			return id == "" || slices.ContainsFunc(listed, func(c cards.Card) bool { return c.ID == id })
		})
		shown := show(tx, now, slices.Concat(listed, tx.Cards(others))...)
		in.Open, in.Recent, in.Also = shown[:len(open)], shown[len(open):len(listed)], shown[len(listed):]
		if s.cfg.Relay.On() {
			in.Missing = bridge.OutOfReach(tx)
		}
		return nil
	})
	return in, err
}

// worthListing picks from closed cards, which come the latest first. Each session's last failure outlasts the
// routine ones, or a busy morning would hide what the night's run left.
func worthListing(closed []*cards.Card) (ids []string) {
	const mostRoutine, most = 20, 40
	hasFailed := map[string]bool{}
	for i, c := range closed {
		isLastFailure := (c.Failed || hasFailure(c.Report)) && !hasFailed[c.Origin.Session]
		if isLastFailure {
			hasFailed[c.Origin.Session] = true
		}
		if i < mostRoutine || isLastFailure {
			ids = append(ids, c.ID)
		}
	}
	return first(ids, most)
}

// mostClosed bounds the closed cards that are looked at, since hooks wait while they are read.
const mostClosed = 1000

// latestCards returns the open cards and the last closed ones, oldest first.
func latestCards(tx *cards.Tx) []cards.Card {
	latest := append(tx.LatestClosed(mostClosed), tx.OpenCards()...)
	slices.SortFunc(latest, func(a, b cards.Card) int { return a.Created.Compare(b.Created) })
	return latest
}

func first[T any](list []T, most int) []T { return list[:min(len(list), most)] }
