package bridge

import (
	"time"

	"beckon/cards"
	"beckon/internal/records"
)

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
func (tx Tx) LastAct() Act {
	act, _ := records.Get[Act](tx.Records(), records.Meta, "act")
	return act
}

// RecordAct records an act, which may have been read long after it was made. It then overrides nothing that came later.
// One with no time, or one yet to come, was made just now.
func (tx Tx) RecordAct(act Act) {
	db := tx.Records()
	if act.At.IsZero() || act.At.After(tx.Now()) {
		act.At = tx.Now()
	}
	if last := tx.LastAct().At; act.At.Before(last) && !last.After(tx.Now()) {
		return
	}
	records.Put(db, records.Meta, "act", act)
	if act.Back && act.At.After(tx.LastTyping()) {
		tx.RecordAtDesk(act.At)
	}
	db.RingServer()
}

// Mute holds all pushes until a moment. A past one lifts the mute.
func (tx Tx) Mute(until time.Time) {
	db := tx.Records()
	records.Put(db, records.Meta, "muted", until)
	db.RingServer()
}

// MutedUntil returns when the mute ends, or ended.
func (tx Tx) MutedUntil() time.Time {
	until, _ := records.Get[time.Time](tx.Records(), records.Meta, "muted")
	return until
}

// Pass is a critical card's passage through quiet hours.
type Pass struct {
	Card string    `json:"card"`
	At   time.Time `json:"at"`
}

// LastPass returns a session's latest pass. Cards of no session share one.
func (tx Tx) LastPass(session string) Pass {
	pass, _ := records.Get[Pass](tx.Records(), records.Meta, "pass/"+session)
	return pass
}

// UsePass records that the card is passing quiet hours now.
func (tx Tx) UsePass(c cards.Card) {
	if tx.LastPass(c.Origin.Session).Card != c.ID {
		records.Put(tx.Records(), records.Meta, "pass/"+c.Origin.Session, Pass{Card: c.ID, At: tx.Now()})
	}
}
