package cards

import (
	"crypto/rand"
	"strings"
	"time"
)

// What the relay keeps is in the meta bucket, so a file from before the relay needs no migration.
const (
	identityKey   = "relay/identity"
	relayKey      = "relay/state"
	machinePrefix = "relay/machine/" // machine: Machine
	mirrorPrefix  = "relay/mirror/"  // epoch/the card's id on its machine: its id here
	openPrefix    = "relay/open/"    // machine/card id
	orderPrefix   = "relay/order/"   // machine/number: Order
)

// RelayChat is the address of a spoke's link to its hub. Cards are queued for it as for any chat.
const RelayChat = "relay"

// Identity returns a random name that this store keeps for life.
func (tx *Tx) Identity() string {
	id, found := get[string](tx, metaBucket, identityKey)
	if !found {
		id = strings.ToLower(rand.Text()[:10])
		put(tx, metaBucket, identityKey, id)
	}
	return id
}

// RelayState is the relay's health, as `serve` last recorded it.
type RelayState struct {
	// Up means that a hub is connected to NATS, or that a spoke hears from its hub. If not, Problem says why.
	Up      bool   `json:"up"`
	Problem string `json:"problem,omitempty"`
	// Dropped counts the messages that were malformed, oversized or of another version. LastDrop says why the latest was.
	Dropped  int    `json:"dropped,omitempty"`
	LastDrop string `json:"last_drop,omitempty"`
	// Hub is the name of a spoke's hub, and Epoch is the spoke's Machine.Epoch there.
	Hub   string `json:"hub,omitempty"`
	Epoch string `json:"epoch,omitempty"`
}

// Relay returns the relay's health.
func (tx *Tx) Relay() RelayState {
	state, _ := get[RelayState](tx, metaBucket, relayKey)
	return state
}

// EditRelay changes it.
func (tx *Tx) EditRelay(edit func(*RelayState)) {
	before := tx.Relay()
	state := before
	if edit(&state); state != before {
		state.Problem, state.LastDrop = tx.store.line(state.Problem), tx.store.line(state.LastDrop)
		state.Hub = tx.short(state.Hub, maxKeyLen)
		put(tx, metaBucket, relayKey, state)
	}
}

// Machine is what a hub keeps about another machine's store. Two stores that
// have had one name, such as those of two CI jobs, are two machines.
type Machine struct {
	Name     string `json:"name"`
	Identity string `json:"identity"`
	// Epoch changes whenever the hub starts afresh with the machine, which then sends its open cards again.
	Epoch string `json:"epoch"`
	// Online has held, or not, since Since. Gone means that it is not expected back.
	Online bool      `json:"online"`
	Gone   bool      `json:"gone,omitempty"`
	Since  time.Time `json:"since"`
	// Offset is what to add to its times to get the hub's.
	Offset time.Duration `json:"offset,omitempty"`
	// Typed is when the owner last typed a prompt there.
	Typed time.Time `json:"typed,omitzero"`
}

// Key names the machine in the store.
func (m Machine) Key() string { return m.Name + "." + m.Identity }

// local puts one of the machine's times on this machine's clock, within a range that can be stored.
func (m Machine) local(theirs, now time.Time) time.Time {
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

// machineOf returns the key of the machine that a session runs on, or "" for this one.
// No hook can name such a session, since CheckSessionID refuses the @.
func machineOf(session string) string {
	_, machine, _ := strings.Cut(session, "@")
	return machine
}

// Machine returns the machine with this key. One that is unknown counts as gone.
func (tx *Tx) Machine(key string) (m Machine, known bool) {
	if m, known = get[Machine](tx, metaBucket, machinePrefix+key); !known {
		m.Name, m.Identity, _ = strings.Cut(key, ".")
		m.Gone = true
	}
	return m, known
}

// Machines returns all that the hub knows, by name.
func (tx *Tx) Machines() (all []Machine) {
	for _, key := range tx.keys(metaBucket, machinePrefix, "") {
		m, _ := tx.Machine(key)
		all = append(all, m)
	}
	return all
}

// Meet returns a machine, and records it if it is new. theirNow is its clock's reading.
func (tx *Tx) Meet(name, identity string, theirNow time.Time) Machine {
	m, known := tx.Machine(Machine{Name: name, Identity: identity}.Key())
	if !known {
		m.Epoch, m.Gone, m.Since, m.Offset = rand.Text(), false, tx.now, tx.now.Sub(theirNow)
		put(tx, metaBucket, machinePrefix+m.Key(), m)
	}
	return m
}

// Hear records that a machine is online, and the offset of its clock as just measured.
func (tx *Tx) Hear(m Machine, offset time.Duration) {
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

// Miss records that a machine is offline.
func (tx *Tx) Miss(key string) {
	if before, known := tx.Machine(key); known {
		m := before
		m.Online = false
		tx.saveMachine(before, m)
	}
}

func (tx *Tx) saveMachine(before, m Machine) {
	if m == before {
		return
	}
	if m.Online != before.Online || m.Gone != before.Gone {
		m.Since = tx.now
	}
	put(tx, metaBucket, machinePrefix+m.Key(), m)
	if m.Online == before.Online {
		return
	}
	// The messages of these cards say whether the machine is offline.
	for _, c := range tx.openMirrors(m.Key()) {
		tx.save(&c)
	}
	for _, o := range tx.Orders(m.Key()) {
		if c, err := tx.Card(o.Mirror); err == nil && c.Status != StatusOpen && o.Kind != orderSent {
			tx.save(&c)
		}
	}
}

// Forget gives up on a machine: its cards close here, its sessions end, and what was queued for it is marked as unconfirmed.
func (tx *Tx) Forget(key string) {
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
	for _, c := range tx.openMirrors(key) {
		tx.cancel(&c, m.Name+" has left the relay.")
	}
	tx.MirrorSessions(m, nil, time.Time{})
	if before.Gone {
		return
	}
	// A job's last notices must stop inviting a reply. On an older one, a reply is refused with the reason.
	for _, c := range tx.OpenSince(tx.now.Add(-time.Hour)) {
		if c.Kind == Notice && c.Remote != nil && c.Remote.Machine == key {
			tx.save(&c)
		}
	}
}

// pruneMachines forgets those that have been offline for Retention, and removes them after as long again.
func (tx *Tx) pruneMachines() {
	for _, m := range tx.Machines() {
		switch {
		case m.Online || tx.now.Sub(m.Since) < Retention:
		case m.Gone:
			tx.index(metaBucket, machinePrefix+m.Key(), false)
		default:
			tx.Forget(m.Key())
		}
	}
}
