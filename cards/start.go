package cards

import (
	"slices"
	"time"

	"beckon/internal/records"
)

const (
	startPrefix    = "start/"    // ticket: Start
	startingPrefix = "starting/" // ticket, until it is over
	lastStartKey   = "last start"
)

// ErrandPatience is how long an errand that changes something may wait. After that, the owner is asked again.
const ErrandPatience = 10 * time.Minute

// Start follows a new session or a revival, on any machine, from its errand to the notice that answers it.
type Start struct {
	Ticket string `json:"ticket"`
	// Folder is set for a new session, and Resumes for a revival.
	Folder  Folder    `json:"folder,omitzero"`
	Resumes string    `json:"resumes,omitempty"`
	Asked   time.Time `json:"asked"`
	// InDoubt means that it waited too long, and that the owner has yet to say whether they still want it.
	InDoubt bool `json:"in_doubt,omitempty"`
	// Session is the one that came of it.
	Session string `json:"session,omitempty"`
}

// Machine returns the key of the machine that it is for, or "" for this one.
func (s Start) Machine() string { return Errand{Session: s.Resumes, Folder: s.Folder}.Machine() }

func (e Errand) starts() bool { return e.Kind == ErrandNew || e.Kind == ErrandRevive }

// GoesStale reports whether the owner may no longer want it after ErrandPatience.
func (e Errand) GoesStale() bool { return e.starts() || e.Kind == ErrandCommand }

func (tx *Tx) openStart(e Errand) {
	if !e.starts() {
		return
	}
	start := Start{Ticket: e.Ticket, Folder: e.Folder, Resumes: e.Session, Asked: tx.db.Now}
	tx.putForAWhile(startPrefix+e.Ticket, start)
	tx.putForAWhile(startingPrefix+e.Ticket, true)
	if e.Kind == ErrandNew {
		records.Put(tx.db, records.Meta, lastStartKey, tx.db.Now)
	}
}

// CloseStart records which session came of a start, or that none did.
func (tx *Tx) CloseStart(ticket, session string) {
	start, _ := tx.Start(ticket)
	if start.Ticket == "" {
		return
	}
	start.Session = session
	records.Put(tx.db, records.Meta, startPrefix+ticket, start)
	tx.db.Delete(records.Meta, startingPrefix+ticket)
	tx.db.RingServer()
}

// Start returns the one with this ticket, and whether its session may yet come.
func (tx *Tx) Start(ticket string) (s Start, isAwaited bool) {
	const longestRun = 5 * time.Minute
	s, _ = records.Get[Start](tx.db, records.Meta, startPrefix+ticket)
	m, isOther := tx.Machine(s.Machine())
	isRecent := tx.db.Now.Sub(s.Asked) < ErrandPatience+longestRun
	isAway := isOther && !m.Online && !m.Gone && !s.InDoubt
	return s, (isRecent || isAway) && tx.db.Has(records.Meta, startingPrefix+ticket)
}

// Starts returns those whose session may yet come, oldest first.
func (tx *Tx) Starts() (awaited []Start) {
	for _, ticket := range tx.db.Keys(records.Meta, startingPrefix, "") {
		if s, isAwaited := tx.Start(ticket); isAwaited {
			awaited = append(awaited, s)
		}
	}
	slices.SortFunc(awaited, func(a, b Start) int { return a.Asked.Compare(b.Asked) })
	return awaited
}

// LastStart returns when the owner last asked for a new session.
func (tx *Tx) LastStart() time.Time {
	at, _ := records.Get[time.Time](tx.db, records.Meta, lastStartKey)
	return at
}

// CallOff takes a start back. It reports false if its machine may have begun on it.
func (tx *Tx) CallOff(s Start) bool {
	if !s.InDoubt && !tx.dropQueued(s) {
		return false
	}
	tx.CloseStart(s.Ticket, "")
	return true
}

func (tx *Tx) dropQueued(s Start) (dropped bool) {
	if m, isOther := tx.Machine(s.Machine()); isOther {
		for _, o := range tx.Orders(m.Key()) {
			if o.Ticket == s.Ticket && !m.Online {
				_, dropped = tx.Mirrors().TakeOrder(m.Key(), o.Number, o.ID)
			}
		}
		return dropped
	}
	for _, number := range tx.db.Keys(records.Meta, errandPrefix, "") {
		e, _ := records.Get[Errand](tx.db, records.Meta, errandPrefix+number)
		if e.Ticket == s.Ticket && e.Attempts == 0 {
			tx.DropErrand(e.Number)
			return true
		}
	}
	return false
}

// TakeIfStale takes an order off a machine's queue if it is an errand that has waited too long, and returns that.
func (m Mirrors) TakeIfStale(machine string, o Order) (e Errand, isStale bool) {
	tx := m.tx
	e = Errand{Kind: o.Errand, Args: o.Text, Client: o.Client, Via: o.Via, Ticket: o.Ticket}
	if !e.GoesStale() || o.Asked.IsZero() || tx.db.Now.Sub(o.Asked) <= ErrandPatience {
		return Errand{}, false
	}
	m.TakeOrder(machine, o.Number, o.ID)
	if o.Session != "" {
		e.Session = o.Session + "@" + machine
	}
	if start, _ := tx.Start(o.Ticket); start.Ticket != "" {
		e.Folder, start.InDoubt, start.Asked = start.Folder, true, tx.db.Now
		records.Put(tx.db, records.Meta, startPrefix+o.Ticket, start)
	}
	return e, true
}
