package relay

import (
	"fmt"
	"slices"
	"time"

	"beckon/bridge"
	"beckon/cards"
)

// A seat is the one running spoke that has a name.
type seat struct {
	name, identity, run string
	// heard is its latest beat, by the hub's own clock.
	heard time.Time
	// ousted is the run that had the same store before it. rivals are other stores' runs that want the name.
	ousted string
	rivals []string

	// owed means that it is due a downlink. The rest is what goes into that.
	owed     bool
	stored   map[string]int
	news     int
	caughtUp int
	fetching bool
	// orders has the numbers of those that it was last given.
	orders []int
	// act is the latest act of the owner that it has been told of.
	act bridge.Act
}

func (s *seat) machine() string { return cards.Machine{Name: s.name, Identity: s.identity}.Key() }

// admit returns the seat of a beat's sender, or nil if another has the name. A newcomer is refused only once
// the holder has shown that it is alive, so a machine may take over the name of one that has died.
func (h *Hub) admit(out *outgoing, name string, b beat) *seat {
	refuse := func(run string) {
		h.Log.Warn("refused a second machine with one name", "name", name)
		refusal := fmt.Sprintf("another machine on this relay is already named %q; "+
			"give each its own [relay] name", name)
		out.add(name, downlink{Run: run, Refusal: refusal})
	}
	s := h.seats[name]
	switch {
	case name == h.Config.Name, s != nil && s.ousted == b.Run:
		// One that was ousted and still runs has a copy of the store.
		refuse(b.Run)
		return nil
	case s != nil && s.run == b.Run:
	case b.Leaving:
		return nil
	case s == nil:
		s = &seat{name: name, identity: b.Identity, run: b.Run}
	case s.identity == b.Identity:
		s = &seat{name: name, identity: b.Identity, run: b.Run, ousted: s.run, rivals: s.rivals, stored: s.stored}
	default:
		if !slices.Contains(s.rivals, b.Run) {
			s.rivals = append(s.rivals, b.Run)
			out.add(name, downlink{})
		}
		return nil
	}
	if !b.Leaving {
		for _, rival := range s.rivals {
			refuse(rival)
		}
	}
	h.seats[name], s.rivals, s.heard = s, nil, time.Now()
	return s
}

func (h *Hub) vacate(tx Tx, s *seat) {
	h.Log.Info("a machine is offline", "name", s.name)
	delete(h.seats, s.name)
	tx.markOffline(s.machine())
}

func (h *Hub) vacateSilent(tx Tx) {
	for _, s := range h.seats {
		if time.Since(s.heard) > h.timeout() {
			h.vacate(tx, s)
		}
	}
}
