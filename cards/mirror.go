package cards

import (
	"slices"
	"strings"

	"beckon/internal/records"
)

// Remote is set on a mirror: a hub's copy of a card that another machine raised.
// That machine alone decides the card. What the owner says on a mirror becomes an [Order].
type Remote struct {
	Machine string `json:"machine"`
	Epoch   string `json:"epoch"`
	// ID and Revision are the card's own, on its machine. A command's notice has none until the machine has obeyed.
	ID       string `json:"id,omitempty"`
	Revision int    `json:"revision,omitempty"`
	// Queued is what the owner has said and the machine has yet to confirm.
	Queued []Order `json:"queued,omitempty"`
	// Refusal says why what the owner said last was not used.
	Refusal string `json:"refusal,omitempty"`
}

// JobEnded is the Outcome of a card that was still open when its machine left for good.
const JobEnded = "Its job ended before it was answered."

// Mirrors is how the relay writes a hub's copies of what other machines decide. It checks no rule of a card's life.
type Mirrors struct{ tx *Tx }

// Mirrors returns that part of the transaction.
func (tx *Tx) Mirrors() Mirrors { return Mirrors{tx} }

// Admit returns a card's content as it may be stored, or refuses one that could not have been raised here.
func (m Mirrors) Admit(theirs Card) (Card, error) { return m.tx.store.admit(theirs) }

// CleanOrigin returns an origin as it may be stored.
func (m Mirrors) CleanOrigin(theirs Origin) Origin { return m.tx.store.cleanOrigin(theirs) }

// CleanActivity returns an activity as it may be stored.
func (m Mirrors) CleanActivity(theirs Activity) Activity { return m.tx.store.CleanActivity(theirs) }

// HasFile reports whether a file has come whole.
func (m Mirrors) HasFile(theirs File) bool { return m.tx.store.HasFile(theirs) }

// FreeID returns the card's own id, unless this store has ever used it.
func (m Mirrors) FreeID(theirs string) string {
	if m.tx.isTaken(theirs) {
		return m.tx.newID()
	}
	return theirs
}

func mirrorKey(epoch, theirID string) string { return mirrorPrefix + epoch + "/" + theirID }

// ID returns the id of the mirror of a machine's card, or "".
func (m Mirrors) ID(machine Machine, theirID string) string {
	id, _ := records.Get[string](m.tx.db, records.Meta, mirrorKey(machine.Epoch, theirID))
	return id
}

// Bind records which card of its machine a mirror stands for.
func (m Mirrors) Bind(c *Card, theirID string) {
	c.Remote.ID = theirID
	records.Put(m.tx.db, records.Meta, mirrorKey(c.Remote.Epoch, theirID), c.ID)
}

// Close closes a mirror, which must then be saved.
func (m Mirrors) Close(c *Card, status Status) { m.tx.close(c, status, nil) }

// Save stores a card, and queues the edit of its messages.
func (m Mirrors) Save(c *Card) { m.tx.save(c) }

// SaveSession stores a session of another machine.
func (m Mirrors) SaveSession(s Session) {
	before, _ := m.tx.Session(s.Origin.Session)
	m.tx.saveSession(before, s)
	if before.Ended.IsZero() && !s.Ended.IsZero() {
		m.tx.db.PruneLater(records.Sessions, s.Origin.Session, m.tx.db.Now)
	}
}

// SaveMachine stores what is known of a machine.
func (m Mirrors) SaveMachine(machine Machine) {
	records.Put(m.tx.db, records.Meta, machinePrefix+machine.Key(), machine)
}

// DeleteMachine removes what is known of a machine.
func (m Mirrors) DeleteMachine(key string) {
	m.tx.db.Delete(records.Meta, machinePrefix+key)
	m.tx.SetFolders(key, nil)
}

// OpenOn returns the open mirrors of the machine with this key, oldest first.
func (m Mirrors) OpenOn(machine string) []Card {
	return m.tx.Cards(m.tx.db.Keys(records.Meta, openPrefix+machine+"/", ""))
}

// CountOpenFrom counts the open mirrors of all the machines that have had a name.
func (m Mirrors) CountOpenFrom(name string) int {
	return len(m.tx.db.Keys(records.Meta, openPrefix+name+".", ""))
}

// OwedMachines returns the keys of the machines that have orders waiting.
func (m Mirrors) OwedMachines() []string {
	keys := m.tx.db.Keys(records.Meta, orderPrefix, "")
	for i, key := range keys {
		keys[i], _, _ = strings.Cut(key, "/")
	}
	return slices.Compact(keys)
}

// KeepHalt sets KeepsHalt on an order in a machine's queue.
func (m Mirrors) KeepHalt(machine string, number int) {
	if o, queued := records.Get[Order](m.tx.db, records.Meta, orderKey(machine, number)); queued && !o.KeepsHalt {
		o.KeepsHalt = true
		records.Put(m.tx.db, records.Meta, orderKey(machine, number), o)
	}
}

// TakeOrder takes an order off a machine's queue, if it is there under this number and id.
func (m Mirrors) TakeOrder(machine string, number int, id string) (o Order, taken bool) {
	o, queued := records.Get[Order](m.tx.db, records.Meta, orderKey(machine, number))
	if !queued || o.ID != id {
		return o, false
	}
	m.tx.db.Delete(records.Meta, orderKey(machine, number))
	m.tx.db.DropTyped(orderTextKey(o.ID))
	return o, true
}
