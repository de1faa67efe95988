package bridge

import (
	"cmp"
	"slices"

	"beckon/internal/records"
)

// recentKept is enough to look back past what beckon sent while a typed message was on its way.
const recentKept = 20

// chatEntry is one of the latest messages in a chat, whoever wrote it.
type chatEntry struct {
	Order int64 `json:"order"`
	// Card is set if the message is that card.
	Card string `json:"card,omitempty"`
	// Message and Buttons are set if it is the latest question of beckon's own.
	Message string   `json:"message,omitempty"`
	Buttons []Button `json:"buttons,omitempty"`
}

// recordMessage records a new message in a chat.
func (tx Tx) recordMessage(chat string, said chatEntry) {
	db := tx.Records()
	recent, _ := records.Get[[]chatEntry](db, records.Meta, "recent/"+chat)
	for i := range recent {
		if said.Buttons != nil {
			recent[i].Message, recent[i].Buttons = "", nil
		}
	}
	recent = append(recent, said)
	slices.SortStableFunc(recent, func(a, b chatEntry) int { return cmp.Compare(a.Order, b.Order) })
	records.Put(db, records.Meta, "recent/"+chat, recent[max(0, len(recent)-recentKept):])
}

// messagesBefore returns the latest messages that came before the one with this order, newest first.
func (tx Tx) messagesBefore(chat string, order int64) []chatEntry {
	recent, _ := records.Get[[]chatEntry](tx.Records(), records.Meta, "recent/"+chat)
	slices.Reverse(recent)
	return slices.DeleteFunc(recent, func(s chatEntry) bool { return s.Order >= order })
}
