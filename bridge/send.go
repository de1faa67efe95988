package bridge

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/contain"
)

// sender brings one chat up to date with its outbox. Each chat has its own, so
// that one platform's trouble delays no other.
type sender struct {
	router *Router
	store  *cards.Store
	notify config.Notify
	log    *slog.Logger
	chat   Chat
	info   Info
	host   string

	// After a failure of the chat as a whole, nothing is sent until pausedUntil.
	pausedUntil time.Time
	pauses      *backoff.ExponentialBackOff
	// A job that failed is passed over for a while, so that it cannot hold up the rest.
	setAside map[string]time.Time
	// shelved has the jobs that failed in every form, and faulted the tasks whose faults this sender has recorded.
	shelved map[string]shelving
	faulted map[string]bool
	problem string
	burst   burst
	// noTopicsUntil is when to ask again whether the bot has topics.
	noTopicsUntil time.Time
}

func newSender(cr *chatRunner) *sender {
	r := cr.router
	return &sender{
		router: r, store: r.Store, notify: r.Notify, log: r.Log, chat: cr.chat, info: cr.info, host: r.Machine,
		pauses: Backoff(), setAside: map[string]time.Time{}, shelved: map[string]shelving{}, faulted: map[string]bool{},
	}
}

func (s *sender) drain(ctx context.Context) (time.Time, error) {
	// Planning again lets an urgent card pass a backlog. A plan reads all of the backlog, so it gets only a share
	// of the time.
	const jobsPerPlan, workPerPlanning = 10, 10
	if s.pausedUntil.After(s.router.now()) {
		return s.pausedUntil, nil
	}
	for {
		began := s.router.now()
		jobs, next, err := s.plan(began)
		if err != nil || len(jobs) == 0 {
			return next, err
		}
		stale := s.router.now().Add(min(workPerPlanning*s.router.now().Sub(began), time.Second))
		for i, j := range jobs {
			if i >= jobsPerPlan && s.router.now().After(stale) {
				break
			}
			err := contain.Run(func() error { return j.run(ctx) })
			if isHopeless(err) {
				s.shelve(j, err)
				continue
			}
			if err != nil {
				s.recordProblem(err.Error())
				return s.failed(j.id, err), err
			}
			delete(s.setAside, j.id)
			s.unshelve(j.id)
			s.pauses.Reset()
			s.recordProblem("")
		}
	}
}

// failed notes a failure and returns when to go on.
func (s *sender) failed(id string, err error) time.Time {
	now := s.router.now()
	var limit *RateLimitError
	switch {
	case errors.As(err, &limit):
		s.pausedUntil = now.Add(limit.RetryAfter)
	default:
		s.pausedUntil = now.Add(s.pauses.NextBackOff())
		s.setAside[id] = s.pausedUntil
	}
	return s.pausedUntil
}

func (s *sender) recordProblem(problem string) {
	if problem == s.problem {
		return
	}
	err := updateStore(s.store, func(tx Tx) error {
		tx.EditLink(s.info.Address, func(link *Link) { link.SendProblem = problem })
		return nil
	})
	if err == nil { // Else the next job tries again. A fault in the store is logged by the plan.
		s.problem = problem
	}
}

// show sends a card, or edits every copy of it. It is marked as shown only once the platform has agreed.
func (s *sender) show(ctx context.Context, id string) error {
	v := view{info: s.info, host: s.host}
	due, isNew := false, false
	err := updateStore(s.store, func(tx Tx) (err error) {
		v.card, err = tx.Card(id)
		if err != nil {
			return err
		}
		dropUndecided(tx, s.info.Address, v.card)
		quiet := NewQuiet(s.store, tx.Tx, s.notify)
		v.session, _ = tx.Session(v.card.Origin.Session)
		if v.card.Remote != nil {
			v.machine, _ = tx.Machine(v.card.Remote.Machine)
		}
		v.post, v.now = tx.Post(s.info.Address, id), quiet.now
		isNew = len(v.post.Messages) == 0
		if v.post.WantsCopy && v.takesAnswer() {
			due, isNew = true, true
			s.beginSend(tx, &v, Hold{Silent: v.post.Silent})
			return nil
		}
		if !isNew {
			due = true
			s.mintTokens(tx, &v)
			return nil
		}
		// Things may have changed since the plan was made.
		hold := s.hold(tx, quiet, v.card, v.session, v.post)
		due = hold.Why == "" && s.owes(v.card, v.session, v.post)
		if due {
			s.beginSend(tx, &v, hold)
		}
		return nil
	})
	switch {
	case err != nil || !due:
		return err
	case isNew:
		return s.send(ctx, v)
	default:
		return s.edit(ctx, v)
	}
}

// beginSend stores the buttons' tokens first, so that they work even if we never learn that the send succeeded.
func (s *sender) beginSend(tx Tx, v *view, hold Hold) {
	v.post.Tries++
	s.mintTokens(tx, v)
	v.post.Silent = hold.Silent
	if hold.passes {
		tx.UsePass(v.card)
	}
	tx.SavePost(s.info.Address, v.card.ID, v.post)
}

// mintTokens gives a token to each button that lacks one. A card can gain buttons after it was sent.
func (s *sender) mintTokens(tx Tx, v *view) {
	targets := targetsOf(v.card)
	if len(v.post.Tokens) >= len(targets) {
		return
	}
	for _, target := range targets[len(v.post.Tokens):] {
		token := rand.Text()
		v.post.Tokens = append(v.post.Tokens, token)
		tx.Bind(s.info.Address, buttonRef(token), target)
	}
	tx.SavePost(s.info.Address, v.card.ID, v.post)
}

func (s *sender) send(ctx context.Context, v view) error {
	card := v.card
	key := fmt.Sprintf("%s.%d.%d", card.ID, card.Revision, card.Created.Unix())
	posted, err := s.sendFirst(ctx, nameOfCard(card), key, v.forms()...)
	if isHopeless(err) {
		return errors.Join(err, s.takeBackTry(card.ID))
	}
	if err != nil {
		s.lookForCopy(ctx, err)
		return err
	}
	if !v.post.Silent {
		s.burst.recordPush(s.router.now())
	}
	s.log.Info("sent", "card", card.ID, "to", s.info.Name)
	return updateStore(s.store, func(tx Tx) error {
		post := adopt(tx, s.info, card.ID, posted)
		if len(post.Messages) == 1 { // Else a reply has just revealed an older copy, which needs an edit.
			s.markShown(tx, card, post)
		}
		tx.EditLink(s.info.Address, func(link *Link) {
			if !v.post.Silent {
				link.Active = s.router.now()
			}
		})
		return nil
	})
}

// takeBackTry is for a send that surely left no copy in the chat.
func (s *sender) takeBackTry(card string) error {
	return updateStore(s.store, func(tx Tx) error {
		post := tx.Post(s.info.Address, card)
		post.Tries--
		tx.SavePost(s.info.Address, card, post)
		return nil
	})
}

// lookForCopy reads the chat's history after a send that may have arrived all the same, to spare the owner a double.
func (s *sender) lookForCopy(ctx context.Context, failure error) {
	const timeout = time.Second
	if _, limited := errors.AsType[*RateLimitError](failure); s.info.History && !limited {
		limited, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		_ = s.chat.CatchUp(limited) // The reading goes on without us, and a copy that it finds late is still kept true.
	}
}

func (s *sender) edit(ctx context.Context, v view) error {
	var gone []Posted
	for _, posted := range v.post.Messages {
		write := func(m Message) error { return s.chat.Edit(ctx, posted.ID, m) }
		switch err := s.deliver(nameOfCard(v.card), write, v.forms()...); {
		case errors.Is(err, ErrGone):
			gone = append(gone, posted)
		case err != nil:
			return err
		}
	}
	return updateStore(s.store, func(tx Tx) error {
		post := tx.Post(s.info.Address, v.card.ID)
		editedAll := len(post.Messages) == len(v.post.Messages)
		post.Messages = slices.DeleteFunc(post.Messages, func(m Posted) bool { return slices.Contains(gone, m) })
		tx.SavePost(s.info.Address, v.card.ID, post)
		// An open card whose message was deleted is sent again.
		if editedAll && (len(post.Messages) > 0 || v.card.Status != cards.StatusOpen) {
			s.markShown(tx, v.card, post)
		}
		return nil
	})
}

func (s *sender) markShown(tx Tx, shown cards.Card, post Post) {
	post.Shown = shown.Revision
	tx.SavePost(s.info.Address, shown.ID, post)
	current, _ := tx.Card(shown.ID)
	tx.SetQueued(s.info.Address, shown.ID, current.Revision != shown.Revision)
}
