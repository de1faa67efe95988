package bridge

import (
	"slices"
	"time"

	"beckon/cards"
)

// secondChance is how long a card stays open once it is offered again.
const secondChance = 5 * time.Minute

// mayHaveLostTap is for a chat that has been out of reach from link.Heard until now.
// It reports whether the card's deadline passed in that gap, and a tap before it would be gone.
func (cr *chatRunner) mayHaveLostTap(card cards.Card, link Link, now time.Time) bool {
	sent := slices.IndexFunc(card.Sent, func(d cards.Delivery) bool { return d.Via == cr.info.Name })
	if sent < 0 || len(card.Options) == 0 || !card.IsDue(now) {
		return false
	}
	from := latest(link.Heard, card.Sent[sent].At)
	return from.Before(card.Deadline) && now.Sub(from) > cr.info.TapLife
}

// recordLostTaps is called at the end of a gap.
func (cr *chatRunner) recordLostTaps(tx Tx, link Link, now time.Time) {
	for _, card := range tx.OwnOpenCards() {
		if cr.mayHaveLostTap(card, link, now) {
			post := tx.Post(cr.info.Address, card.ID)
			post.TapInDoubt = true
			tx.SavePost(cr.info.Address, card.ID, post)
		}
	}
}

// offerAgain postpones a card that is due, once, if the owner may have tapped it in time.
func (r *Router) offerAgain(tx Tx, working []*chatRunner, card cards.Card) {
	now := r.wallClock()
	var doubtful []*chatRunner
	for _, cr := range working {
		post, link := tx.Post(cr.info.Address, card.ID), tx.Link(cr.info.Address)
		if post.OfferedAgain {
			return
		}
		if post.TapInDoubt || !link.Receiving && cr.mayHaveLostTap(card, link, now) {
			doubtful = append(doubtful, cr)
		}
	}
	if len(doubtful) == 0 {
		return
	}
	tx.Postpone(card, now.Add(secondChance))
	quiet := NewQuiet(r.Store, tx.Tx, r.Notify)
	mayPush := quiet.Hold(card).Why == ""
	why := "beckon was out of reach when the deadline of “" + shortTitle(card) + "” passed, " +
		"so a tap may have been lost. The card is offered again until " +
		clock(now.Add(secondChance), quiet.now) + ". #" + card.ID
	for _, cr := range doubtful {
		post := tx.Post(cr.info.Address, card.ID)
		post.OfferedAgain, post.WantsCopy = true, mayPush
		tx.SavePost(cr.info.Address, card.ID, post)
		tx.AddNote(cr.info.Address, Note{Text: why, Card: card.ID, Silent: true, Prompted: mayPush})
	}
}
