package web

import (
	"net/http"
	"strings"
	"time"

	"beckon/cards"
)

// This file has the only ways in which the page changes a card or a session.

// A word is what the owner says.
type word struct {
	Option string `json:"option"`
	Text   string `json:"text"`
	// Objection means that they had the reviewer's objection before them.
	Objection bool `json:"objection"`
	// Ended names a turn, by when it did.
	Ended time.Time `json:"ended"`
}

type cardAction func(tx *cards.Tx, card cards.Card, w word) error

func (s *server) onCard(do cardAction) func(*http.Request) (shownCard, error) {
	return func(r *http.Request) (shown shownCard, err error) {
		id, now := r.PathValue("id"), s.now(r)
		act := func(tx *cards.Tx, said word) error {
			card, err := tx.Card(id)
			if err != nil {
				return refused(err)
			}
			// An agent that can drive a browser must never be able to grant its own permissions.
			if card.Kind == cards.Dialog {
				return refusal{http.StatusForbidden, "a dialog is answered only in the agent's own prompt or in the DM"}
			}
			return refused(do(tx, card, said))
		}
		err = s.once(r, act, func(tx *cards.Tx) {
			card, _ := tx.Card(id) // It has been found.
			shown = show(tx, now, card)[0]
		})
		return shown, err
	}
}

func answer(tx *cards.Tx, card cards.Card, w word) error {
	if _, err := tx.Choose(card.ID, w.Option, surface); err != nil || isBlank(w.Text) {
		return err
	}
	card, err := tx.Write(card.ID, w.Text, surface)
	if option, _ := card.Option(w.Option); err != nil || !option.Halts {
		return err
	}
	// Words lift a halt, but not the one that they came with.
	if card.Remote == nil {
		tx.HaltFor(card)
	} else {
		tx.Mirrors().KeepHalt(card.Remote.Machine, card.Remote.Queued[len(card.Remote.Queued)-1].Number)
	}
	return nil
}

func steer(tx *cards.Tx, card cards.Card, w word) error {
	_, err := tx.Write(card.ID, w.Text, surface)
	return err
}

func cancel(tx *cards.Tx, card cards.Card, _ word) error {
	why := ""
	if card.Steered() {
		why = cards.ClosedAfterWords
	}
	_, err := tx.Cancel(card.ID, why, surface)
	return err
}

func sendBack(tx *cards.Tx, card cards.Card, w word) error {
	if _, err := tx.SendBackAsSeen(card.ID, surface, w.Objection); err != nil || isBlank(w.Text) {
		return err
	}
	return steer(tx, card, w)
}

// seen keeps a default from saying that the owner was never told.
func seen(tx *cards.Tx, card cards.Card, _ word) error {
	if mayExpireUnseen(card) {
		tx.RecordSent(card.ID, surface, false)
	}
	return nil
}

func isBlank(words string) bool { return strings.TrimSpace(words) == "" }

// A sessionAction returns the notice that shows how far it has got.
type sessionAction func(tx *cards.Tx, session string, w word) (cards.Card, error)

// A receipt is the reply to a sessionAction. A request that was repeated has no notice.
type receipt struct {
	Notice *shownCard `json:"notice,omitempty"`
}

func (s *server) onSession(do sessionAction) func(*http.Request) (receipt, error) {
	return func(r *http.Request) (done receipt, err error) {
		id, now := r.PathValue("id"), s.now(r)
		act := func(tx *cards.Tx, said word) error {
			if _, known := tx.Session(id); !known {
				return errNoSession()
			}
			notice, err := do(tx, id, said)
			done.Notice = &show(tx, now, notice)[0]
			return refused(err)
		}
		err = s.once(r, act, func(*cards.Tx) {})
		return done, err
	}
}

func errNoSession() error { return refusal{http.StatusNotFound, "no such session"} }

func tell(tx *cards.Tx, session string, w word) (cards.Card, error) {
	return tx.Tell(session, w.Text, surface)
}

func halt(tx *cards.Tx, session string, w word) (cards.Card, error) {
	if s, _ := tx.Session(session); !s.Ended.IsZero() {
		return cards.Card{}, refusal{http.StatusConflict, "that session has ended"}
	}
	if !isBlank(w.Text) { // They go first, since words lift a halt.
		if notice, err := tell(tx, session, w); err != nil {
			return notice, err
		}
	}
	return tx.Halt(session, surface)
}

// resume with words is a message, which lifts the halt too.
func resume(tx *cards.Tx, session string, w word) (cards.Card, error) {
	if !isBlank(w.Text) {
		return tell(tx, session, w)
	}
	return tx.Resume(session, surface)
}

func revoke(tx *cards.Tx, session string, _ word) (cards.Card, error) {
	return tx.TakeBackGrants(session, surface)
}
