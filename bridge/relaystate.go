package bridge

import "beckon/internal/records"

const relayKey = "relay/state"

// RelayChat is the address of a spoke's link to its hub. Cards are queued for it as for any chat.
const RelayChat = "relay"

// RelayState is the relay's health, as `serve` last recorded it.
type RelayState struct {
	// Up means that a hub is connected to NATS, or that a spoke hears from its hub. If not, Problem says why.
	Up      bool   `json:"up"`
	Problem string `json:"problem,omitempty"`
	// Dropped counts the messages that were malformed, oversized or of another version.
	// LastDrop says why the latest was.
	Dropped  int    `json:"dropped,omitempty"`
	LastDrop string `json:"last_drop,omitempty"`
	// Hub is the name of a spoke's hub, and Epoch is the spoke's Machine.Epoch there.
	Hub   string `json:"hub,omitempty"`
	Epoch string `json:"epoch,omitempty"`
}

// Relay returns the relay's health.
func (tx Tx) Relay() RelayState {
	state, _ := records.Get[RelayState](tx.Records(), records.Meta, relayKey)
	return state
}

// EditRelay changes the relay's health.
func (tx Tx) EditRelay(edit func(*RelayState)) {
	db := tx.Records()
	before := tx.Relay()
	state := before
	edit(&state)
	if state != before {
		state.Problem = db.Line(state.Problem)
		state.LastDrop = db.Line(state.LastDrop)
		state.Hub = db.Short(state.Hub, 60)
		records.Put(db, records.Meta, relayKey, state)
	}
}
