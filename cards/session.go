package cards

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"beckon/internal/proc"
	"beckon/internal/text"
)

// Session is what every process may know about one run of an agent.
type Session struct {
	// Origin.Session is its id.
	Origin Origin `json:"origin"`
	// Client is the agent's process. Its death ends the session.
	Client proc.Process `json:"client,omitzero"`
	// Unattended is a run with nobody at its terminal, such as `claude -p`.
	Unattended bool `json:"unattended,omitempty"`
	// Halted stops the session until the owner's next prompt or reply.
	Halted bool `json:"halted,omitempty"`
	// Ended is when it ended, or zero while it runs. Its mail waits for a resume.
	Ended time.Time `json:"ended,omitzero"`
}

// CheckSessionID refuses an id that could not safely be a file's name.
func CheckSessionID(id string) error {
	const maxLen = 128
	unsafe := func(r rune) bool {
		return r != '-' && r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	}
	if id == "" || len(id) > maxLen || strings.ContainsFunc(id, unsafe) {
		return fmt.Errorf("%q is not a session id: expected 1 to %d letters, digits, - or _", text.Clip(id, 40), maxLen)
	}
	return nil
}

// SessionDir is the folder for a session's own files. The id must pass CheckSessionID.
func (s *Store) SessionDir(id string) string { return filepath.Join(s.dir, "sessions", id) }

// SessionBell is the file that changes when the session has a reason to look in the store.
func (s *Store) SessionBell(id string) string { return filepath.Join(s.SessionDir(id), "bell") }

// RingSession rings a session's bell once the transaction has succeeded.
func (tx *Tx) RingSession(id string) {
	if id != "" {
		tx.ring(tx.store.SessionBell(id))
	}
}

// Session returns a session, if a hook has reported it.
func (tx *Tx) Session(id string) (s Session, known bool) { return get[Session](tx, sessionsBucket, id) }

// LiveSessions returns the sessions that have not ended.
func (tx *Tx) LiveSessions() []Session {
	var live []Session
	for _, id := range tx.keys(liveBucket, "", "") {
		s, _ := tx.Session(id)
		live = append(live, s)
	}
	return live
}

// Attend records that a session is running, for the first time or again. Its
// halt stands, and so does any part of its origin that is not given.
func (tx *Tx) Attend(origin Origin, client proc.Process, unattended bool) Session {
	before, _ := tx.Session(origin.Session)
	s := Session{
		Origin: tx.store.cleanOrigin(origin).filledFrom(before.Origin),
		Client: client, Unattended: unattended, Halted: before.Halted,
	}
	tx.saveSession(before, s)
	return s
}

// SetHalted halts a session, or lets it go on.
func (tx *Tx) SetHalted(id string, halted bool) {
	if before, known := tx.Session(id); known && before.Halted != halted {
		s := before
		s.Halted = halted
		tx.saveSession(before, s)
		tx.RingSession(id)
	}
}

// EndSession closes a session's alerts. Its decisions stay open, and its mail waits for a resume.
func (tx *Tx) EndSession(id string) {
	before, known := tx.Session(id)
	if !known || !before.Ended.IsZero() {
		return
	}
	for _, c := range tx.OpenCardsOf(id) {
		if c.Kind == Alert {
			tx.cancel(&c, "That session has ended.")
		}
	}
	s := before
	s.Ended = tx.now
	tx.saveSession(before, s)
}

// EndDeadSessions ends each session whose client has died without saying so.
func (tx *Tx) EndDeadSessions() {
	for _, s := range tx.LiveSessions() {
		if s.Client.Dead() {
			tx.EndSession(s.Origin.Session)
		}
	}
}

func (tx *Tx) saveSession(before, s Session) {
	if s == before {
		return
	}
	id := s.Origin.Session
	put(tx, sessionsBucket, id, s)
	tx.index(liveBucket, id, s.Ended.IsZero())
	if s.Halted == before.Halted && s.Ended.Equal(before.Ended) {
		return
	}
	// The messages of these cards say whether the session is halted or has ended.
	for _, c := range tx.OpenCardsOf(id) {
		tx.save(&c)
	}
	for _, c := range tx.withUnread(id) {
		tx.save(&c)
	}
}

// NoteTyping records that the owner has just typed a prompt, and so is at the desk.
func (tx *Tx) NoteTyping() { put(tx, metaBucket, "typed", tx.now) }

// LastTyping returns when the owner last typed a prompt in any session.
func (tx *Tx) LastTyping() time.Time {
	at, _ := get[time.Time](tx, metaBucket, "typed")
	return at
}

func (o Origin) filledFrom(known Origin) Origin {
	if o.Repo == "" {
		o.Repo, o.Branch = known.Repo, known.Branch
	}
	o.Host, o.Agent, o.Task = cmp.Or(o.Host, known.Host), cmp.Or(o.Agent, known.Agent), cmp.Or(o.Task, known.Task)
	return o
}
