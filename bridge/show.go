package bridge

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"beckon/cards"
	"beckon/internal/sys/contain"
)

// show sends a card, or edits every copy of it. It is marked as shown only once the platform has agreed.
func (s *sender) show(ctx context.Context, id string) error {
	v, ready, err := s.prepare(ctx, id)
	if err != nil || !ready {
		return err
	}
	due, isNew, prepared := false, false, v.card.Revision
	err = updateStore(s.store, func(tx Tx) error {
		quiet, err := s.load(tx, id, &v)
		if err != nil || v.card.Revision != prepared { // The next plan has it again.
			return err
		}
		dropUndecided(tx, s.info.Address, v.card)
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

// load fills a view with what the store has.
func (s *sender) load(tx Tx, id string, v *view) (quiet Quiet, err error) {
	quiet = NewQuiet(s.store, tx.Tx, s.notify)
	v.card, err = tx.Card(id)
	v.session, _ = tx.Session(v.card.Origin.Session)
	if v.card.Remote != nil {
		v.machine, _ = tx.Machine(v.card.Remote.Machine)
	}
	v.info, v.host, v.now = s.info, s.host, quiet.now
	v.post, v.topic = tx.Post(s.info.Address, id), tx.SessionTopic(s.info.Address, v.card.Origin.Session)
	return quiet, err
}

// prepare does what must come before the card's own message: its topic, and the first parts of a long body.
// It lays the card out with the store closed, so that no hook waits for that.
func (s *sender) prepare(ctx context.Context, id string) (v view, ready bool, err error) {
	err = viewStore(s.store, func(tx Tx) error {
		quiet, err := s.load(tx, id, &v)
		isHeld := s.hold(tx, quiet, v.card, v.session, v.post).Why != ""
		ready = len(v.post.Messages) > 0 || !isHeld && s.owes(v.card, v.session, v.post)
		return err
	})
	if err != nil || !ready {
		return v, false, err
	}
	if v.topic == "" && len(v.post.Messages) == 0 {
		v.topic, err = s.openTopic(ctx, v.card.Origin)
		if err != nil {
			return v, false, err
		}
	}
	// The short forms need no layout, so a bug in that must not keep them from being sent.
	v.broken = contain.Run(func() error {
		v.body = s.router.compose(bodyOf(v.card))
		v.layOut()
		return nil
	})
	if v.broken != nil {
		return v, true, nil
	}
	return v, true, s.sendParts(ctx, &v)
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
	mint := func(target Target) string {
		token := rand.Text()
		tx.Bind(s.info.Address, buttonRef(token), target)
		return token
	}
	targets, had := targetsOf(v.card), len(v.post.Tokens)+len(v.post.Extras)
	for _, target := range targets[min(len(v.post.Tokens), len(targets)):] {
		v.post.Tokens = append(v.post.Tokens, mint(target))
	}
	for _, action := range v.extras() {
		if v.post.Extras == nil {
			v.post.Extras = map[string]string{}
		}
		if v.post.Extras[action] == "" {
			v.post.Extras[action] = mint(Target{Card: v.card.ID, Action: action})
		}
	}
	if len(v.post.Tokens)+len(v.post.Extras) > had {
		tx.SavePost(s.info.Address, v.card.ID, v.post)
	}
}

func (s *sender) send(ctx context.Context, v view) error {
	card := v.card
	key := fmt.Sprintf("%s.%d.%d", card.ID, card.Revision, card.Created.Unix())
	posted, err := s.sendFirst(ctx, nameOfCard(card), envelope{key, v.topic}, v.forms()...)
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
		s.queueFiles(tx, v)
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
		s.queueFiles(tx, v)
		return nil
	})
}

func (s *sender) markShown(tx Tx, shown cards.Card, post Post) {
	post.Shown = shown.Revision
	tx.SavePost(s.info.Address, shown.ID, post)
	current, _ := tx.Card(shown.ID)
	tx.SetQueued(s.info.Address, shown.ID, current.Revision != shown.Revision)
}
