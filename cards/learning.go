package cards

import (
	"slices"

	"beckon/internal/records"
)

// Memory is another file, so it cannot join the transaction of an answer. The card waits here until memory has it.
const unlearnedPrefix = "unlearned/"

func (tx *Tx) queueForMemory(c Card) {
	tx.db.Index(records.Meta, unlearnedPrefix+c.ID, c.Origin.Dir != "")
}

// Unlearned returns some of the cards on which the owner has said what memory does not have yet, oldest first.
// One that has just failed is left out for a while.
func (tx *Tx) Unlearned() []Card {
	const batch = 50
	resting := func(id string) bool { return tx.db.JustFailed(learningOf(id)) }
	faults := len(tx.db.Faults())
	return tx.Cards(slices.DeleteFunc(tx.db.SomeKeys(records.Meta, unlearnedPrefix, "", batch+faults), resting))
}

func learningOf(id string) string { return "remember card " + id }

// NotLearned records why memory could not take a card, which stays on that list.
func (tx *Tx) NotLearned(id string, cause error) { tx.db.RecordFault(learningOf(id), cause) }

// Learned takes a card off that list, unless the owner has spoken again since it was read.
func (tx *Tx) Learned(c Card) {
	tx.db.ClearFault(learningOf(c.ID))
	if now, _ := tx.Card(c.ID); len(now.Mail) <= len(c.Mail) {
		tx.db.Delete(records.Meta, unlearnedPrefix+c.ID)
	}
}
