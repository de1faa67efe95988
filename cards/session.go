package cards

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"time"

	"beckon/internal/records"
	"beckon/internal/sys/proc"
	"beckon/internal/sys/text"
)

// Session is what every process may know about one run of an agent.
type Session struct {
	// Origin.Session is its id.
	Origin Origin `json:"origin"`
	// Client is the agent's process. Its death ends the session.
	Client proc.Process `json:"client,omitzero"`
	// Unattended is a run with nobody at its terminal, such as `claude -p`.
	Unattended bool `json:"unattended,omitempty"`
	// NoWake means that mail cannot start a turn in it: once it is idle, mail waits for a typed prompt.
	NoWake bool `json:"no_wake,omitempty"`
	// Halted stops the session until the owner's next prompt or reply.
	Halted bool `json:"halted,omitempty"`
	// HaltCard is the card that the latest halt came from, whose message says whether it stands.
	HaltCard string `json:"halt_card,omitempty"`
	// Continues is when beckon will have it go on after a usage limit, even if it has ended by then.
	Continues time.Time `json:"continues,omitzero"`
	// Typed is when the owner last typed a prompt in it.
	Typed time.Time `json:"typed,omitzero"`
	// Began is when a hook first reported it.
	Began time.Time `json:"began,omitzero"`
	// Ended is when it ended, or zero while it runs. Its mail waits for a resume.
	Ended time.Time `json:"ended,omitzero"`

	// Working is set from a turn's start to its end, and Background while work goes on after that.
	Working    bool `json:"working,omitempty"`
	Background bool `json:"background,omitempty"`
	// Question is what its last turn ended on, kept in case the owner turns out to be away.
	Question string `json:"question,omitempty"`
	// Untold is the same for a turn that ended on no question.
	Untold Untold `json:"untold,omitzero"`
	// Desk is set from a dialog that only the desk can answer until the agent is seen to go on.
	Desk DeskWait `json:"desk,omitzero"`
	// Silence is the last activity that the owner has been told about being the last.
	Silence time.Time `json:"silence,omitzero"`
	// Allowed has a digest of each command that the owner has allowed for the rest of the session.
	Allowed []string `json:"allowed,omitempty"`
	// Grants are the kinds of call that the owner has allowed for as long.
	Grants []Grant `json:"grants,omitempty"`

	// Only a session on another machine has these: when a hook of it last ran, whether beckon is off there,
	// what it was doing then, and how long its Allowed is.
	Active       time.Time `json:"active,omitzero"`
	Off          bool      `json:"off,omitempty"`
	Activity     *Activity `json:"activity,omitempty"`
	AllowedCount int       `json:"allowed_count,omitempty"`
}

// GrantNames lists what the owner has allowed for the rest of the session.
func (s Session) GrantNames() (names []string) {
	for _, grant := range s.Grants {
		names = append(names, text.Line(grant.String()))
	}
	if exact := max(len(s.Allowed), s.AllowedCount); exact > 0 {
		names = append(names, text.Count(exact, "exact command"))
	}
	return names
}

// CheckSessionID refuses an id that could not safely be a file's name.
func CheckSessionID(id string) error {
	const maxLen = 128
	unsafe := func(r rune) bool {
		isLetter := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
		isDigit := '0' <= r && r <= '9'
		return !isLetter && !isDigit && r != '-' && r != '_'
	}
	if id == "" || len(id) > maxLen || strings.ContainsFunc(id, unsafe) {
		return fmt.Errorf("%q is not a session id: expected 1 to %d letters, digits, - or _", text.Clip(id, 40), maxLen)
	}
	return nil
}

// SessionDir is the folder for a session's own files. The id must pass CheckSessionID.
func (s *Store) SessionDir(id string) string { return s.file.Dir.Session(id).Dir() }

// SessionBell is the file that changes when the session has a reason to look in the store.
func (s *Store) SessionBell(id string) string { return s.file.Dir.Session(id).Bell() }

// RingSession rings a session's bell once the transaction has succeeded.
func (tx *Tx) RingSession(id string) {
	if id != "" && machineOf(id) == "" {
		tx.db.Ring(tx.store.SessionBell(id))
	}
}

// Session returns a session, if a hook has reported it.
func (tx *Tx) Session(id string) (s Session, known bool) {
	return records.Get[Session](tx.db, records.Sessions, id)
}

// LiveSessions returns the sessions that have not ended.
func (tx *Tx) LiveSessions() []Session {
	var live []Session
	for _, id := range tx.db.Keys(records.Live, "", "") {
		s, _ := tx.Session(id)
		live = append(live, s)
	}
	return live
}

// Sessions returns all that are kept, live or ended.
func (tx *Tx) Sessions() (all []Session) {
	for _, id := range tx.db.Keys(records.Sessions, "", "") {
		s, _ := tx.Session(id)
		all = append(all, s)
	}
	return all
}

// LastTurnover returns when a session last began or ended.
func (tx *Tx) LastTurnover() time.Time {
	at, _ := records.Get[time.Time](tx.db, records.Meta, "turnover")
	return at
}

// RegisterSession records that a session is running, for the first time or again. Any
// part of its origin that is not given stays as it was.
func (tx *Tx) RegisterSession(origin Origin, client proc.Process, unattended bool) {
	before, known := tx.Session(origin.Session)
	s := before
	if !known {
		s.Began = tx.db.Now
	}
	s.Origin = tx.store.cleanOrigin(origin).filledFrom(before.Origin)
	s.Client, s.Unattended, s.Ended = client, unattended, time.Time{}
	tx.saveSession(before, s)
}

// RenewTask has a card name its session's present task.
func (tx *Tx) RenewTask(id string) {
	c, err := tx.Card(id)
	if s, known := tx.Session(c.Origin.Session); err == nil && known && c.Origin.Task != s.Origin.Task {
		c.Origin.Task = s.Origin.Task
		tx.save(&c)
	}
}

// EditSession changes a session, if it is known.
func (tx *Tx) EditSession(id string, edit func(*Session)) {
	if before, known := tx.Session(id); known {
		s := before
		edit(&s)
		if s.Question != before.Question {
			s.Question = tx.db.Clean(s.Question)
		}
		tx.saveSession(before, s)
	}
}

// LastActivity returns when a hook of the session last ran.
func (s *Store) LastActivity(session string) (last time.Time) {
	entries, _ := os.ReadDir(s.SessionDir(session))
	for _, entry := range entries {
		// Each tool call rewrites a state file, which spares it a write to the store.
		info, err := entry.Info()
		if err == nil && filepath.Ext(entry.Name()) == ".json" && info.ModTime().After(last) {
			last = info.ModTime()
		}
	}
	return last
}

// ActiveAt is LastActivity for a session on any machine.
func (s *Store) ActiveAt(session Session) time.Time {
	if session.Machine() != "" {
		return session.Active
	}
	return s.LastActivity(session.Origin.Session)
}

// RecordTyping records that the owner has just typed a prompt in a session, and so is at the desk.
func (tx *Tx) RecordTyping(session string) {
	tx.RecordAtDesk(tx.db.Now)
	tx.dropContinuation(session, "It will not be continued: you have typed a prompt in it since.")
	tx.EditSession(session, func(s *Session) { s.Typed = tx.db.Now })
}

// RecordAtDesk records that the owner was at the desk at a moment.
func (tx *Tx) RecordAtDesk(at time.Time) { records.Put(tx.db, records.Meta, "typed", at) }

// LastTyping returns when the owner last typed a prompt in any session.
func (tx *Tx) LastTyping() time.Time {
	at, _ := records.Get[time.Time](tx.db, records.Meta, "typed")
	return at
}

// HaltFor halts a card's session because of that card.
func (tx *Tx) HaltFor(c Card) {
	tx.recordGiven(stoppedPrefix + c.Origin.Session)
	tx.dropContinuation(c.Origin.Session, stoppedFirst)
	tx.EditSession(c.Origin.Session, func(s *Session) { s.Halted, s.HaltCard = true, c.ID })
}

// LiftHalt lets a session go on, unless what lifts the halt was said before it.
func (tx *Tx) LiftHalt(id string) {
	if !tx.isGivenSince(stoppedPrefix + id) {
		tx.EditSession(id, func(s *Session) { s.Halted = false })
	}
}

// EndSession closes a session's alerts and dialogs. Its decisions stay open, and its mail waits for a resume.
func (tx *Tx) EndSession(id string) {
	const why = "That session has ended."
	before, known := tx.Session(id)
	if !known || !before.Ended.IsZero() {
		return
	}
	for _, c := range tx.OpenCardsOf(id) {
		if c.Kind == Alert {
			tx.cancel(&c, why)
		}
	}
	for _, c := range tx.Dialogs(id) {
		tx.EndDialog(c.ID, why)
	}
	tx.EndDeskWait(id, why)
	tx.EditSession(id, func(s *Session) {
		if !s.Unattended { // Whoever closed it saw its last turn. An unattended run ends by itself.
			s.Untold = Untold{}
		}
		s.Ended = tx.db.Now
		s.Client = proc.Process{}
		s.Working, s.Background = false, false
		s.Question = ""
		s.Allowed, s.Grants = nil, nil
	})
	tx.db.PruneLater(records.Sessions, id, tx.db.Now)
}

// CheckAlive ends the session, with a notice, if its client has died without
// saying so. It also ends each dialog whose hook has died.
func (tx *Tx) CheckAlive(id string) {
	if s, _ := tx.Session(id); s.Client.Dead() {
		notice := Card{Kind: Notice, Title: "The session died in the middle of a turn", Origin: s.Origin}
		if !s.Working && !s.Background {
			notice.Title, notice.Urgency = "The session died while it was idle", Low
		}
		tx.EndSession(id)
		_, _ = tx.Raise(notice) // Nothing in it can be refused.
	}
	for _, c := range tx.Dialogs(id) {
		if !c.Prompt.Delivered && c.Prompt.Hook.Dead() {
			tx.EndDialog(c.ID, dialogGone)
		}
	}
}

func (tx *Tx) saveSession(before, s Session) {
	if reflect.DeepEqual(s, before) {
		return
	}
	id := s.Origin.Session
	records.Put(tx.db, records.Sessions, id, s)
	tx.db.Index(records.Meta, untoldPrefix+id, !s.Untold.At.IsZero())
	if tx.db.Has(records.Live, id) != s.Ended.IsZero() {
		tx.db.Index(records.Live, id, s.Ended.IsZero())
		records.Put(tx.db, records.Meta, "turnover", tx.db.Now)
	}
	sameReach := s.NoWake == before.NoWake && (!s.NoWake || s.Working == before.Working)
	if s.Halted == before.Halted && s.HaltCard == before.HaltCard && s.Ended.Equal(before.Ended) && sameReach {
		return
	}
	if s.Halted != before.Halted {
		tx.RingSession(id)
	}
	// The messages of these cards say whether the session is halted, has ended, or cannot be woken.
	for _, c := range tx.OpenCardsOf(id) {
		tx.save(&c)
	}
	for _, c := range append(tx.withUnread(id), tx.Cards([]string{before.HaltCard})...) {
		tx.save(&c)
	}
}

func (o Origin) filledFrom(known Origin) Origin {
	if o.Repo == "" {
		o.Repo, o.Branch, o.Dir, o.Depth = known.Repo, known.Branch, known.Dir, known.Depth
	}
	o.Host = cmp.Or(o.Host, known.Host)
	o.Agent = cmp.Or(o.Agent, known.Agent)
	o.Task = cmp.Or(o.Task, known.Task)
	return o
}
