package relay

import (
	"beckon/bridge"
	"beckon/cards"
)

// maxNameLen is the most that is kept of a name or a key from another machine.
const maxNameLen = 64

// Tx is a transaction with the relay's own records in it.
type Tx struct{ bridge.Tx }

// Extend adds the relay's records to a transaction of the store.
func Extend(tx *cards.Tx) Tx { return Tx{bridge.Extend(tx)} }

func update(store *cards.Store, change func(Tx) error) error {
	return store.Update(func(tx *cards.Tx) error { return change(Extend(tx)) })
}

func view(store *cards.Store, read func(Tx) error) error {
	return store.View(func(tx *cards.Tx) error { return read(Extend(tx)) })
}

// cleanName returns a name or a key from another machine as it may be stored.
func (tx Tx) cleanName(name string) string { return tx.Records().Short(name, maxNameLen) }
