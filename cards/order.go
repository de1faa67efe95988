package cards

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"beckon/internal/sys/text"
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
	// orderSent is no word of the owner's. It reports that a chat has shown the card.
	orderSent OrderKind = "sent"
)

// Order is the owner's word on its way from the hub to the machine that it is for.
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
	// Decides is when it was given, by the hub's clock, if it would close the card or correct its default.
	Decides time.Time `json:"decides,omitzero"`
}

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

// decide forwards a word that settles a mirror. The first one wins here too.
func (tx *Tx) decide(c Card, o Order) (Card, error) {
	if !c.Decided().IsZero() {
		return c, fmt.Errorf("card %s is %w: an answer is already queued for %s", c.ID, ErrClosed, c.Origin.Host)
	}
	o.Decides = tx.now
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

// forwardCommand queues a command for a session on another machine, with a notice that stands in for that machine's own.
func (tx *Tx) forwardCommand(notice Card, o Order) (Card, error) {
	session := notice.Origin.Session
	m, _ := tx.Machine(machineOf(session))
	s, _ := tx.Session(session)
	if m.Gone {
		return Card{}, errGone(m)
	}
	notice.ID, notice.Created, notice.Remote = tx.newID(), tx.now, &Remote{Machine: m.Key(), Epoch: m.Epoch}
	notice.Origin, notice.Options = Origin{Session: session, Host: m.Name}.filledFrom(s.Origin), append([]Option{}, notice.Options...)
	tx.close(&notice, StatusNoted, nil)
	o.Session, _, _ = strings.Cut(session, "@")
	return tx.forward(notice, o)
}

func errGone(m Machine) error { return fmt.Errorf("%s has left the relay", m.Name) }

func (tx *Tx) forward(c Card, o Order) (Card, error) {
	if m, _ := tx.Machine(c.Remote.Machine); m.Gone {
		return c, errGone(m)
	}
	c.Remote.Queued, c.Remote.Refusal = append(c.Remote.Queued, tx.queue(c, o)), ""
	tx.save(&c)
	return c, nil
}

func (tx *Tx) queue(c Card, o Order) Order {
	o.Number, o.ID, o.Card, o.Mirror = tx.Count("orders"), rand.Text(), c.Remote.ID, c.ID
	o.Text = tx.keepTyped(orderTextKey(o.ID), o.Text)
	put(tx, metaBucket, orderKey(c.Remote.Machine, o.Number), o)
	tx.ring(tx.store.serverBell())
	return o
}

// reportSent lets a mirror's machine know of a send, since a default says whether the owner was ever told.
func (tx *Tx) reportSent(c Card, via string, silent bool) {
	if c.Remote != nil && c.Remote.ID != "" {
		if m, _ := tx.Machine(c.Remote.Machine); !m.Gone {
			tx.queue(c, Order{Kind: orderSent, Via: via, Silent: silent})
		}
	}
}

func orderKey(machine string, number int) string {
	return fmt.Sprintf("%s%s/%020d", orderPrefix, machine, number)
}

// Orders returns what a machine has yet to confirm, oldest first, with the words as they were typed.
func (tx *Tx) Orders(machine string) (orders []Order) {
	prefix := orderPrefix + machine + "/"
	for _, number := range tx.keys(metaBucket, prefix, "") {
		o, found := get[Order](tx, metaBucket, prefix+number)
		if !found {
			continue
		}
		o.Text = tx.typed(orderTextKey(o.ID), o.Text)
		orders = append(orders, o)
	}
	return orders
}

// OwedMachines returns the keys of the machines that have orders waiting.
func (tx *Tx) OwedMachines() []string {
	keys := tx.keys(metaBucket, orderPrefix, "")
	for i, key := range keys {
		keys[i], _, _ = strings.Cut(key, "/")
	}
	return slices.Compact(keys)
}

// FromOwner reports whether the order is something that the owner said.
func (o Order) FromOwner() bool { return o.Kind != orderSent }

// Confirm takes an order off a machine's queue. If it was refused, the owner is told where they gave it.
func (tx *Tx) Confirm(m Machine, r Receipt) {
	const refusalLen = 200
	o, queued := get[Order](tx, metaBucket, orderKey(m.Key(), r.Number))
	if !queued || o.ID != r.ID {
		return
	}
	tx.index(metaBucket, orderKey(m.Key(), r.Number), false)
	tx.dropTyped(orderTextKey(o.ID))
	c, err := tx.Card(o.Mirror)
	if err != nil || !o.FromOwner() {
		return
	}
	c.Remote.Queued = slices.DeleteFunc(c.Remote.Queued, func(other Order) bool { return other.ID == o.ID })
	if r.Refusal != "" || r.unknown {
		switch {
		case r.unknown:
			c.Remote.Refusal = m.Name + " left the relay without confirming it, so it may or may not have been used."
		case r.Late:
			c.Remote.Refusal = "Too late: this card had already closed on " + m.Name + ", so that was not used."
		default:
			c.Remote.Refusal = "That was not used: " + tx.short(r.Refusal, refusalLen) + "."
		}
		for _, link := range tx.Links() {
			if link.Name == o.Via {
				tx.AddNote(link.Address, Note{Card: c.ID, Text: c.Remote.Refusal + " #" + c.ID})
			}
		}
	}
	tx.save(&c)
}

// Obey carries out a hub's order, by the same rules as a word given here.
// Given the order again, it only returns the same receipt.
func (tx *Tx) Obey(o Order) Receipt {
	key := RelayChat + "/" + text.Clip(o.ID, maxKeyLen)
	if r, seen := get[Receipt](tx, seenBucket, key); seen {
		return r
	}
	c, err := tx.carryOut(o)
	r := Receipt{Number: o.Number, ID: o.ID, Card: c.ID, Late: errors.Is(err, ErrClosed)}
	if err != nil {
		r.Refusal = err.Error()
	}
	put(tx, seenBucket, key, r)
	tx.pruneLater(seenBucket, key)
	return r
}

func (tx *Tx) carryOut(o Order) (c Card, err error) {
	via := tx.short(o.Via, maxKeyLen)
	switch {
	case via == "":
		return c, errors.New("the order does not say where it was given")
	case o.Kind == orderSent:
		tx.NoteSent(o.Card, via, o.Silent)
		return c, nil
	case o.Kind == OrderChoose && len(o.Options) == 1:
		return tx.Choose(o.Card, o.Options[0], via)
	case o.Kind == OrderSeveral:
		return tx.ChooseSeveral(o.Card, o.Options, via)
	case o.Kind == OrderWrite:
		return tx.Write(o.Card, o.Text, via)
	case o.Kind == OrderCancel:
		return tx.Cancel(o.Card, o.Text, via)
	case o.Kind == OrderUnmask:
		return tx.AskUnmasked(o.Card, via)
	case o.Kind == OrderTell:
		c, err = tx.Tell(o.Session, o.Text, via)
	case o.Kind == OrderHalt:
		c, err = tx.Halt(o.Session, via)
	case o.Kind == OrderResume:
		c, err = tx.Resume(o.Session, via)
	default:
		return c, errors.New("that machine's beckon does not know this order; upgrade it")
	}
	if err == nil {
		c.Mirror = tx.short(o.Mirror, maxKeyLen)
		tx.save(&c)
	}
	return c, err
}
