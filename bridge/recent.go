package bridge

import (
	"cmp"
	"slices"

	"beckon/cards"
	"beckon/internal/records"
)

// recentKept is enough to look back past what beckon sent while a typed message was on its way.
const recentKept = 20

// ChatEntry is one of the latest messages in a chat, whoever wrote it.
type ChatEntry struct {
	Order int64 `json:"order"`
	// Card is set if the message is that card.
	Card string `json:"card,omitempty"`
	// Message and Buttons are set if it is the latest question of beckon's own.
	Message string         `json:"message,omitempty"`
	Buttons []cards.Button `json:"buttons,omitempty"`
}

// NoteSaid records a new message in a chat.
func (tx Tx) NoteSaid(chat string, said ChatEntry) {
	recent, _ := records.Get[[]ChatEntry](tx.Records(), records.Meta, "recent/"+chat)
	for i := range recent {
		if said.Buttons != nil {
			recent[i].Message, recent[i].Buttons = "", nil
		}
	}
	recent = append(recent, said)
	slices.SortStableFunc(recent, func(a, b ChatEntry) int { return cmp.Compare(a.Order, b.Order) })
	records.Put(tx.Records(), records.Meta, "recent/"+chat, recent[max(0, len(recent)-recentKept):])
}

// SaidBefore returns the latest messages that came before the one with this order, newest first.
func (tx Tx) SaidBefore(chat string, order int64) []ChatEntry {
	recent, _ := records.Get[[]ChatEntry](tx.Records(), records.Meta, "recent/"+chat)
	slices.Reverse(recent)
	return slices.DeleteFunc(recent, func(s ChatEntry) bool { return s.Order >= order })
}
