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
	replyRank = 10
	retryRank = -1
)

const (
	// maxPushes is how many cards may each make a sound at once.
	maxPushes = 5
	// newsFor is how long a card that nobody can answer is still worth sending.
	newsFor = 24 * time.Hour
)

// plan returns the jobs that are due, most pressing first, and when the next one will be.
func (s *sender) plan(now time.Time) (jobs []job, next time.Time, err error) {
	add := func(j job) bool {
		if until, failed := s.setAside[j.id]; failed {
			if j.rank = retryRank; until.After(now) {
				next = earliest(next, until)
				return false
			}
		}
		jobs = append(jobs, j)
		return true
	}
	var loud []cards.Card
	err = s.store.Update(func(tx *cards.Tx) error {
		quiet := NewQuiet(s.store, tx, s.notify)
		for _, note := range tx.Notes(s.info.Address) {
			// Where every message makes a sound, a note that should not has to wait as a card would.
			if !note.Silent || note.Prompted || s.info.Silence || quiet.Hold(cards.Card{Urgency: cards.Normal}).Why == "" {
				add(job{note.ID, replyRank, func(ctx context.Context) error { return s.say(ctx, note) }})
			}
		}
		for _, card := range tx.Outbox(s.info.Address) {
			show := func(ctx context.Context) error { return s.show(ctx, card.ID) }
			session, _ := tx.Session(card.Origin.Session)
			switch post := tx.Post(s.info.Address, card.ID); {
			case post.Shown == card.Revision || len(post.Messages) == 0 && !s.owes(card, session, post):
				delete(s.setAside, card.ID)
				tx.SetQueued(s.info.Address, card.ID, false)
			case len(post.Messages) > 0 && card.Remote != nil: // Many machines make many edits, which must not hold up what is urgent.
				add(job{card.ID, max(card.Urgency.Rank(), cards.Normal.Rank()), show})
			case len(post.Messages) > 0:
				add(job{card.ID, replyRank, show})
			default:
				if hold := s.hold(tx, quiet, card, session, post); hold.Why != "" {
					if next = earliest(next, hold.Until); !hold.Silent && !post.Waited {
						post.Waited = true
						tx.SavePost(s.info.Address, card.ID, post)
					}
				} else if add(job{card.ID, card.Urgency.Rank(), show}) && !hold.Silent && !hold.passes {
					loud = append(loud, card)
				}
			}
		}
		return nil
	})
	const burst = "burst"
	switch until, merge := s.burst.judge(loud, now); {
	case !until.IsZero():
		jobs, next = withoutGathered(jobs, loud), earliest(next, until)
	case merge && !s.setAside[burst].After(now):
		// Alone, because the cards must be planned anew once they need no sound.
		return []job{{burst, replyRank, func(ctx context.Context) error { return s.announce(ctx, loud) }}}, next, err
	}
	slices.SortStableFunc(jobs, func(a, b job) int { return b.rank - a.rank })
	return jobs, next, err
}

// hold is the quiet rules as they apply in this chat.
func (s *sender) hold(tx *cards.Tx, quiet Quiet, card cards.Card, session cards.Session, post cards.Post) Hold {
	const attention = 10 * time.Minute
	hold := quiet.hold(card, session, true)
	switch {
	case post.Wanted || !worthSending(card, session, post):
		return Hold{Silent: true}
	case hold.Why != "":
	case post.Announced:
		hold.Silent = true
	case hold.Silent && !s.info.Silence && time.Since(tx.Link(s.info.Address).Active) > attention:
		hold.Why = "it waits for a moment when the owner is looking anyway"
	}
	return hold
}

// owes adds to worthSending the case of a copy that may be in the chat, beyond reach, and looks open.
func (s *sender) owes(card cards.Card, session cards.Session, post cards.Post) bool {
	return worthSending(card, session, post) || post.Tries > 0 && !s.info.History && time.Since(card.Closed) <= newsFor
}

// worthSending reports whether a card that the chat has not seen deserves a
// message. A closed one does only if it is news to the owner.
func worthSending(card cards.Card, session cards.Session, post cards.Post) bool {
	switch {
	case card.Status == cards.StatusOpen:
		return true
	case time.Since(card.Closed) > newsFor && !post.Waited:
		return false
	case card.Kind == cards.Notice: // One that the owner has since seen at the desk is not.
		return card.Solicited || !session.Typed.After(card.Created)
	case card.Status == cards.StatusExpired, card.Outcome == cards.JobEnded:
		return true
	default: // A run that nobody watched ended while it was stuck.
		return card.Kind == cards.Alert && session.Unattended && card.Closed.Equal(session.Ended)
	}
}
