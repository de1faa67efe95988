package bridge

import (
	"context"
	"slices"
	"time"

	"beckon/cards"
)

// A job is one message to send or edit.
type job struct {
	id   string
	rank int
	run  func(context.Context) error
}

// Replies to the owner come before new cards, which are ranked by urgency.
const (
	editRank  = 10
	retryRank = -1
)

// plan returns the jobs that are due, most pressing first, and when the next one will be.
func (s *sender) plan(now time.Time) (jobs []job, next time.Time, err error) {
	add := func(j job, due time.Time) {
		if until, failed := s.setAside[j.id]; failed {
			j.rank, due = retryRank, until
		}
		if due.After(now) {
			next = earliest(next, due)
		} else {
			jobs = append(jobs, j)
		}
	}
	err = s.router.Store.Update(func(tx *cards.Tx) error {
		for _, note := range tx.Notes(s.info.Address) {
			add(job{note.ID, editRank, func(ctx context.Context) error { return s.say(ctx, note) }}, now)
		}
		for _, card := range tx.Outbox() {
			show := func(ctx context.Context) error { return s.show(ctx, card.ID) }
			session, _ := tx.Session(card.Origin.Session)
			switch post := tx.Post(s.info.Address, card.ID); {
			case upToDate(card, session, post):
				s.dequeueIfDone(tx, card, session)
			case len(post.Messages) > 0:
				add(job{card.ID, editRank, show}, now)
			default:
				add(job{card.ID, card.Urgency.Rank(), show}, s.pushTime(card, session, tx.LastTyping()))
			}
		}
		return nil
	})
	slices.SortStableFunc(jobs, func(a, b job) int { return b.rank - a.rank })
	return jobs, next, err
}

func (s *sender) dequeueIfDone(tx *cards.Tx, card cards.Card, session cards.Session) {
	delete(s.setAside, card.ID)
	behind := func(chat Chat) bool { return !upToDate(card, session, tx.Post(chat.Info().Address, card.ID)) }
	tx.SetQueued(card.ID, slices.ContainsFunc(s.router.Chats, behind))
}

func upToDate(card cards.Card, session cards.Session, post cards.Post) bool {
	return post.Shown == card.Revision || len(post.Messages) == 0 && !worthSending(card, session)
}

// worthSending reports whether a card that the chat has not seen deserves a
// message. A closed one does only if it was settled behind the owner's back, and lately.
func worthSending(card cards.Card, session cards.Session) bool {
	const news = 24 * time.Hour
	switch {
	case card.Status == cards.StatusOpen || card.Kind == cards.Notice:
		return true
	case time.Since(card.Closed) > news:
		return false
	case card.Status == cards.StatusExpired:
		return true
	default: // A run that nobody watched ended while it was stuck.
		return card.Kind == cards.Alert && session.Unattended && card.Closed.Equal(session.Ended)
	}
}

// pushTime holds a card back while the owner is at the desk, where they may settle it first.
func (s *sender) pushTime(card cards.Card, session cards.Session, lastTyping time.Time) time.Time {
	if session.Unattended || card.Urgency == cards.Critical || card.Kind == cards.Notice {
		return time.Time{}
	}
	if lastTyping.After(card.Created) {
		lastTyping = card.Created
	}
	return lastTyping.Add(s.router.Grace)
}
