package relay

import (
	"cmp"
	"strings"

	"beckon/cards"
)

// dueOrders returns the orders that a machine can be given now. One with files waits until they are across, and so
// do later words for the same session, which must keep their order. A stop, a dialog's answer, and a tap on a card
// for which nothing waits, go ahead.
func (tx Tx) dueOrders(machine string, across func(...cards.File) bool) (due []cards.Order) {
	waiting := map[string][]int{} // The numbers of the orders that wait, by session.
	waitingCards := map[string]bool{}
	for _, o := range tx.Orders(machine) {
		if errand, isStale := tx.Mirrors().TakeIfStale(machine, o); isStale {
			tx.AskIfStillWanted(errand)
			continue
		}
		if len(waiting) == 0 && len(o.Parcel.Files) == 0 {
			due = append(due, o)
			continue
		}
		c, _ := tx.Card(o.Mirror) // An errand has none, and names its session itself.
		session, _, _ := strings.Cut(cmp.Or(o.Session, c.Origin.Session), "@")
		if len(waiting[session]) > 0 && !goesAhead(o, c, waitingCards[c.ID]) || !across(o.Parcel.Files...) {
			waitingCards[c.ID] = true
			waiting[session] = append(waiting[session], o.Number)
			continue
		}
		if o.Halts(c) { // Words lift a halt, and these must not: they were said before it.
			for _, number := range waiting[session] {
				tx.Mirrors().KeepHalt(machine, number)
			}
		}
		due = append(due, o)
	}
	return due
}

func goesAhead(o cards.Order, c cards.Card, cardWaits bool) bool {
	switch o.Kind {
	case cards.OrderChoose, cards.OrderCancel:
		return !cardWaits || c.Kind == cards.Dialog || o.Halts(c)
	case cards.OrderWrite:
		return c.Kind == cards.Dialog && !o.Decides.IsZero()
	case cards.OrderTell, cards.OrderParcel, cards.OrderResume, cards.OrderSendBack:
		return false
	case cards.OrderErrand:
		return o.Errand == cards.ErrandDiff || o.Errand == cards.ErrandFile
	}
	return true
}
