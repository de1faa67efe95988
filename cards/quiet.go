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

// Act is the owner's latest tap or message in a DM.
type Act struct {
	At time.Time `json:"at"`
	// Back means that it said that they are at the desk. Any other act shows that they are not.
	Back bool `json:"back,omitempty"`
}

// AwaySince reports whether the act shows that the owner has left since they typed a prompt at that moment.
func (a Act) AwaySince(typed time.Time) bool { return !a.Back && a.At.After(typed) }

// Equal reports whether two acts are the same.
func (a Act) Equal(other Act) bool { return a.At.Equal(other.At) && a.Back == other.Back }

// LastAct returns the owner's latest act in a DM.
func (tx *Tx) LastAct() Act {
	act, _ := get[Act](tx, metaBucket, "act")
	return act
}

// NoteAct records an act, which may have been read long after it was made. It then overrides nothing that came later.
// One with no time, or one yet to come, was made just now.
func (tx *Tx) NoteAct(act Act) {
	if act.At.IsZero() || act.At.After(tx.now) {
		act.At = tx.now
	}
	if last := tx.LastAct().At; act.At.Before(last) && !last.After(tx.now) {
		return
	}
	put(tx, metaBucket, "act", act)
	if act.Back && act.At.After(tx.LastTyping()) {
		put(tx, metaBucket, "typed", act.At)
	}
	tx.ring(tx.store.serverBell())
}

// NoteAway records that the owner has just acted in a DM, and so is not at the desk.
func (tx *Tx) NoteAway() { tx.NoteAct(Act{}) }

// NoteBack records that the owner has just said that they are at the desk again.
func (tx *Tx) NoteBack() { tx.NoteAct(Act{Back: true}) }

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
