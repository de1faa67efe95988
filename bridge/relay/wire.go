// Package relay joins several machines to one bot through a NATS server.
//
// A [Spoke] sends its cards and sessions to the [Hub], which mirrors them for its router and sends
// back the owner's orders. Each end keeps what it sends in its own store until the other has
// confirmed storing it, so nothing depends on what NATS remembers. The stream lets a machine
// hand over its cards and go while the hub is down.
package relay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"beckon/bridge"
	"beckon/cards"
)

const (
	// version is that of every message. One of another version is dropped.
	version = 1
	// level is how much this beckon can do. Machines of different levels work together, as far as the lower goes.
	level = cards.LevelFiles
	// maxMessage is within a NATS server's default limit of 1 MiB.
	maxMessage = 1000 << 10
	// batchBytes is when a message is full enough.
	batchBytes = 200 << 10
	// maxValues bounds the memory that decoding takes: the three bytes of "{}," become a whole card.
	// batchValues is full enough.
	maxValues, batchValues = 30_000, 10_000
	maxDepth               = 16
	// A message has at most so many of each, which with a batch of cards or orders stays within the limits above.
	mostCards, mostSessions, mostReceipts, mostStored = 200, 500, 500, 2000
)

// All that a machine sends is under beckon.up.NAME, and all that it hears is under beckon.down.NAME.
// So two permissions confine it, and it needs none on JetStream's API.
const (
	stream       = "BECKON"
	claimSubject = "beckon.hub.claim"
	hubInbox     = "beckon.hub.inbox"
)

func newsSubject(name string) string     { return "beckon.up." + name + ".news" }
func beatSubject(name string) string     { return "beckon.up." + name + ".beat" }
func downlinkSubject(name string) string { return "beckon.down." + name + ".word" }
func spokeInbox(name string) string      { return "beckon.down." + name + ".inbox" }

// machineIn reads a spoke's name from the subject, which the server has checked. No payload names a machine.
func machineIn(subject string) string {
	_, rest, _ := strings.Cut(strings.TrimPrefix(subject, "beckon."), ".")
	name, _, _ := strings.Cut(rest, ".")
	return name
}

// from starts each message of a spoke's.
type from struct {
	Version int `json:"version"`
	Level   int `json:"level,omitempty"`
	// Identity is its store's, and Run is new for each `serve`.
	Identity string `json:"identity"`
	Run      string `json:"run"`
	// Now is its clock's reading, from which the hub learns how to read its other times.
	Now time.Time `json:"now"`
}

func (f from) check() error {
	isID := func(s string) bool { return len(s) <= 32 && cards.CheckSessionID(s) == nil }
	if !isID(f.Identity) || !isID(f.Run) || f.Now.IsZero() {
		return errors.New("it does not say whom it is from")
	}
	return nil
}

// A beat says that a spoke is there. It is never stored, so it is never old.
type beat struct {
	from
	Leaving bool `json:"leaving,omitempty"`
	// CatchUp numbers a request to fetch what the chats hold, before a default is applied.
	CatchUp int `json:"catch_up,omitempty"`
	// Unmasked is a permission's text that the owner has asked for. It must not rest in the stream, so it goes here.
	Unmasked *unmasked `json:"unmasked,omitempty"`
}

type unmasked struct {
	Card string `json:"card"`
	Text string `json:"text"`
}

// news is what has changed on a spoke. It goes through the stream.
type news struct {
	from
	// Number grows within a run, so that older sessions never replace newer ones.
	Number   int          `json:"number"`
	Receipts []Receipt    `json:"receipts,omitempty"`
	Cards    []cards.Card `json:"cards,omitempty"`
	// Sessions has all that are live, and those of Cards.
	Sessions []cards.Session `json:"sessions,omitempty"`
	Typed    time.Time       `json:"typed,omitzero"`
	// Folders are where the owner may start a session.
	Folders []string `json:"folders,omitempty"`
	// Whole is for a card that is so long that it goes alone, and shortened.
	Whole *wholeAnswer `json:"whole,omitempty"`
	// Gone marks a spoke's last message, if it will not be back.
	Gone bool `json:"gone,omitempty"`
}

type wholeAnswer struct {
	Card string `json:"card"`
	Text string `json:"text"`
}

// A downlink is all that the hub has to say to one spoke. It is said again at each beat, so one may be lost.
type downlink struct {
	Version int `json:"version"`
	// Run is whom it is for. With none, it only asks whoever has the name for a beat.
	Run string `json:"run,omitempty"`
	// Refusal says why the spoke must stop.
	Refusal string `json:"refusal,omitempty"`

	Hub   string `json:"hub,omitempty"`
	Level int    `json:"level,omitempty"`
	Epoch string `json:"epoch,omitempty"`
	// Problem says why the hub cannot reach the owner, and HeldFor is what is left of a mute or of quiet hours.
	Problem string        `json:"problem,omitempty"`
	HeldFor time.Duration `json:"held_for,omitempty"`
	// Act is the owner's latest in the hub's DM, and ActAge how long ago that was: the two clocks may differ.
	Act    bridge.Act    `json:"act,omitzero"`
	ActAge time.Duration `json:"act_age,omitempty"`

	// Orders starts at the oldest that is unconfirmed, so they are obeyed in order. See dueOrders for files.
	Orders []cards.Order `json:"orders,omitempty"`
	// Stored has the revisions of the cards that have just been stored, and News is the number of the latest news.
	Stored   map[string]int `json:"stored,omitempty"`
	News     int            `json:"news,omitempty"`
	CaughtUp int            `json:"caught_up,omitempty"`
}

// A hubClaim is a hub saying that it is the one.
type hubClaim struct {
	Version int    `json:"version"`
	Run     string `json:"run"`
	Name    string `json:"name"`
	// Settled means that it has claimed before, and met no other.
	Settled bool `json:"settled,omitempty"`
}

func (c hubClaim) yieldsTo(other hubClaim) bool {
	if c.Settled != other.Settled {
		return other.Settled
	}
	return other.Run < c.Run
}

func encode[T any](message T) []byte {
	var data bytes.Buffer
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(message) // All of it has been JSON before, in the store.
	return data.Bytes()
}

// decode's errors repeat nothing of the message.
func decode[T any](data []byte) (message T, err error) {
	var head struct{ Version int }
	switch {
	case len(data) > maxMessage:
		return message, fmt.Errorf("it is larger than %d KiB", maxMessage>>10)
	case isTangled(data):
		return message, fmt.Errorf("it has more than %d values, or is nested more than %d deep", maxValues, maxDepth)
	case json.Unmarshal(data, &head) != nil || head.Version == 0:
		return message, errors.New("it is not a message of beckon's")
	case head.Version != version:
		return message, fmt.Errorf("it is of version %d, and this beckon speaks %d; upgrade the older one",
			head.Version, version)
	case json.Unmarshal(data, &message) != nil:
		return message, errors.New("it is malformed")
	}
	return message, nil
}

func isTangled(data []byte) bool {
	values, depth := measure(data)
	return values > maxValues || depth > maxDepth
}

// measure counts the values in JSON and how deep they lie, without building them.
func measure(data []byte) (values, depth int) {
	quoted, nesting := false, 0
	for i := 0; i < len(data); i++ {
		switch c := data[i]; {
		case c == '"':
			quoted = !quoted
		case c == '\\':
			i++
		case quoted:
		case c == ',':
			values++
		case c == '{' || c == '[':
			values++
			nesting++
			depth = max(depth, nesting)
		case c == '}' || c == ']':
			nesting--
		}
	}
	return values, depth
}

// firstBatch returns as many of the first items as fill a message, and at least one.
func firstBatch[T any](items []T) []T {
	size, values := 0, 0
	for i, item := range items {
		data := encode(item)
		more, _ := measure(data)
		size, values = size+len(data), values+more+1
		if size > batchBytes || values > batchValues {
			return items[:max(i, 1)]
		}
	}
	return items
}
