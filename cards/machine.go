package cards

import (
	"strings"
	"time"

	"beckon/internal/records"
)

// These are in the meta bucket, so a file from before the relay needs no migration.
const (
	machinePrefix = "relay/machine/" // machine: Machine
	mirrorPrefix  = "relay/mirror/"  // epoch/the card's id on its machine: its id here
	openPrefix    = "relay/open/"    // machine/card id
	orderPrefix   = "relay/order/"   // machine/number: Order
)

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
	// Level is how much its beckon can do.
	Level int `json:"level,omitempty"`
}

// LevelFiles is the Level of a beckon that knows files, reports and errands. An earlier one has level zero.
const LevelFiles = 1

// Key names the machine in the store.
func (m Machine) Key() string { return m.Name + "." + m.Identity }

// machineOf returns the key of the machine that a session runs on, or "" for this one.
// No hook can name such a session, since CheckSessionID refuses the @.
func machineOf(session string) string {
	_, machine, _ := strings.Cut(session, "@")
	return machine
}

// Machine returns the machine with this key. One that is unknown counts as gone.
func (tx *Tx) Machine(key string) (m Machine, known bool) {
	m, known = records.Get[Machine](tx.db, records.Meta, machinePrefix+key)
	if !known {
		m.Name, m.Identity, _ = strings.Cut(key, ".")
		m.Gone = true
	}
	return m, known
}

// Machines returns all that the hub knows, by name.
func (tx *Tx) Machines() (all []Machine) {
	for _, key := range tx.db.Keys(records.Meta, machinePrefix, "") {
		m, _ := tx.Machine(key)
		all = append(all, m)
	}
	return all
}

// Machine returns the key of the machine that the session runs on, or "" for this one.
func (s Session) Machine() string { return machineOf(s.Origin.Session) }
