package bridge

import (
	"beckon/cards"
	"beckon/internal/records"
)

// Tx is a transaction with the router's own records in it.
type Tx struct{ *cards.Tx }

// Extend adds the router's records to a transaction of the store.
func Extend(tx *cards.Tx) Tx { return Tx{tx} }

func updateStore(store *cards.Store, change func(Tx) error) error {
	return store.Update(func(tx *cards.Tx) error { return change(Extend(tx)) })
}

func viewStore(store *cards.Store, read func(Tx) error) error {
	return store.View(func(tx *cards.Tx) error { return read(Extend(tx)) })
}

// Verify fails the transaction if the store is damaged or cannot be written, and reports each unreadable record.
func (tx Tx) Verify() {
	tx.Records().Verify(map[records.Bucket]records.Reader{
		records.Cards:    records.Reads[cards.Card],
		records.Sessions: records.Reads[cards.Session],
		records.Chats:    records.Reads[Link],
		records.Posts:    records.Reads[Post],
		records.Notes:    records.Reads[Note],
		records.Targets:  records.Reads[Target],
	})
}
