package relay

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"beckon/bridge"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/text"
)

type arrivals struct {
	beats []*nats.Msg
	news  []jetstream.Msg
}

// outgoing is what the hub will say once its transaction is on disk.
type outgoing []*nats.Msg

func (o *outgoing) add(name string, w downlink) {
	w.Version = version
	place := len(*o)
	if len(w.Orders) > 0 { // Every machine hears of a tap, and the one that it answers must not wait behind the rest.
		place = o.afterLastTo(downlinkSubject(name))
	}
	*o = slices.Insert(*o, place, &nats.Msg{Subject: downlinkSubject(name), Data: encode(w)})
}

// afterLastTo returns the earliest place that keeps one machine's messages in order.
func (o *outgoing) afterLastTo(subject string) int {
	for i, m := range slices.Backward(*o) {
		if m.Subject == subject {
			return i + 1
		}
	}
	return 0
}

// step stores what has arrived, and only then confirms it. It never answers to
// a message's reply subject, which the sender chooses and the server does not check.
func (h *Hub) step(ctx context.Context, l *link, in arrivals) error {
	var out outgoing
	now, seated := time.Now(), maps.Clone(h.seats)
	err := update(h.Store, func(tx Tx) error {
		for _, m := range in.beats {
			h.take(tx, machineIn(m.Subject), func() error { return h.takeBeat(ctx, tx, &out, m, now) })
		}
		for _, m := range in.news {
			name := machineIn(m.Subject())
			h.take(tx, name, func() error { return h.takeNews(tx, name, m.Data()) })
		}
		h.vacateSilent(tx)
		h.address(tx, &out)
		return nil
	})
	if err != nil {
		h.seats = seated
		for _, s := range seated { // None of this was stored after all.
			s.stored, s.news = nil, 0
		}
		return err
	}
	var results []error // Each is tried, whatever came of those before it.
	for _, m := range out {
		results = append(results, l.PublishMsg(m))
	}
	for _, m := range in.news {
		results = append(results, m.Ack())
	}
	return cmp.Or(results...) // The first failure.
}

// take applies one machine's message, so that a bad one holds up no other machine.
func (h *Hub) take(tx Tx, name string, apply func() error) {
	tx.Records().Contain("take a message from "+name, func() {
		if err := apply(); err != nil {
			h.drop(tx, name, err)
		}
	})
}

func checkSender(name string, f from) error {
	if !config.IsMachineName(name) {
		return errors.New("that is not a machine's name")
	}
	return f.check()
}

func (h *Hub) takeBeat(ctx context.Context, tx Tx, out *outgoing, m *nats.Msg, now time.Time) error {
	name := machineIn(m.Subject)
	b, err := decode[beat](m.Data)
	if err != nil {
		return err
	}
	if err := checkSender(name, b.from); err != nil {
		return err
	}
	s := h.admit(out, name, b)
	switch {
	case s == nil:
		return nil
	case b.Leaving:
		h.vacate(tx, s)
		return nil
	}
	machine := tx.setLevel(tx.Meet(name, b.Identity, b.Now), b.Level)
	tx.Hear(machine, now.Sub(b.Now))
	if b.Unmasked != nil {
		tx.SupplyUnmasked(tx.Mirrors().ID(machine, text.Clip(b.Unmasked.Card, maxNameLen)), b.Unmasked.Text)
	}
	s.owed = true
	if b.CatchUp > s.caughtUp && !s.fetching {
		s.fetching = true
		h.fetching.Go(func() {
			h.Fetch(ctx)
			select {
			case h.fetched <- fetch{name, b.Run, b.CatchUp}:
			case <-ctx.Done():
			}
		})
	}
	return nil
}

// takeNews takes it from any store that has had the name, since it may have waited in the stream while its sender
// came and went.
func (h *Hub) takeNews(tx Tx, name string, data []byte) error {
	n, err := decode[news](data)
	if err != nil {
		return err
	}
	if err := checkSender(name, n.from); err != nil {
		return err
	}
	if name == h.Config.Name {
		return errors.New("that is the hub's own name")
	}
	if len(n.Cards) > mostCards || len(n.Sessions) > mostSessions+mostCards {
		return errors.New("it has too many cards or sessions")
	}
	machine := tx.Meet(name, n.Identity, n.Now)
	s := h.seats[name]
	if s == nil || s.identity != n.Identity {
		s = &seat{} // Nobody is there to be told.
		machine = tx.setLevel(machine, n.Level)
	}
	s.owed = true
	if s.stored == nil {
		s.stored = map[string]int{}
	}
	n.restoreWhole()
	h.takeCards(tx, machine, s, n.Cards)
	for _, receipt := range n.Receipts {
		tx.Confirm(machine, receipt)
	}
	switch {
	case s.run != n.Run: // If it is from an earlier run, the present one will be asked to say how things stand now.
		tx.MirrorSessions(machine, n.Sessions, n.Typed)
		tx.SetFolders(machine.Key(), n.Folders)
		s.news = 0
	case n.Number > s.news:
		tx.MirrorSessions(machine, n.Sessions, n.Typed)
		tx.SetFolders(machine.Key(), n.Folders)
		s.news = n.Number
	}
	if n.Gone || machine.Gone {
		tx.Forget(machine.Key())
	}
	return nil
}

// ordersFor returns the next that are due, and marks the seat as owed if any of them is new to it.
func (h *Hub) ordersFor(tx Tx, s *seat) []cards.Order {
	machine, _ := tx.Machine(s.machine())
	orders := firstBatch(tx.dueOrders(s.machine(), func(files ...cards.File) bool {
		// One that has gone back to an older beckon refuses the order itself.
		return machine.Level < cards.LevelFiles || h.ferry.across(peer{s.name, s.run}, files...)
	}))
	var numbers []int
	for _, o := range orders {
		numbers = append(numbers, o.Number)
		s.owed = s.owed || !slices.Contains(s.orders, o.Number)
	}
	s.orders = numbers
	return orders
}

// address writes a downlink for each seat that is owed one, or has new orders.
func (h *Hub) address(tx Tx, out *outgoing) {
	owed := tx.Mirrors().OwedMachines()
	act := tx.LastAct()
	var common *downlink
	for _, s := range h.seats {
		if !act.Equal(s.act) {
			s.owed, s.act = true, act
		}
		var orders []cards.Order
		if s.run != "" && slices.Contains(owed, s.machine()) {
			orders = h.ordersFor(tx, s)
		}
		if !s.owed || s.run == "" {
			continue
		}
		if common == nil {
			common = &downlink{Hub: h.Config.Name, Level: level}
			common.HeldFor = bridge.NewQuiet(h.Store, tx.Tx.Tx, h.Notify).HeldFor()
			if !act.At.IsZero() {
				common.Act, common.ActAge = act, time.Since(act.At)
			}
			if !bridge.Reachable(h.Store, tx.Tx.Tx) {
				common.Problem = "the hub cannot reach any chat; run `beckon doctor` on " + h.Config.Name
			}
		}
		w := *common
		machine, _ := tx.Machine(s.machine())
		w.Run = s.run
		w.Epoch = machine.Epoch
		w.Orders = orders
		w.Stored = s.stored
		w.News = s.news
		w.CaughtUp = s.caughtUp
		out.add(s.name, w)
		s.owed, s.stored = false, nil
	}
}
