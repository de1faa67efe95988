package bridge

import (
	"cmp"
	"slices"
	"time"

	"beckon/cards"
	"beckon/config"
)

// Status is what `beckon status` shows.
type Status struct {
	Serving bool `json:"serving"`
	// Problem says why no card can be sent at all.
	Problem    string          `json:"problem,omitempty"`
	Mode       config.Mode     `json:"mode"`
	Chats      []ChatStatus    `json:"chats"`
	MutedUntil time.Time       `json:"muted_until,omitzero"`
	Off        cards.Pauses    `json:"off"`
	OpenCards  int             `json:"open_cards"`
	Sessions   []SessionStatus `json:"sessions"`
	Relay      *RelayStatus    `json:"relay,omitempty"`
}

// ChatStatus is one chat's health, as the server last recorded it.
type ChatStatus struct {
	Name      string `json:"name"`
	Receiving bool   `json:"receiving"`
	Problem   string `json:"problem,omitempty"`
}

// StatusOf reads the status from the store alone.
func StatusOf(store *cards.Store, base *cards.Tx, cfg config.Config) (s Status, err error) {
	tx := Extend(base)
	s = Status{
		Serving:   store.Serving(),
		Mode:      cfg.Mode,
		Chats:     []ChatStatus{},
		Sessions:  Sessions(store, tx.Tx),
		OpenCards: len(tx.OpenCards()),
	}
	if !s.Serving || !cfg.HasChat() && !cfg.Web.On() {
		s.Problem = WhyUnserved(cfg)
	}
	for _, link := range tx.Links() {
		if link.Address == RelayChat {
			continue
		}
		deaf := WhyDeaf(link)
		if !s.Serving {
			deaf = "not being served"
		}
		problem := cmp.Or(deaf, link.SendProblem)
		s.Chats = append(s.Chats, ChatStatus{Name: link.Name, Receiving: deaf == "", Problem: problem})
	}
	if until := tx.MutedUntil(); until.After(store.Now()) {
		s.MutedUntil = until
	}
	s.Relay = RelayStatusOf(store, tx.Tx, cfg)
	s.Off, err = store.Pauses()
	return s, err
}

// WhyDeaf says why a running server gets no events from a chat, or returns "" if it does.
func WhyDeaf(link Link) string {
	switch {
	case !link.Receiving:
		return "not receiving: " + cmp.Or(link.Problem, "it has not connected yet")
	case time.Since(link.Heard) > 3*heartbeat:
		return "`beckon serve` has shown no sign of life for " + span(time.Since(link.Heard))
	}
	return ""
}

// SessionStatus is a live session, as `status` shows it.
type SessionStatus struct {
	ID     string `json:"id"`
	Agent  string `json:"agent"`
	Repo   string `json:"repo"`
	Branch string `json:"branch"`
	Task   string `json:"task"`
	// State is working, idle, waiting (on a card or at the desk), halted, off, or offline (its machine is).
	State      string    `json:"state"`
	LastActive time.Time `json:"last_active"`
	// Machine is set if it runs on another.
	Machine string `json:"machine,omitempty"`

	session cards.Session
}

// Sessions returns the live sessions, the most recently active first. It first ends those that have died.
func Sessions(store *cards.Store, base *cards.Tx) []SessionStatus {
	tx := Extend(base)
	for _, s := range tx.LiveSessions() {
		tx.CheckAlive(s.Origin.Session)
	}
	pauses, _ := store.Pauses() // If that file is damaged, beckon counts as on.
	asks := map[string]bool{}
	hasDialog := map[string]bool{}
	statuses := []SessionStatus{}
	for _, c := range tx.OpenCards() {
		id := c.Origin.Session
		asks[id] = asks[id] || !c.Steered()
		hasDialog[id] = hasDialog[id] || c.Kind == cards.Dialog
	}
	for _, s := range tx.LiveSessions() {
		o := s.Origin
		status := SessionStatus{
			ID:         o.Session,
			Agent:      o.Agent,
			Repo:       o.Repo,
			Branch:     o.Branch,
			Task:       o.Task,
			LastActive: store.ActiveAt(s),
			session:    s,
		}
		machine, remote := tx.Machine(s.Machine())
		status.Machine = machine.Name
		switch {
		case remote && !machine.Online:
			status.State = "offline"
		case s.Off || !remote && pauses.Covers(o.Dir):
			status.State = "off"
		case s.Halted:
			status.State = "halted"
		case hasDialog[o.Session] || s.WaitsAtDesk() || asks[o.Session] && !s.Working:
			status.State = "waiting"
		case s.Working || s.Background:
			status.State = "working"
		default:
			status.State = "idle"
		}
		statuses = append(statuses, status)
	}
	slices.SortStableFunc(statuses, func(a, b SessionStatus) int { return b.LastActive.Compare(a.LastActive) })
	return statuses
}

func liveOf(statuses []SessionStatus) (sessions []cards.Session) {
	for _, s := range statuses {
		sessions = append(sessions, s.session)
	}
	return sessions
}
