package cards

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"beckon/internal/records"
	"beckon/internal/sys/text"
)

// ErrandKind says what an errand asks for.
type ErrandKind string

// The kinds of errand, each with what its Args hold.
const (
	ErrandDiff    ErrandKind = "diff"    // A path, or nothing.
	ErrandFile    ErrandKind = "file"    // A path.
	ErrandNew     ErrandKind = "new"     // The task.
	ErrandRevive  ErrandKind = "revive"  // Words to go on with, or nothing.
	ErrandCommand ErrandKind = "command" // The client's own command, such as "/compact".

	// errandRevoke is done at once and never queued, but its notice answers the owner as an errand's does.
	errandRevoke ErrandKind = "revoke"
)

// Errand is work that the owner has asked for, and that only one machine can do, outside any transaction.
// `serve` there carries it out, and raises a notice with the result or the refusal.
type Errand struct {
	Kind ErrandKind `json:"kind"`
	// Session is whom it is about. An errand with none has a Folder, as [Tx.FindFolders] gave it.
	Session string `json:"session,omitempty"`
	Folder  Folder `json:"folder,omitzero"`
	// Args is masked wherever it lasts, and [Tx.NextErrand] returns it as typed.
	Args string `json:"args,omitempty"`
	// Client is the agent to start, if the owner named one.
	Client string `json:"client,omitempty"`
	Via    string `json:"via"`
	// Ticket joins it to its notice, across the relay too. The store makes one if there is none.
	Ticket string `json:"ticket,omitempty"`

	// The store sets the fields below.

	Number int `json:"number,omitempty"`
	// Asked is when it was queued on this machine.
	Asked time.Time `json:"asked,omitzero"`
	// Attempts counts how often it has been begun.
	Attempts int `json:"attempts,omitempty"`
}

const (
	errandPrefix = "errand/" // number: Errand
	mostErrands  = 50
)

func errandKey(number int) string { return fmt.Sprintf("%s%020d", errandPrefix, number) }

// Machine returns the key of the machine that the errand is for, or "" for this one.
func (e Errand) Machine() string {
	if e.Session == "" {
		return e.Folder.Machine
	}
	return machineOf(e.Session)
}

// Request queues an errand. One for another machine waits in the hub until that machine has it.
func (tx *Tx) Request(e Errand) error {
	e.Ticket = cmp.Or(e.Ticket, rand.Text())
	if err := tx.queueErrand(e); err != nil {
		return err
	}
	tx.openStart(e)
	return nil
}

func (tx *Tx) queueErrand(e Errand) error {
	_, known := tx.Session(e.Session)
	switch {
	case e.Session == "" && e.Folder.Path == "":
		return errors.New("that needs a session or a folder")
	case e.Session != "" && !known:
		return errors.New("that session is not known any more")
	case text.Len(e.Args) > MaxReplyLen:
		return CheckReply(e.Args)
	case e.Machine() != "":
		return tx.forwardErrand(e)
	case len(tx.db.Keys(records.Meta, errandPrefix, "")) >= mostErrands:
		return fmt.Errorf("%d requests are waiting already", mostErrands)
	}
	e.Number, e.Asked, e.Attempts = tx.db.Count("errands"), tx.db.Now, 0
	e.Args = tx.db.KeepTyped(errandKey(e.Number), e.Args)
	records.Put(tx.db, records.Meta, errandKey(e.Number), e)
	tx.db.RingServer()
	return nil
}

func (tx *Tx) forwardErrand(e Errand) error {
	m, _ := tx.Machine(e.Machine())
	o := Order{Kind: OrderErrand, Errand: e.Kind, Folder: e.Folder.Path, Text: e.Args, Via: e.Via}
	o.Client = e.Client
	o.Ticket, o.Asked = e.Ticket, tx.db.Now
	o.Session, _, _ = strings.Cut(e.Session, "@")
	if err := m.checkTakes(o); err != nil {
		return err
	}
	tx.queue(Card{Remote: &Remote{Machine: m.Key()}}, o)
	return nil
}

// NextErrand returns the oldest that this machine has yet to finish.
func (tx *Tx) NextErrand() (e Errand, found bool) {
	return tx.NextErrandWhere(func(ErrandKind) bool { return true })
}

// NextErrandWhere returns the oldest of the wanted kinds that this machine has yet to finish.
func (tx *Tx) NextErrandWhere(wanted func(ErrandKind) bool) (e Errand, found bool) {
	for _, number := range tx.db.Keys(records.Meta, errandPrefix, "") {
		e, found = records.Get[Errand](tx.db, records.Meta, errandPrefix+number)
		if found && wanted(e.Kind) {
			e.Args = tx.db.Typed(errandKey(e.Number), e.Args)
			return e, true
		}
	}
	return Errand{}, false
}

// BeginErrand counts an attempt, so that one which a crash cuts short is known afterwards.
func (tx *Tx) BeginErrand(number int) {
	if e, found := records.Get[Errand](tx.db, records.Meta, errandKey(number)); found {
		e.Attempts++
		records.Put(tx.db, records.Meta, errandKey(number), e)
	}
}

// FinishErrand raises the notice that answers an errand, and takes the errand off the queue.
// Of the notice, only the content is needed.
func (tx *Tx) FinishErrand(e Errand, notice Card) error {
	notice.Kind, notice.Urgency, notice.Solicited = Notice, Low, true
	notice.Errand, notice.For, notice.Ticket = e.Kind, e.Via, e.Ticket
	if notice.Origin.Session == "" {
		notice.Origin.Session = e.Session
	}
	if _, err := tx.Raise(notice); err != nil {
		return err
	}
	tx.DropErrand(e.Number)
	return nil
}

// DropErrand takes an errand off the queue, when the owner is answered in another way.
func (tx *Tx) DropErrand(number int) {
	tx.db.Delete(records.Meta, errandKey(number))
	tx.db.DropTyped(errandKey(number))
}
