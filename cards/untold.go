package cards

import (
	"os"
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
	// Report is all that is set for a turn that ended on the session's Question.
	Report *Report `json:"report,omitempty"`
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
	turn.Report = tx.store.cleanReport(turn.Report)
	tx.EditSession(session, func(s *Session) { s.Untold = turn })
	tx.db.RingServer()
}

// KeepQuestion is KeepUntold for a turn whose words are a question.
func (tx *Tx) KeepQuestion(session string, turn Untold, diff string) {
	kept := Untold{Report: tx.store.cleanReport(turn.Report)}
	tx.EditSession(session, func(s *Session) { s.Question, s.Untold = turn.Words, kept })
	tx.KeepUntoldDiff(session, diff)
}

// KeepUntoldDiff keeps that turn's change beside the store, since every hook and sweep reads the session.
func (tx *Tx) KeepUntoldDiff(session, diff string) {
	path := tx.store.file.Dir.Session(session).UntoldDiff()
	if diff == "" || os.WriteFile(path, []byte(tx.store.cleanDiff(diff)), 0o600) != nil {
		_ = os.Remove(path) // The turn is then told with no diff, rather than with an earlier one's.
	}
}

// UntoldDiff returns the change of the session's untold turn or question, if it made one.
func (tx *Tx) UntoldDiff(s Session) string {
	if s.Untold.Report == nil || s.Machine() != "" {
		return ""
	}
	diff, _ := os.ReadFile(tx.store.file.Dir.Session(s.Origin.Session).UntoldDiff()) // There may be none.
	return string(diff)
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
