package agent

import (
	"slices"
	"time"

	"beckon/cards"
	"beckon/internal/memory/learn"
)

// A snapshot is all that the store holds for one agent.
type snapshot struct {
	session cards.Session
	mailbox []cards.Letter
	open    []cards.Card
}

// syncState lets the tool hook leave the store alone, unless the bell has changed, a deadline is due, or it is told to.
type syncState struct {
	Bell      string    `json:"bell,omitempty"`
	Due       time.Time `json:"due,omitzero"`
	SyncAgain bool      `json:"look_again,omitempty"`
}

// storeSync reads the store, and knows when there is no need to.
type storeSync struct {
	*hookRun
	state *syncState
	// bell is as it was when the hook began.
	bell string
}

func (s *storeSync) mayHaveNews() bool { return s.state.SyncAgain || s.bell != s.state.Bell }

func (s *storeSync) deadlineIsDue() bool { return !s.state.Due.IsZero() && !s.state.Due.After(s.now) }

// read takes a snapshot, after a change in the same transaction. It reports whether it could.
func (s *storeSync) read(change func(*cards.Tx)) bool {
	s.state.SyncAgain = true // Until this has succeeded.
	var (
		found                  snapshot
		hasDialogs, hasAnswers bool
	)
	succeeded := s.update(func(tx *cards.Tx) error {
		change(tx)
		found.session, _ = tx.Session(s.in.Session)
		found.mailbox = tx.Mailbox(s.in.Session)
		found.open = tx.OpenCardsOf(s.in.Session)
		hasDialogs = len(tx.Dialogs(s.in.Session)) > 0
		hasAnswers = len(tx.Unlearned()) > 0
		return nil
	})
	if !succeeded {
		return false
	}
	if hasAnswers && s.repo.Fault == nil {
		s.repo.Note(learn.Cards(s.StateDir, s.Config))
	}
	if s.off {
		found.session.Halted = false
		found.mailbox, found.open = nil, nil
	}
	found.mailbox = slices.DeleteFunc(found.mailbox, func(l cards.Letter) bool { return !s.isMine(l.Card) })
	s.store = found
	*s.state = syncState{
		Bell:      s.bell,
		Due:       cards.FirstDeadline(found.open),
		SyncAgain: found.session.Halted || len(found.mailbox) > 0 || hasDialogs || found.session.WaitsAtDesk(),
	}
	return true
}
