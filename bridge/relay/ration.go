package relay

import (
	"fmt"
	"time"

	"beckon/cards"
)

// What one name may ask of the owner and of the hub's store. A card beyond that is not
// confirmed, so it waits on its own machine, which sends it again until there is room.
const (
	mostOpen    = 500
	mostPerHour = 1000
)

// A ration counts a name's new cards, or the bytes of its files, in the hour from since.
type ration struct {
	since time.Time
	taken int
}

// takeCards mirrors what there is room for, and notes on the seat what to confirm.
func (h *Hub) takeCards(tx Tx, machine cards.Machine, s *seat, sent []cards.Card) {
	const longestID = 12
	if len(sent) == 0 {
		return
	}
	r := h.rations[machine.Name]
	open := tx.Mirrors().CountOpenFrom(machine.Name)
	full := false
	if time.Since(r.since) > time.Hour {
		r = ration{since: time.Now()}
	}
	for _, card := range sent {
		isNew, opens := !tx.isMirrored(machine, card), card.Status == cards.StatusOpen
		if isNew && (r.taken >= mostPerHour || opens && open >= mostOpen) {
			full = true
			continue
		}
		if err := tx.Mirror(machine, card); err != nil {
			h.drop(tx, machine.Name, err)
		} else if isNew {
			r.taken++
			if opens {
				open++
			}
		}
		// Even a card that was refused is confirmed: sending it again cannot help.
		if _, isID := cards.ParseID(card.ID); isID && len(card.ID) <= longestID && len(s.stored) < mostStored {
			s.stored[card.ID] = max(s.stored[card.ID], card.Revision)
		}
	}
	h.rations[machine.Name] = r
	if full {
		const tooMany = "it has %d open cards or has raised %d in an hour; the rest wait on that machine"
		h.drop(tx, machine.Name, fmt.Errorf(tooMany, mostOpen, mostPerHour))
	}
}
