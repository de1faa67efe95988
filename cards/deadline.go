package cards

import (
	"time"

	"beckon/internal/records"
)

const (
	// serverTimeout is how long hooks and commands leave a deadline to a running server.
	serverTimeout = time.Minute
	overduePrefix = "overdue/" // card id: overdue
)

// IsDue reports whether the card has a deadline that is not after cutoff.
func (c Card) IsDue(cutoff time.Time) bool { return !c.Deadline.IsZero() && !c.Deadline.After(cutoff) }

// Expire applies the default of each open card whose deadline is not after cutoff.
func (tx *Tx) Expire(cutoff time.Time) {
	for _, c := range tx.OwnOpenCards() {
		if c.IsDue(cutoff) {
			tx.applyDefault(c)
		}
	}
}

func (tx *Tx) applyDefault(c Card) {
	tx.db.Contain("apply the default of card "+c.ID, func() {
		applied := Answer{Option: c.Default, Default: true, Unseen: !c.WasPushed(), At: tx.db.Now}
		tx.close(&c, StatusExpired, &applied)
		tx.mail(&c, MailDefault, applied)
		tx.save(&c)
	})
}

// Postpone gives an open card a new deadline.
func (tx *Tx) Postpone(c Card, deadline time.Time) {
	c.Deadline = deadline
	tx.save(&c)
	tx.RingSession(c.Origin.Session)
}

// Settle is the upkeep that hooks and commands do, so that they need no server:
// it closes the alerts and dialogs that have died, and applies defaults. It leaves a deadline
// to a running server, which first fetches any reply that beat it, unless that server is far behind.
func (tx *Tx) Settle() {
	for _, c := range tx.OwnOpenCards() {
		if c.Kind != Decision {
			tx.db.Contain("check on card "+c.ID, func() { tx.CheckAlive(c.Origin.Session) })
		}
		if !c.IsDue(tx.db.Now) {
			continue
		}
		current, err := tx.openCard(c.ID)
		if err == nil && (!tx.store.Serving() || tx.serverIsBehind(current)) {
			tx.applyDefault(current)
		}
	}
}

// overdue is how long a card has been seen to wait for the server, as of a moment.
type overdue struct {
	For  time.Duration `json:"for"`
	AsOf time.Time     `json:"as_of"`
}

// serverIsBehind does not go by the deadline's age if the card is in a chat: the machine may have
// just woken, and the server with it. A long time between two looks may be sleep too, so it counts for little.
func (tx *Tx) serverIsBehind(c Card) bool {
	const leastStep, mostStep = 5 * time.Second, 20 * time.Second
	if len(c.Sent) == 0 {
		return c.IsDue(tx.db.Now.Add(-serverTimeout))
	}
	waited, seen := records.Get[overdue](tx.db, records.Meta, overduePrefix+c.ID)
	if seen {
		step := tx.db.Now.Sub(waited.AsOf).Abs()
		if step < leastStep { // Not worth a write.
			return false
		}
		waited.For += min(step, mostStep)
	}
	waited.AsOf = tx.db.Now
	records.Put(tx.db, records.Meta, overduePrefix+c.ID, waited)
	return waited.For >= serverTimeout
}

// FirstDeadline returns the earliest deadline among the cards that this machine decides, or the zero time.
func FirstDeadline(open []Card) time.Time {
	var first time.Time
	for _, c := range open {
		if c.Remote == nil && !c.Deadline.IsZero() && (first.IsZero() || c.Deadline.Before(first)) {
			first = c.Deadline
		}
	}
	return first
}
