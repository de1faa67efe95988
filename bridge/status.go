package bridge

import (
	"slices"
	"time"

	"beckon/cards"
)

// SessionStatus is a live session, as `status` shows it.
type SessionStatus struct {
	ID     string `json:"id"`
	Agent  string `json:"agent"`
	Repo   string `json:"repo"`
	Branch string `json:"branch"`
	Task   string `json:"task"`
	// State is working, idle, waiting (on an open card), halted or off.
	State      string    `json:"state"`
	LastActive time.Time `json:"last_active"`

	session cards.Session
}

// Sessions returns the live sessions, the most recently active first. It first ends those that have died.
func Sessions(store *cards.Store, tx *cards.Tx) []SessionStatus {
	for _, s := range tx.LiveSessions() {
		tx.CheckAlive(s.Origin.Session)
	}
	pauses, _ := store.Pauses() // If that file is damaged, beckon counts as on.
	open, statuses := tx.OpenCards(), []SessionStatus{}
	for _, s := range tx.LiveSessions() {
		o := s.Origin
		status := SessionStatus{ID: o.Session, Agent: o.Agent, Repo: o.Repo, Branch: o.Branch, Task: o.Task, LastActive: store.LastActivity(o.Session), session: s}
		blocks := func(c cards.Card) bool {
			return c.Origin.Session == o.Session && (c.Kind == cards.Dialog || !s.Working)
		}
		switch {
		case pauses.Covers(o.Dir):
			status.State = "off"
		case s.Halted:
			status.State = "halted"
		case slices.ContainsFunc(open, blocks):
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
