package web

import (
	"slices"
	"sync"
	"time"

	"beckon/cards"
	"beckon/internal/history"
)

// A shelf keeps the closed cards that have been read. An open page asks every few seconds, and hooks wait while cards
// are read, so it must not read a thousand of them each time.
type shelf struct {
	mu    sync.Mutex
	kept  map[string]*cards.Card
	since time.Time
}

// read is latestCards by session. It reads afresh only those that are open or new, those that needOf depends on,
// and all of the session that is followed, if any. The others may be a minute old.
// The cards are shared, and must not be changed.
func (sh *shelf) read(tx *cards.Tx, followed string) map[string][]*cards.Card {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	sh.dropIfOld()
	closed := tx.LatestClosedIDs(mostClosed)
	sh.load(tx, sh.due(tx, closed, followed))
	raised := map[string][]*cards.Card{}
	for _, id := range closed {
		if c := sh.kept[id]; c != nil {
			raised[c.Origin.Session] = append(raised[c.Origin.Session], c)
		}
	}
	for _, c := range tx.OpenCards() {
		raised[c.Origin.Session] = append(raised[c.Origin.Session], &c)
	}
	for _, own := range raised {
		slices.SortFunc(own, func(a, b *cards.Card) int { return a.Created.Compare(b.Created) })
	}
	return raised
}

// closedSince returns the cards that closed after a moment, the latest first. It reads afresh only those that are new.
func (sh *shelf) closedSince(tx *cards.Tx, moment time.Time) (closed []*cards.Card) {
	sh.mu.Lock()
	defer sh.mu.Unlock()
	sh.dropIfOld()
	ids := tx.LatestClosedIDs(mostClosed)
	sh.load(tx, slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return sh.kept[id] != nil }))
	for _, id := range ids {
		if c := sh.kept[id]; c != nil && c.Closed.After(moment) {
			closed = append(closed, c)
		}
	}
	slices.SortStableFunc(closed, func(a, b *cards.Card) int { return b.Closed.Compare(a.Closed) })
	return closed
}

func (sh *shelf) dropIfOld() {
	if time.Since(sh.since) > time.Minute {
		sh.kept, sh.since = map[string]*cards.Card{}, time.Now()
	}
}

func (sh *shelf) load(tx *cards.Tx, ids []string) {
	for _, c := range tx.Cards(ids) {
		c.Diff = "" // It can be large, and only the inbox shows it.
		sh.kept[c.ID] = &c
	}
}

// due returns those of the closed cards that must be read.
func (sh *shelf) due(tx *cards.Tx, closed []string, followed string) (ids []string) {
	bySession := map[string][]*cards.Card{}
	for _, id := range closed {
		if c := sh.kept[id]; c != nil {
			bySession[c.Origin.Session] = append(bySession[c.Origin.Session], c)
		} else {
			ids = append(ids, id)
		}
	}
	for session, own := range bySession {
		// A card moves to the session that continues its own.
		isFollowed := followed != "" && (session == followed || tx.Current(session) == followed)
		if !isFollowed {
			own = decisive(tx, session, own)
		}
		for _, c := range own {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

// decisive returns a live session's last alert, and the notice of its last turn.
func decisive(tx *cards.Tx, session string, own []*cards.Card) (last []*cards.Card) {
	if s, known := tx.Session(session); !known || !s.Ended.IsZero() {
		return nil
	}
	slices.SortFunc(own, func(a, b *cards.Card) int { return b.Created.Compare(a.Created) })
	for _, c := range own {
		isKindTaken := slices.ContainsFunc(last, func(later *cards.Card) bool { return later.Kind == c.Kind })
		if !isKindTaken && (c.Kind == cards.Alert || history.EndsTurn(*c)) {
			last = append(last, c)
		}
	}
	return last
}
