package cards

import (
	"crypto/rand"
	"fmt"
	"slices"
	"strings"
	"time"

	"beckon/internal/records"
)

// OrderKind says what an order asks for.
type OrderKind string

// The kinds of order, each named for the method that carries it out.
const (
	OrderChoose  OrderKind = "choose"
	OrderSeveral OrderKind = "choose several"
	OrderWrite   OrderKind = "write"
	OrderCancel  OrderKind = "cancel"
	OrderTell    OrderKind = "tell"
	OrderHalt    OrderKind = "halt"
	OrderResume  OrderKind = "resume"
	OrderUnmask  OrderKind = "unmask"
	// These need a machine of LevelFiles.
	OrderParcel   OrderKind = "parcel"
	OrderSendBack OrderKind = "send back"
	OrderErrand   OrderKind = "errand"
	OrderRevoke   OrderKind = "revoke"
	// OrderSent does not come from the owner. It reports that a chat has shown the card.
	OrderSent OrderKind = "sent"
)

// Order is what the owner said, on its way from the hub to the machine that it is for.
// The hub keeps it until that machine's Receipt comes.
type Order struct {
	// Number is its place in the hub's queue. ID is what the machine knows it by.
	Number int       `json:"number"`
	ID     string    `json:"id"`
	Kind   OrderKind `json:"kind"`
	// Card and Session are named as on that machine, and Mirror as on the hub.
	Card    string `json:"card,omitempty"`
	Session string `json:"session,omitempty"`
	Mirror  string `json:"mirror"`

	Options []string `json:"options,omitempty"`
	Text    string   `json:"text,omitempty"`
	Via     string   `json:"via"`
	Silent  bool     `json:"silent,omitempty"`
	// Parcel is all of one but its Text. Objection means that the owner saw the one on the report that they sent back.
	Parcel    Parcel `json:"parcel,omitzero"`
	Objection bool   `json:"objection,omitempty"`
	// An errand has no Mirror, and its Args are in Text.
	Errand ErrandKind `json:"errand,omitempty"`
	Folder string     `json:"folder,omitempty"`
	Client string     `json:"client,omitempty"`
	// Ticket is the errand's, and Asked is when it was queued, by the hub's clock.
	Ticket string    `json:"ticket,omitempty"`
	Asked  time.Time `json:"asked,omitzero"`
	// KeepsHalt means that a later stop went ahead while this order waited for a file, and that the stop stands.
	KeepsHalt bool `json:"keeps_halt,omitempty"`
	// Decides is when it was given, by the hub's clock, if it would close the card or correct its default.
	Decides time.Time `json:"decides,omitzero"`
}

// Decided returns when the owner gave the answer that is queued on a mirror, or the zero time if none is.
func (c Card) Decided() time.Time {
	if c.Remote != nil {
		for _, o := range c.Remote.Queued {
			if !o.Decides.IsZero() {
				return o.Decides
			}
		}
	}
	return time.Time{}
}

// decide forwards an order that settles a mirror. The first one wins here too.
func (tx *Tx) decide(c Card, o Order) (Card, error) {
	if !c.Decided().IsZero() {
		return c, fmt.Errorf("card %s is %w: an answer is already queued for %s", c.ID, ErrClosed, c.Origin.Host)
	}
	o.Decides = tx.db.Now
	return tx.forward(c, o)
}

// forwardWords is Write for a mirror.
func (tx *Tx) forwardWords(c Card, o Order) (Card, error) {
	switch open := c.Status == StatusOpen && c.Decided().IsZero(); {
	case c.Remote.ID == "":
		return tx.Tell(c.Origin.Session, o.Text, o.Via)
	case c.Status == StatusOpen && c.Kind == Dialog && (open || o.Via == ViaTerminal):
		return tx.answerDialog(c, Answer{Via: o.Via}, o)
	case open && (c.Kind == Alert || len(c.Options) == 0):
		return tx.decide(c, o)
	}
	return tx.forward(c, o)
}

// forwardCommand queues a command for another machine's session, with a notice that stands in for that machine's.
func (tx *Tx) forwardCommand(notice Card, o Order) (Card, error) {
	session := notice.Origin.Session
	m, _ := tx.Machine(machineOf(session))
	s, _ := tx.Session(session)
	if err := m.checkTakes(o); err != nil {
		return Card{}, err
	}
	notice.ID = tx.newID()
	notice.Created = tx.db.Now
	notice.Remote = &Remote{Machine: m.Key(), Epoch: m.Epoch}
	notice.Origin = Origin{Session: session, Host: m.Name}.filledFrom(s.Origin)
	notice.Options = append([]Option{}, notice.Options...)
	tx.close(&notice, StatusNoted, nil)
	o.Session, _, _ = strings.Cut(session, "@")
	return tx.forward(notice, o)
}

// checkTakes refuses an order that the machine could never carry out.
func (m Machine) checkTakes(o Order) error {
	isRecent := slices.Contains([]OrderKind{OrderParcel, OrderSendBack, OrderErrand, OrderRevoke}, o.Kind)
	switch {
	case m.Gone:
		return fmt.Errorf("%s has left the relay", m.Name)
	case isRecent && m.Level < LevelFiles:
		return fmt.Errorf("the beckon on %s is too old for that; upgrade it", m.Name)
	}
	return nil
}

func (tx *Tx) forward(c Card, o Order) (Card, error) {
	m, _ := tx.Machine(c.Remote.Machine)
	if err := m.checkTakes(o); err != nil {
		return c, err
	}
	stopped := stoppedPrefix + c.Origin.Session
	o.KeepsHalt = tx.isGivenSince(stopped)
	if o.Halts(c) {
		tx.recordGiven(stopped)
	}
	c.Remote.Queued = append(c.Remote.Queued, tx.queue(c, o))
	c.Remote.Refusal = ""
	tx.save(&c)
	return c, nil
}

func (tx *Tx) queue(c Card, o Order) Order {
	o.Number, o.ID = tx.db.Count("orders"), rand.Text()
	o.Card, o.Mirror = c.Remote.ID, c.ID
	o.Text = tx.db.KeepTyped(orderTextKey(o.ID), o.Text)
	records.Put(tx.db, records.Meta, orderKey(c.Remote.Machine, o.Number), o)
	tx.db.RingServer()
	return o
}

// reportSent lets a mirror's machine know of a send, since a default says whether the owner was ever told.
func (tx *Tx) reportSent(c Card, via string, silent bool) {
	if c.Remote != nil && c.Remote.ID != "" {
		if m, _ := tx.Machine(c.Remote.Machine); !m.Gone {
			tx.queue(c, Order{Kind: OrderSent, Via: via, Silent: silent})
		}
	}
}

func orderTextKey(order string) string { return "order/" + order }

func orderKey(machine string, number int) string {
	return fmt.Sprintf("%s%s/%020d", orderPrefix, machine, number)
}

// Orders returns what a machine has yet to confirm, oldest first, with the words as they were typed.
func (tx *Tx) Orders(machine string) (orders []Order) {
	prefix := orderPrefix + machine + "/"
	for _, number := range tx.db.Keys(records.Meta, prefix, "") {
		o, found := records.Get[Order](tx.db, records.Meta, prefix+number)
		if !found {
			continue
		}
		o.Text = tx.db.Typed(orderTextKey(o.ID), o.Text)
		orders = append(orders, o)
	}
	return orders
}

// FromOwner reports whether the order is something that the owner said.
func (o Order) FromOwner() bool { return o.Kind != OrderSent }

// Halts reports whether the order, which is on this mirror, stops its session.
func (o Order) Halts(mirror Card) bool {
	isChosenStop := func(option Option) bool { return option.Halts && slices.Contains(o.Options, option.Key) }
	return o.Kind == OrderHalt || slices.ContainsFunc(mirror.Options, isChosenStop)
}
