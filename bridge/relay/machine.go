package relay

import (
	"context"
	"crypto/rand"
	"strings"
	"time"

	"beckon/cards"
	"beckon/internal/records"
)

const identityKey = "relay/identity"

// identity returns a random name that this store keeps for life.
func (tx Tx) identity() string {
	db := tx.Records()
	id, found := records.Get[string](db, records.Meta, identityKey)
	if !found {
		id = strings.ToLower(rand.Text()[:10])
		records.Put(db, records.Meta, identityKey, id)
	}
	return id
}

// localTime puts one of a machine's times on this machine's clock, within a range that can be stored.
func localTime(m cards.Machine, theirs, now time.Time) time.Time {
	const century = 100 * 365 * 24 * time.Hour
	if theirs.IsZero() {
		return time.Time{}
	}
	ours := theirs.Add(m.Offset).UTC()
	if ours.Sub(now).Abs() > century {
		return now
	}
	return ours
}

// Meet returns a machine, and records it if it is new. theirNow is its clock's reading.
func (tx Tx) Meet(name, identity string, theirNow time.Time) cards.Machine {
	m, known := tx.Machine(cards.Machine{Name: name, Identity: identity}.Key())
	if !known {
		m.Epoch = rand.Text()
		m.Gone = false
		m.Level = level
		m.Since = tx.Now()
		m.Offset = tx.Now().Sub(theirNow)
		tx.Mirrors().SaveMachine(m)
	}
	return m
}

// setLevel records how much a machine says that it can do.
func (tx Tx) setLevel(before cards.Machine, theirs int) cards.Machine {
	m := before
	m.Level = theirs
	tx.saveMachine(before, m)
	return m
}

// Hear records that a machine is online, and the offset of its clock as just measured.
func (tx Tx) Hear(m cards.Machine, offset time.Duration) {
	const jitter = 2 * time.Second
	before := m
	if m.Gone {
		m.Gone, m.Epoch = false, rand.Text()
	}
	// Time on the way only ever adds to a measurement, so a smaller one is better at once.
	if change := offset - m.Offset; change > jitter || change < -jitter/20 {
		m.Offset = offset
	}
	m.Online = true
	tx.saveMachine(before, m)
}

// markOffline records that a machine is offline.
func (tx Tx) markOffline(key string) {
	if before, known := tx.Machine(key); known {
		m := before
		m.Online = false
		tx.saveMachine(before, m)
	}
}

func (tx Tx) saveMachine(before, m cards.Machine) {
	if m == before {
		return
	}
	if m.Online != before.Online || m.Gone != before.Gone {
		m.Since = tx.Now()
	}
	tx.Mirrors().SaveMachine(m)
	if m.Online == before.Online {
		return
	}
	// The messages of these cards say whether the machine is offline.
	for _, c := range tx.Mirrors().OpenOn(m.Key()) {
		tx.Mirrors().Save(&c)
	}
	for _, o := range tx.Orders(m.Key()) {
		if c, err := tx.Card(o.Mirror); err == nil && c.Status != cards.StatusOpen && o.Kind != cards.OrderSent {
			tx.Mirrors().Save(&c)
		}
	}
}

// Forget gives up on a machine: its cards close here, its sessions end, and what was queued for it is marked as
// unconfirmed.
func (tx Tx) Forget(key string) {
	before, known := tx.Machine(key)
	if !known {
		return
	}
	m := before
	m.Online, m.Gone = false, true
	tx.saveMachine(before, m)
	for _, o := range tx.Orders(key) {
		tx.Confirm(m, Receipt{Number: o.Number, ID: o.ID, unknown: true})
	}
	for _, c := range tx.Mirrors().OpenOn(key) {
		c.Outcome = m.Name + " has left the relay."
		tx.Mirrors().Close(&c, cards.StatusCancelled)
		tx.Mirrors().Save(&c)
	}
	tx.MirrorSessions(m, nil, time.Time{})
	if before.Gone {
		return
	}
	// A job's last notices must stop inviting a reply. On an older one, a reply is refused with the reason.
	for _, c := range tx.OpenSince(tx.Now().Add(-time.Hour)) {
		if c.Kind == cards.Notice && c.Remote != nil && c.Remote.Machine == key {
			tx.Mirrors().Save(&c)
		}
	}
}

// pruneMachines forgets those that have been offline for Retention, and removes them after as long again.
func (tx Tx) pruneMachines() {
	for _, m := range tx.Machines() {
		switch {
		case m.Online || tx.Now().Sub(m.Since) < cards.Retention:
		case m.Gone:
			tx.Mirrors().DeleteMachine(m.Key())
		default:
			tx.Forget(m.Key())
		}
	}
}

// Pruner returns a chore that gives up on machines that have been offline for long. It runs once an hour.
func Pruner(store *cards.Store) func(context.Context) error {
	var last time.Time
	return func(context.Context) error {
		if store.Now().Sub(last) < time.Hour {
			return nil
		}
		last = store.Now()
		return update(store, func(tx Tx) error {
			tx.pruneMachines()
			return nil
		})
	}
}
