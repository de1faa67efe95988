package cards

import "slices"

// Memory is another file, so it cannot join the transaction of an answer. The card waits here until memory has it.
const unlearnedPrefix = "unlearned/"

func (tx *Tx) noteWord(c Card) { tx.index(metaBucket, unlearnedPrefix+c.ID, c.Origin.Dir != "") }

// Unlearned returns some of the cards on which the owner has said what memory does not have yet, oldest first.
// One that has just failed is left out for a while.
func (tx *Tx) Unlearned() []Card {
	const batch = 50
	resting := func(id string) bool {
		fault, failed := get[Fault](tx, metaBucket, faultPrefix+learningOf(id))
		return failed && tx.now.Sub(fault.At) < faultRest
	}
	faults := len(tx.keys(metaBucket, faultPrefix, ""))
	return tx.load(slices.DeleteFunc(tx.someKeys(metaBucket, unlearnedPrefix, "", batch+faults), resting))
}

func learningOf(id string) string { return "remember card " + id }

// NotLearned records why memory could not take a card, which stays on that list.
func (tx *Tx) NotLearned(id string, cause error) { tx.NoteFault(learningOf(id), cause) }

// Learned takes a card off that list, unless the owner has spoken again since it was read.
func (tx *Tx) Learned(c Card) {
	tx.ClearFault(learningOf(c.ID))
	if now, _ := tx.Card(c.ID); len(now.Mail) <= len(c.Mail) {
		tx.index(metaBucket, unlearnedPrefix+c.ID, false)
	}
}
