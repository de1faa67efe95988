package bridge

import (
	"slices"
	"time"

	"beckon/internal/records"
)

// Link is what the server keeps about one chat. Other processes read its health from here.
type Link struct {
	Address string `json:"address"`
	Name    string `json:"name"`
	// Since is when the chat was first served. What was typed before that is no reply.
	Since time.Time `json:"since"`
	// Bookmark is how far the chat's history has been read, in the platform's own terms.
	Bookmark string `json:"bookmark,omitempty"`

	// Receiving means that events are arriving, as was last confirmed at Heard. If not, Problem says why.
	Receiving bool      `json:"receiving"`
	Heard     time.Time `json:"heard,omitzero"`
	Problem   string    `json:"problem,omitempty"`
	// SendProblem is why the latest send failed, until one succeeds.
	SendProblem string `json:"send_problem,omitempty"`
	// Rival is when another program was last seen listening with the same token.
	Rival time.Time `json:"rival,omitzero"`

	// Active is when the owner last wrote or tapped here, or was last pushed to.
	Active time.Time `json:"active,omitzero"`
	// Warned is when the owner was last told that taps may have been missed.
	Warned time.Time `json:"warned,omitzero"`
}

// StartServing records the server's build and its chats, each given by address and name. From then
// on cards are queued for those chats. One that is new gets the cards that have been open since recently.
func (tx Tx) StartServing(build string, chats []Link, recently time.Time) {
	records.Put(tx.Records(), records.Meta, "build", build)
	tx.Records().ClearFaults() // All is tried afresh, so one that stands is soon back.
	for _, old := range tx.Links() {
		if !slices.ContainsFunc(chats, func(l Link) bool { return l.Address == old.Address }) {
			tx.Records().Delete(records.Chats, old.Address)
			tx.Records().DeleteAll(records.Outbox, old.Address+"/")
			tx.Records().DeleteAll(records.Notes, old.Address+"/")
		}
	}
	for _, chat := range chats {
		link, known := records.Get[Link](tx.Records(), records.Chats, chat.Address)
		if !known {
			link = Link{Address: chat.Address, Name: chat.Name, Since: tx.Now()}
			for _, c := range tx.OpenSince(recently) {
				tx.SetQueued(chat.Address, c.ID, true)
			}
		}
		link.Receiving, link.Problem, link.SendProblem = false, "", ""
		records.Put(tx.Records(), records.Chats, chat.Address, link)
	}
}

// ServerBuild identifies the binary that last served.
func (tx Tx) ServerBuild() string {
	build, _ := records.Get[string](tx.Records(), records.Meta, "build")
	return build
}

// Links returns the chats that were last served.
func (tx Tx) Links() []Link {
	var links []Link
	for _, chat := range tx.Records().Keys(records.Chats, "", "") {
		if link, found := records.Get[Link](tx.Records(), records.Chats, chat); found {
			links = append(links, link)
		}
	}
	return links
}

// Link returns what is kept about a chat.
func (tx Tx) Link(chat string) Link {
	link, _ := records.Get[Link](tx.Records(), records.Chats, chat)
	return link
}

// EditLink changes what is kept about a chat that is being served.
func (tx Tx) EditLink(chat string, edit func(*Link)) {
	if before, known := records.Get[Link](tx.Records(), records.Chats, chat); known {
		link := before
		edit(&link)
		if link != before {
			link.Problem, link.SendProblem = tx.Records().Line(link.Problem), tx.Records().Line(link.SendProblem)
			records.Put(tx.Records(), records.Chats, chat, link)
		}
	}
}

const relayKey = "relay/state"

// RelayChat is the address of a spoke's link to its hub. Cards are queued for it as for any chat.
const RelayChat = "relay"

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
func (tx Tx) Relay() RelayState {
	state, _ := records.Get[RelayState](tx.Records(), records.Meta, relayKey)
	return state
}

// EditRelay changes it.
func (tx Tx) EditRelay(edit func(*RelayState)) {
	before := tx.Relay()
	state := before
	edit(&state)
	if state != before {
		state.Problem, state.LastDrop = tx.Records().Line(state.Problem), tx.Records().Line(state.LastDrop)
		state.Hub = tx.Records().Short(state.Hub, 60)
		records.Put(tx.Records(), records.Meta, relayKey, state)
	}
}
