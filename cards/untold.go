package cards

import (
	"time"

	"beckon/internal/records"
)

const untoldPrefix = "untold/"

// Untold is the end of a turn that the owner has not been told of.
type Untold struct {
	Words string    `json:"words,omitempty"`
	At    time.Time `json:"at"`
	// Background means that work went on after it.
	Background bool `json:"background,omitempty"`
}

// DeskWait is a dialog that has no open card, so that only the desk can answer it.
type DeskWait struct {
	Since time.Time `json:"since"`
	// What says what is asked for, and Call is a digest by which the call's end is recognised.
	What     string `json:"what,omitempty"`
	Call     string `json:"call,omitempty"`
	Subagent string `json:"subagent,omitempty"`
	// Pushed means that a card for it has made a sound already.
	Pushed bool `json:"pushed,omitempty"`
	// Notice is the card that told the owner of it.
	Notice string `json:"notice,omitempty"`
}

// WaitsAtDesk reports whether the session was last seen at a dialog that only the desk can answer.
func (s Session) WaitsAtDesk() bool { return !s.Desk.Since.IsZero() }

// KeepUntold keeps a turn's end, in place of the session's last, in case the owner turns out to be away.
func (tx *Tx) KeepUntold(session string, turn Untold) {
	turn.Words, turn.At = tx.db.Clean(turn.Words), tx.db.Now
	tx.EditSession(session, func(s *Session) { s.Untold = turn })
	tx.db.RingServer()
}

// TakeUntold returns the sessions, live or ended, that have an untold turn. None is returned twice.
func (tx *Tx) TakeUntold() (sessions []Session) {
	for _, id := range tx.db.Keys(records.Meta, untoldPrefix, "") {
		if s, known := tx.Session(id); known {
			sessions = append(sessions, s)
		}
		tx.EditSession(id, func(s *Session) { s.Untold = Untold{} })
		tx.db.Delete(records.Meta, untoldPrefix+id) // The session itself may have been pruned.
	}
	return sessions
}

// BeginDeskWait records that a session waits at the desk. The dialog's cards are given if it had any.
func (tx *Tx) BeginDeskWait(session string, wait DeskWait, cardIDs ...string) {
	wait.Since, wait.What = tx.db.Now, tx.db.Clean(wait.What)
	for _, c := range tx.Cards(cardIDs) {
		wait.Pushed = wait.Pushed || c.WasPushed()
	}
	tx.EndDeskWait(session, "The agent has gone on to another dialog.")
	tx.EditSession(session, func(s *Session) { s.Desk = wait })
	tx.db.RingServer()
}

// EndDeskWait records that a session no longer waits at the desk, also on the notice that said so.
func (tx *Tx) EndDeskWait(session, outcome string) {
	if s, _ := tx.Session(session); s.Desk.Notice != "" {
		tx.SetOutcome(s.Desk.Notice, outcome)
	}
	tx.EditSession(session, func(s *Session) { s.Desk = DeskWait{} })
}
