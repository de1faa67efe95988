package bridge

import (
	"context"
	"slices"
	"time"

	"beckon/cards"
)

// A job is one message to send or edit.
type job struct {
	// id names the message in words.
	id   string
	rank int
	run  func(context.Context) error
	// revision is that of the card, if the message is one.
	revision int
}

func nameOfCard(card cards.Card) string { return "card " + card.ID }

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
	p := &planning{sender: s, now: now}
	err = updateStore(s.store, func(tx Tx) error {
		quiet := NewQuiet(s.store, tx.Tx, s.notify)
		for _, note := range tx.Notes(s.info.Address) {
			if note.isUpload() {
				s.runner.wakeUploader()
				continue
			}
			// Where every message makes a sound, a note that should not has to wait as a card would.
			wouldDisturb := note.Silent && !note.Prompted && !s.info.Silence
			if !wouldDisturb || quiet.Hold(cards.Card{Urgency: cards.Normal}).Why == "" {
				say := func(ctx context.Context) error { return s.say(ctx, note) }
				p.add(job{id: nameOfNote(note), rank: replyRank, run: say})
			}
		}
		for _, exact := range tx.Unmasked() {
			if exact.Via == s.info.Name {
				unmask := func(ctx context.Context) error { return s.unmask(ctx, exact) }
				p.add(job{id: nameOfUnmasked(exact), rank: replyRank, run: unmask})
			}
		}
		for _, card := range tx.Outbox(s.info.Address) {
			tx.Records().Contain("queue card "+card.ID+" for "+s.info.Name, func() { p.addCard(tx, quiet, card) })
		}
		return nil
	})
	if err != nil {
		return nil, time.Time{}, err
	}
	jobs, next = p.jobs, p.next
	switch until, merge := s.burst.judge(p.loud, now); {
	case !until.IsZero():
		jobs, next = withoutGathered(jobs, p.loud), earliest(next, until)
	case merge && !s.setAside[burstJob].After(now) && !s.shelved[burstJob].until.After(now):
		// Alone, because the cards must be planned anew once they need no sound.
		announce := func(ctx context.Context) error { return s.announce(ctx, p.loud) }
		return []job{{id: burstJob, rank: replyRank, run: announce}}, next, nil
	case !merge:
		s.unshelve(burstJob)
	}
	for _, id := range p.moot {
		s.unshelve(id)
	}
	return byRank(jobs), next, nil
}

func byRank(jobs []job) []job {
	slices.SortStableFunc(jobs, func(a, b job) int { return b.rank - a.rank })
	return jobs
}

// A planning is a plan in the making.
type planning struct {
	*sender
	now, next time.Time
	jobs      []job
	// loud has the cards that would each make a sound, and moot the jobs that are no longer needed.
	loud []cards.Card
	moot []string
}

// add reports whether the job is due.
func (p *planning) add(j job) bool {
	until, failed := p.setAside[j.id]
	if shelf, shelved := p.shelved[j.id]; shelved && shelf.revision == j.revision {
		until, failed = shelf.until, true
	}
	if until.After(p.now) {
		p.next = earliest(p.next, until)
		return false
	}
	if failed {
		j.rank = retryRank
	}
	p.jobs = append(p.jobs, j)
	return true
}

func (p *planning) addCard(tx Tx, quiet Quiet, card cards.Card) {
	add := func(rank int) bool {
		show := func(ctx context.Context) error { return p.show(ctx, card.ID) }
		return p.add(job{id: nameOfCard(card), rank: rank, run: show, revision: card.Revision})
	}
	session, _ := tx.Session(card.Origin.Session)
	post := tx.Post(p.info.Address, card.ID)
	isOwed := p.owes(card, session, post) && !p.isForAnother(tx, card)
	switch {
	case post.Shown == card.Revision || len(post.Messages) == 0 && !isOwed:
		delete(p.setAside, nameOfCard(card))
		p.moot = append(p.moot, nameOfCard(card))
		tx.SetQueued(p.info.Address, card.ID, false)
	case len(post.Messages) > 0 && card.Remote != nil:
		// Many machines make many edits, which must not hold up what is urgent.
		add(max(card.Urgency.Rank(), cards.Normal.Rank()))
	case len(post.Messages) > 0:
		add(replyRank)
	default:
		hold := p.hold(tx, quiet, card, session, post)
		if hold.Why == "" {
			if add(card.Urgency.Rank()) && !hold.Silent && !hold.passes {
				p.loud = append(p.loud, card)
			}
			return
		}
		p.next = earliest(p.next, hold.Until)
		if !hold.Silent && !post.Waited {
			post.Waited = true
			tx.SavePost(p.info.Address, card.ID, post)
		}
	}
}

// isForAnother reports whether the card answers what the owner asked for in another of these chats.
func (s *sender) isForAnother(tx Tx, card cards.Card) bool {
	isAsked := func(link Link) bool { return link.Name == card.For }
	return card.For != "" && card.For != s.info.Name && slices.ContainsFunc(tx.Links(), isAsked)
}

// hold is the quiet rules as they apply in this chat.
func (s *sender) hold(tx Tx, quiet Quiet, card cards.Card, session cards.Session, post Post) Hold {
	const attention = 10 * time.Minute
	hold := quiet.hold(card, session, true)
	switch {
	case post.Wanted || !worthSending(card, session, post, quiet.now):
		return Hold{Silent: true}
	case hold.Why != "", card.Errand != "":
	case post.Announced:
		hold.Silent = true
	case hold.Silent && !s.info.Silence && quiet.now.Sub(tx.Link(s.info.Address).Active) > attention:
		hold.Why = "it waits for a moment when the owner is looking anyway"
	}
	return hold
}

// owes adds to worthSending the case of a copy that may be in the chat, beyond reach, and looks open.
func (s *sender) owes(card cards.Card, session cards.Session, post Post) bool {
	now := s.router.now()
	mayHaveCopy := post.Tries > 0 && !s.info.History
	isHalfSent := post.Parts > 0 && post.Shown == 0
	return worthSending(card, session, post, now) || isHalfSent || mayHaveCopy && now.Sub(card.Closed) <= newsFor
}

// worthSending reports whether a card that the chat has not seen deserves a
// message. A closed one does only if it is news to the owner.
func worthSending(card cards.Card, session cards.Session, post Post, now time.Time) bool {
	switch {
	case card.Status == cards.StatusOpen:
		return true
	case now.Sub(card.Closed) > newsFor && !post.Waited:
		return false
	case card.Kind == cards.Notice: // One that the owner has since seen at the desk is not.
		return card.Solicited || card.File != nil || !session.Typed.After(card.Created)
	case card.Status == cards.StatusExpired, card.Outcome == cards.JobEnded:
		return true
	default: // A run that nobody watched ended while it was stuck.
		return card.Kind == cards.Alert && session.Unattended && card.Closed.Equal(session.Ended)
	}
}
