package bridge

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"time"

	"github.com/cenkalti/backoff/v5"

	"beckon/cards"
)

// sender brings one chat up to date with the outbox. Each chat has its own, so
// that one platform's trouble delays no other.
type sender struct {
	router *Router
	chat   Chat
	info   Info

	// After a failure of the chat as a whole, nothing is sent until pausedUntil.
	pausedUntil time.Time
	pauses      *backoff.ExponentialBackOff
	// A job that failed is passed over for a while, so that it cannot hold up the rest.
	setAside map[string]time.Time
}

func newSender(r *Router, chat Chat) *sender {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.MaxInterval = 250*time.Millisecond, 15*time.Second
	return &sender{router: r, chat: chat, info: chat.Info(), pauses: pauses, setAside: map[string]time.Time{}}
}

func (s *sender) drain(ctx context.Context) (time.Time, error) {
	const jobsPerPlan = 10 // Planning again lets an urgent card pass a backlog.
	if s.pausedUntil.After(time.Now()) {
		return s.pausedUntil, nil
	}
	for {
		jobs, next, err := s.plan(time.Now())
		if err != nil || len(jobs) == 0 {
			return next, err
		}
		for _, j := range jobs[:min(len(jobs), jobsPerPlan)] {
			if err := j.run(ctx); err != nil {
				return s.failed(j.id, err), err
			}
			delete(s.setAside, j.id)
			s.pauses.Reset()
		}
	}
}

// failed notes a failure and returns when to go on.
func (s *sender) failed(id string, err error) time.Time {
	const rejectedFor = time.Minute
	now := time.Now()
	var limit *RateLimitError
	switch {
	case errors.As(err, &limit):
		s.pausedUntil = now.Add(limit.RetryAfter)
	case errors.Is(err, ErrRejected):
		s.setAside[id] = now.Add(rejectedFor)
		return now
	default:
		s.pausedUntil = now.Add(s.pauses.NextBackOff())
		s.setAside[id] = s.pausedUntil
	}
	return s.pausedUntil
}

// show sends a card, or edits every copy of it. It is marked as shown only once the platform has agreed.
func (s *sender) show(ctx context.Context, id string) error {
	var (
		card    cards.Card
		post    cards.Post
		message Message
	)
	err := s.router.Store.Update(func(tx *cards.Tx) (err error) {
		if card, err = tx.Card(id); err != nil {
			return err
		}
		session, _ := tx.Session(card.Origin.Session)
		if post = tx.Post(s.info.Address, id); len(post.Messages) == 0 && worthSending(card, session) {
			post = s.beginSend(tx, card, post)
		}
		message = render(card, session, post.Tokens, s.info.Limit)
		if len(post.Messages) == 0 && !worthSending(card, session) {
			message = Message{} // It closed since the plan was made.
		}
		return nil
	})
	switch {
	case err != nil || message.Text == "":
		return err
	case len(post.Messages) == 0:
		return s.send(ctx, card, message)
	default:
		return s.edit(ctx, card, post, message)
	}
}

// beginSend stores the buttons' tokens first, so that they work even if we never learn that the send succeeded.
func (s *sender) beginSend(tx *cards.Tx, card cards.Card, post cards.Post) cards.Post {
	if post.Tries++; post.Tries == 1 {
		for _, option := range card.Options {
			token := rand.Text()
			post.Tokens = append(post.Tokens, token)
			tx.Bind(s.info.Address, buttonRef(token), cards.Target{Card: card.ID, Option: option.Key})
		}
	}
	tx.SavePost(s.info.Address, card.ID, post)
	return post
}

func (s *sender) send(ctx context.Context, card cards.Card, message Message) error {
	posted, err := s.chat.Send(ctx, message)
	if err != nil {
		return err
	}
	s.router.Log.Info("sent", "card", card.ID, "to", s.info.Name)
	return s.router.Store.Update(func(tx *cards.Tx) error {
		post := adopt(tx, s.info.Address, card.ID, posted)
		if len(post.Messages) == 1 { // Else a reply has just revealed an older copy, which needs an edit.
			post.Shown = card.Revision
			tx.SavePost(s.info.Address, card.ID, post)
		}
		return nil
	})
}

func (s *sender) edit(ctx context.Context, card cards.Card, before cards.Post, message Message) error {
	var gone []cards.Posted
	for _, posted := range before.Messages {
		switch err := s.chat.Edit(ctx, posted.ID, message); {
		case errors.Is(err, ErrGone):
			gone = append(gone, posted)
		case err != nil:
			return err
		}
	}
	return s.router.Store.Update(func(tx *cards.Tx) error {
		post := tx.Post(s.info.Address, card.ID)
		editedAll := len(post.Messages) == len(before.Messages)
		post.Messages = slices.DeleteFunc(post.Messages, func(m cards.Posted) bool { return slices.Contains(gone, m) })
		// An open card whose message was deleted is sent again.
		if editedAll && (len(post.Messages) > 0 || card.Status != cards.StatusOpen) {
			post.Shown = card.Revision
		}
		tx.SavePost(s.info.Address, card.ID, post)
		return nil
	})
}

// adopt records that a message is a copy of the card, which has yet to be brought up to date.
func adopt(tx *cards.Tx, chat, card string, posted cards.Posted) cards.Post {
	post := tx.Post(chat, card)
	if !slices.Contains(post.Messages, posted) {
		post.Messages, post.Shown = append(post.Messages, posted), 0
		tx.SavePost(chat, card, post)
		tx.Bind(chat, messageRef(posted.ID), cards.Target{Card: card})
		tx.SetQueued(card, true)
	}
	return post
}

func (s *sender) say(ctx context.Context, note cards.Note) (err error) {
	message := Message{Text: note.Text, Buttons: note.Buttons}
	posted := cards.Posted{ID: note.Replaces}
	if note.Replaces == "" {
		posted, err = s.chat.Send(ctx, message)
	} else {
		err = s.chat.Edit(ctx, note.Replaces, message)
	}
	if err != nil && !errors.Is(err, ErrGone) {
		return err
	}
	return s.router.Store.Update(func(tx *cards.Tx) error {
		tx.Bind(s.info.Address, messageRef(posted.ID), cards.Target{Card: note.Card})
		tx.DropNote(s.info.Address, note.ID)
		return nil
	})
}

// Button data is chosen by whoever sends it, so it must not be able to name a message.
func buttonRef(token string) string { return "button/" + token }
func messageRef(id string) string   { return "message/" + id }
