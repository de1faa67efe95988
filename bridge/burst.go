package bridge

import (
	"context"
	"fmt"
	"slices"
	"time"

	"beckon/cards"
)

// Cards from many machines do not fall due at once, but arrive one by one. So once they
// come thick, they are gathered for a moment, and one push tells of them all.
const (
	gatherFor = time.Second
	// thickWithin is the span in which maxPushes pushes count as a burst.
	thickWithin = 10 * time.Second
)

const burstJob = "a list of cards"

type burst struct {
	// pushes has the times of the latest maxPushes.
	pushes []time.Time
	// gatherUntil is set from the start of a burst until it is told of.
	gatherUntil time.Time
}

func (b *burst) recordPush(at time.Time) {
	b.pushes = append(b.pushes[max(0, len(b.pushes)+1-maxPushes):], at)
	b.gatherUntil = time.Time{}
}

// judge says what to do with the cards that would each make a sound: wait until a moment, merge them, or neither.
func (b *burst) judge(loud []cards.Card, now time.Time) (until time.Time, merge bool) {
	many := len(loud) > maxPushes
	thick := many || len(b.pushes) == maxPushes && now.Sub(b.pushes[0]) < thickWithin
	if !thick || !slices.ContainsFunc(loud, mayGather) || slices.ContainsFunc(loud, isCritical) {
		return time.Time{}, many || thick && len(loud) > 1 && slices.ContainsFunc(loud, isMirror)
	}
	if b.gatherUntil.IsZero() || now.Sub(b.gatherUntil) > thickWithin {
		b.gatherUntil = now.Add(gatherFor)
	}
	if b.gatherUntil.After(now) {
		return b.gatherUntil, false
	}
	return time.Time{}, len(loud) > 1
}

func isMirror(c cards.Card) bool   { return c.Remote != nil }
func isCritical(c cards.Card) bool { return c.Urgency == cards.Critical }
func mayGather(c cards.Card) bool  { return isMirror(c) && !isCritical(c) }

// withoutGathered also leaves out what is less urgent than they are, which would go first.
func withoutGathered(jobs []job, loud []cards.Card) []job {
	gathered := map[string]bool{}
	for _, card := range loud {
		gathered[nameOfCard(card)] = mayGather(card)
	}
	return slices.DeleteFunc(jobs, func(j job) bool { return gathered[j.id] || j.rank < cards.Normal.Rank() })
}

// announce makes one push for many cards, which then follow in silence. It lists the most urgent that fit.
func (s *sender) announce(ctx context.Context, many []cards.Card) error {
	slices.SortStableFunc(many, func(a, b cards.Card) int { return b.Urgency.Rank() - a.Urgency.Rank() })
	heading := fmt.Sprintf("%d cards are waiting for you. They follow below.", len(many))
	posted, err := s.sendFirst(ctx, burstJob, envelope{},
		func() Message { return Message{Text: s.info.head(heading + "\n" + listCards(many))} },
		func() Message { return Message{Text: heading} })
	if err != nil {
		return err
	}
	s.burst.recordPush(s.router.now())
	return updateStore(s.store, func(tx Tx) error {
		tx.recordMessage(s.info.Address, chatEntry{Order: posted.Order})
		for _, card := range many {
			post := tx.Post(s.info.Address, card.ID)
			post.Announced = true
			tx.SavePost(s.info.Address, card.ID, post)
		}
		return nil
	})
}
