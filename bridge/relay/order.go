package relay

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"beckon/bridge"
	"beckon/cards"
	"beckon/internal/records"
	"beckon/internal/sys/text"
)

// Receipt says what came of an order.
type Receipt struct {
	Number int    `json:"number"`
	ID     string `json:"id"`
	// Card is the one that shows the effect.
	Card string `json:"card,omitempty"`
	// Refusal says why it had none. Late means that the card had already been decided.
	Refusal string `json:"refusal,omitempty"`
	Late    bool   `json:"late,omitempty"`
	// unknown stands in for the receipt of a machine that has been given up on.
	unknown bool
}

// Confirm takes an order off a machine's queue. If it was refused, the owner is told where they gave it.
func (tx Tx) Confirm(m cards.Machine, r Receipt) {
	o, taken := tx.Mirrors().TakeOrder(m.Key(), r.Number, r.ID)
	if !taken {
		return
	}
	refusal := tx.refusalIn(m, r)
	if o.Kind == cards.OrderErrand && refusal != "" { // It has no card, and its result would have come as one.
		tx.CloseStart(o.Ticket, "")
		tx.noteIn(o.Via, bridge.Note{Text: "Your “" + string(o.Errand) + "” for " + m.Name + ": " + refusal})
	}
	c, err := tx.Card(o.Mirror)
	if err != nil || !o.FromOwner() {
		return
	}
	c.Remote.Queued = slices.DeleteFunc(c.Remote.Queued, func(other cards.Order) bool { return other.ID == o.ID })
	if refusal != "" {
		c.Remote.Refusal = refusal
		tx.noteIn(o.Via, bridge.Note{Card: c.ID, Text: refusal + " #" + c.ID})
	}
	tx.Mirrors().Save(&c)
}

// refusalIn returns what to tell the owner of a receipt, or "" if the order was carried out.
func (tx Tx) refusalIn(m cards.Machine, r Receipt) string {
	const refusalLen = 200
	switch {
	case r.unknown:
		return m.Name + " left the relay without confirming it, so it may or may not have been used."
	case r.Refusal == "":
		return ""
	case r.Late:
		return "Too late: this card had already closed on " + m.Name + ", so that was not used."
	}
	return "That was not used: " + tx.Records().Short(r.Refusal, refusalLen) + "."
}

func (tx Tx) noteIn(chat string, note bridge.Note) {
	for _, link := range tx.Links() {
		if link.Name == chat {
			tx.AddNote(link.Address, note)
		}
	}
}

// Obey carries out a hub's order, by the same rules as if the owner had given it here.
// Given the order again, it only returns the same receipt.
func (tx Tx) Obey(o cards.Order) Receipt {
	db := tx.Records()
	key := bridge.RelayChat + "/" + text.Clip(o.ID, maxNameLen)
	if r, seen := records.Get[Receipt](db, records.Seen, key); seen {
		return r
	}
	db.Now = db.Now.Add(time.Nanosecond) // So that orders which come together keep their order in time.
	about, _ := tx.Card(o.Card)          // A command has none, and names its session itself.
	before, _ := tx.Session(cmp.Or(o.Session, about.Origin.Session))
	c, err := tx.carryOut(o)
	if o.KeepsHalt && before.Halted {
		tx.EditSession(before.Origin.Session, func(s *cards.Session) { s.Halted = true })
	}
	r := Receipt{Number: o.Number, ID: o.ID, Card: c.ID, Late: errors.Is(err, cards.ErrClosed)}
	if err != nil {
		r.Refusal = err.Error()
	}
	records.Put(db, records.Seen, key, r)
	db.PruneLater(records.Seen, key, tx.Now())
	return r
}

func (tx Tx) carryOut(o cards.Order) (c cards.Card, err error) {
	via := tx.cleanName(o.Via)
	o.Parcel.Text = o.Text
	switch {
	case via == "":
		return c, errors.New("the order does not say where it was given")
	case o.Kind == cards.OrderSent:
		tx.RecordSent(o.Card, via, o.Silent)
		return c, nil
	case o.Kind == cards.OrderChoose && len(o.Options) == 1:
		return tx.Choose(o.Card, o.Options[0], via)
	case o.Kind == cards.OrderSeveral:
		return tx.ChooseSeveral(o.Card, o.Options, via)
	case o.Kind == cards.OrderWrite:
		return tx.Write(o.Card, o.Text, via)
	case o.Kind == cards.OrderCancel:
		return tx.Cancel(o.Card, o.Text, via)
	case o.Kind == cards.OrderUnmask:
		return tx.AskUnmasked(o.Card, via)
	case o.Kind == cards.OrderSendBack:
		return tx.SendBackAsSeen(o.Card, via, o.Objection)
	case o.Kind == cards.OrderErrand:
		return c, tx.Request(tx.errandOf(o, via))
	case o.Kind == cards.OrderParcel && o.Card != "":
		return tx.WriteParcel(o.Card, o.Parcel, via)
	case o.Kind == cards.OrderParcel:
		c, err = tx.TellParcel(o.Session, o.Parcel, via)
	case o.Kind == cards.OrderRevoke:
		c, err = tx.TakeBackGrants(o.Session, via)
	case o.Kind == cards.OrderTell:
		c, err = tx.Tell(o.Session, o.Text, via)
	case o.Kind == cards.OrderHalt:
		c, err = tx.Halt(o.Session, via)
	case o.Kind == cards.OrderResume:
		c, err = tx.Resume(o.Session, via)
	default:
		return c, errors.New("that machine's beckon does not know this order; upgrade it")
	}
	if err == nil {
		c.Mirror = tx.cleanName(o.Mirror)
		tx.Mirrors().Save(&c)
	}
	return c, err
}

func (tx Tx) errandOf(o cards.Order, via string) cards.Errand {
	const pathLen = 500
	return cards.Errand{
		Kind:    cards.ErrandKind(tx.cleanName(string(o.Errand))),
		Session: o.Session,
		Folder:  cards.Folder{Path: text.Clip(o.Folder, pathLen)},
		Args:    o.Text,
		Client:  tx.cleanName(o.Client),
		Via:     via,
		Ticket:  text.Clip(o.Ticket, maxNameLen),
	}
}
