package bridge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/text"
)

// RelayStatus is the relay's health, as `serve` last recorded it.
type RelayStatus struct {
	// Role is hub or spoke.
	Role string `json:"role"`
	Name string `json:"name"`
	URL  string `json:"url"`
	// Problem is empty if the relay works.
	Problem string `json:"problem,omitempty"`
	// Dropped counts bad messages, and LastDrop says what was wrong with the latest.
	Dropped  int    `json:"dropped"`
	LastDrop string `json:"last_drop,omitempty"`
	// A spoke has its hub's name, and the number of cards whose latest change the hub has yet to confirm.
	Hub     string `json:"hub,omitempty"`
	Pending int    `json:"pending"`
	// Machines are a hub's spokes.
	Machines []MachineStatus `json:"machines"`
}

// MachineStatus is one of a hub's spokes.
type MachineStatus struct {
	Name   string    `json:"name"`
	Online bool      `json:"online"`
	Since  time.Time `json:"since"`
	// Queued counts the owner's words that it has yet to confirm.
	Queued int `json:"queued"`
	// Replaced means that it is offline, and that another store is online under its name.
	Replaced bool `json:"replaced,omitempty"`
}

// RelayStatusOf returns nil if no relay is configured.
func RelayStatusOf(store *cards.Store, base *cards.Tx, cfg config.Config) *RelayStatus {
	tx := Extend(base)
	if !cfg.Relay.On() {
		return nil
	}
	state := tx.Relay()
	s := &RelayStatus{
		Role:     "hub",
		Name:     cfg.Relay.Name,
		URL:      cfg.Relay.URL,
		Dropped:  state.Dropped,
		LastDrop: state.LastDrop,
		Machines: machinesOf(tx),
	}
	if cfg.IsSpoke() {
		s.Role = "spoke"
		s.Hub = state.Hub
		s.Pending = len(tx.Outbox(RelayChat))
		s.Problem = tx.Link(RelayChat).SendProblem
	}
	serving := store.Serving()
	if !serving { // Nothing is known of them meanwhile.
		s.Machines = slices.DeleteFunc(s.Machines, func(m MachineStatus) bool { return m.Online })
	}
	switch {
	case !serving && state.Problem != "":
		s.Problem = "`beckon serve` is not running; when it last ran: " + state.Problem
	case !serving:
		s.Problem = "`beckon serve` is not running"
	case !state.Up:
		s.Problem = cmp.Or(state.Problem, "it has not connected yet")
	}
	return s
}

// Describe sums up a relay that works.
func (s RelayStatus) Describe() string {
	line := s.Name + " is the hub on " + s.URL
	if s.Role == "spoke" {
		line = s.Name + " reaches the hub " + s.Hub + " on " + s.URL
	}
	if s.Dropped > 0 {
		line += "; dropped " + text.Count(s.Dropped, "bad message") + ", the latest " + s.LastDrop
	}
	return line
}

func machinesOf(tx Tx) []MachineStatus {
	statuses := []MachineStatus{}
	for _, m := range tx.Machines() {
		if !m.Gone {
			words := slices.DeleteFunc(tx.Orders(m.Key()), func(o cards.Order) bool { return !o.FromOwner() })
			status := MachineStatus{Name: m.Name, Online: m.Online, Since: m.Since, Queued: len(words)}
			statuses = append(statuses, status)
		}
	}
	for i, m := range statuses {
		hasItsName := func(other MachineStatus) bool { return other.Online && other.Name == m.Name }
		statuses[i].Replaced = !m.Online && slices.ContainsFunc(statuses, hasItsName)
	}
	return statuses
}

// OutOfReach says which machines' cards a hub may be missing, or is "". Else a short list would pass for the
// whole.
func OutOfReach(base *cards.Tx) string {
	tx := Extend(base)
	machines := machinesOf(tx)
	if state := tx.Relay(); !state.Up && state.Problem != "" {
		return "The relay is down, so cards from other machines may be missing: " + state.Problem
	}
	var offline []string
	for _, m := range machines {
		if !m.Online && !m.Replaced {
			offline = append(offline, m.Name)
		}
	}
	if len(offline) == 0 {
		return ""
	}
	return "Any new cards are missing from what is offline: " + nameSome(offline)
}

func nameSome(machines []string) string {
	const most = 5
	if len(machines) > most {
		machines = append(machines[:most:most], fmt.Sprintf("and %d more", len(machines)-most))
	}
	return strings.Join(machines, ", ")
}

// Describe says how the machine stands, with any time in now's zone.
func (m MachineStatus) Describe(now time.Time) string {
	state := "online"
	if !m.Online {
		state = "offline since " + clock(m.Since, now)
	}
	if m.Replaced {
		state += " (an earlier machine of that name)"
	}
	if m.Queued > 0 {
		state += ", with " + text.Count(m.Queued, "answer") + " queued"
	}
	return state
}

// describeMachines gives a line only to those that need one.
func describeMachines(machines []MachineStatus, now time.Time) string {
	var online, lines []string
	for _, m := range machines {
		if m.Online && m.Queued == 0 {
			online = append(online, m.Name)
		} else {
			lines = append(lines, m.Name+" is "+m.Describe(now)+".")
		}
	}
	if len(online) > 0 {
		lines = append(lines, "Online: "+strings.Join(online, ", "))
	}
	return strings.Join(lines, "\n")
}

// relayed is the lines of a mirror's message that say what has yet to reach its machine, and whether it can.
func (v *view) relayed() (lines []string) {
	const recentOrders = 3
	remote, name := v.card.Remote, v.machine.Name
	if remote == nil {
		return nil
	}
	for _, o := range remote.Queued[max(0, len(remote.Queued)-recentOrders):] {
		lines = append(lines, fmt.Sprintf("%s is queued until %s confirms it.", v.ordered(o), name))
	}
	if remote.Refusal != "" {
		lines = append(lines, remote.Refusal)
	}
	open := v.card.Status == cards.StatusOpen
	switch offline := name + " is offline, since " + clock(v.machine.Since, v.now) + "."; {
	case v.machine.Gone && len(lines) == 0 && len(v.card.Mail) == 0 && v.card.Outcome == "":
		lines = append(lines, name+" has left the relay.")
	case v.machine.Online || v.machine.Gone:
	case open && !v.card.Deadline.IsZero():
		deadline := " It applies the deadline by itself; an answer that reaches it later goes as a correction."
		lines = append(lines, offline+deadline)
	case open && len(remote.Queued) == 0:
		lines = append(lines, offline+" An answer will wait until it is back.")
	case len(remote.Queued) > 0:
		lines = append(lines, offline)
	}
	if open && remote.ID != v.card.ID {
		lines = append(lines, "On "+name+" itself, this card's id is "+remote.ID+".")
	}
	return lines
}

func (v *view) ordered(o cards.Order) string {
	const quoteLen = 200
	switch o.Kind {
	case cards.OrderChoose, cards.OrderSeveral:
		labels := make([]string, len(o.Options))
		for i, key := range o.Options {
			labels[i] = labelOf(v.card, key)
		}
		return "Your choice, " + text.Clip(strings.Join(labels, ", "), v.room) + ","
	case cards.OrderCancel:
		return "Cancelling it"
	case cards.OrderUnmask:
		return "Your request for the unmasked text"
	case cards.OrderHalt:
		return "The stop"
	case cards.OrderResume:
		return "The resume"
	case cards.OrderSendBack:
		return "Sending it back"
	case cards.OrderRevoke:
		return "Taking them back"
	case cards.OrderParcel:
		if len(o.Parcel.Files) > 0 {
			return "Your message with " + text.Count(len(o.Parcel.Files), "file")
		}
	}
	return "“" + text.Clip(text.Line(o.Text), min(v.room, quoteLen)) + "”"
}
