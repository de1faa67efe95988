package cards

import (
	"context"
	"time"
)

// Raise stores a card for `beckon serve` to send, and returns it with its id.
// A card with options needs a Default.
func (s *Store) Raise(draft Card) (Card, error) {
	var c Card
	err := s.Update(func(tx *Tx) (err error) {
		c, err = tx.Raise(draft)
		return err
	})
	return c, err
}

// Await returns the card once it is answered, expired or cancelled. It needs
// no other process: it applies the deadline itself if no server does.
func (s *Store) Await(ctx context.Context, id string) (Card, error) {
	return s.AwaitUntil(ctx, id, func(Card) bool { return false })
}

// AwaitUntil is Await, but also returns while the card is open if enough says
// so; for instance, once the owner has written on it.
func (s *Store) AwaitUntil(ctx context.Context, id string, enough func(Card) bool) (Card, error) {
	poll := time.NewTicker(100 * time.Millisecond)
	defer poll.Stop()
	for {
		c, err := s.settled(id)
		if err != nil {
			return c, err
		}
		if c.Status != StatusOpen || enough(c) {
			return s.collect(c)
		}
		select {
		case <-ctx.Done():
			return c, ctx.Err()
		case <-poll.C:
		}
	}
}

// settled returns the card, after applying its deadline if that has passed.
func (s *Store) settled(id string) (c Card, err error) {
	err = s.Update(func(tx *Tx) (err error) {
		c, err = tx.Card(id)
		if err == nil && c.Status == StatusOpen && c.IsDue(tx.db.Now) {
			tx.Settle()
			c, err = tx.Card(id)
		}
		return err
	})
	return c, err
}

// collect returns the card with the owner's words as they were typed. It marks the mail as picked up,
// unless a session's hooks will deliver it: only they can tell that the model has seen it.
func (s *Store) collect(c Card) (collected Card, err error) {
	err = s.Update(func(tx *Tx) error {
		collected = tx.AsTyped(c)
		if !tx.Hooked(c) {
			tx.PickUpAll(c)
		}
		return nil
	})
	return collected, err
}

// Hooked reports whether the card's mail is delivered by the hooks of a session.
func (tx *Tx) Hooked(c Card) bool {
	_, known := tx.Session(c.Origin.Session)
	return known
}

// PickUpAll records that the asker has all the mail that is on this copy of the card.
func (tx *Tx) PickUpAll(c Card) {
	for _, m := range c.Mail {
		tx.PickUp(m.ID)
	}
}
