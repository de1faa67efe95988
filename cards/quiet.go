package cards

import "time"

// NoteTyping records that the owner has just typed a prompt in a session, and so is at the desk.
func (tx *Tx) NoteTyping(session string) {
	put(tx, metaBucket, "typed", tx.now)
	tx.EditSession(session, func(s *Session) { s.Typed = tx.now })
}

// LastTyping returns when the owner last typed a prompt in any session.
func (tx *Tx) LastTyping() time.Time {
	at, _ := get[time.Time](tx, metaBucket, "typed")
	return at
}

// NoteAway records that the owner has just acted in a DM, and so is not at the desk.
func (tx *Tx) NoteAway() { put(tx, metaBucket, "away", tx.now) }

// NoteBack records that the owner has just said that they are at the desk again.
func (tx *Tx) NoteBack() { put(tx, metaBucket, "typed", tx.now) }

// Mute holds all pushes until a moment. A past one lifts the mute.
func (tx *Tx) Mute(until time.Time) {
	put(tx, metaBucket, "muted", until)
	tx.ring(tx.store.serverBell())
}

// MutedUntil returns when the mute ends, or ended.
func (tx *Tx) MutedUntil() time.Time {
	until, _ := get[time.Time](tx, metaBucket, "muted")
	return until
}

// Pass is a critical card's passage through quiet hours.
type Pass struct {
	Card string    `json:"card"`
	At   time.Time `json:"at"`
}

// LastPass returns a session's latest pass. Cards of no session share one.
func (tx *Tx) LastPass(session string) Pass {
	pass, _ := get[Pass](tx, metaBucket, "pass/"+session)
	return pass
}

// UsePass records that the card is passing quiet hours now.
func (tx *Tx) UsePass(c Card) {
	if tx.LastPass(c.Origin.Session).Card != c.ID {
		put(tx, metaBucket, "pass/"+c.Origin.Session, Pass{Card: c.ID, At: tx.now})
	}
}
