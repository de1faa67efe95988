package cards

// Memory is another file, so it cannot join the transaction of an answer. The card waits here until memory has it.
const unlearnedPrefix = "unlearned/"

func (tx *Tx) noteWord(c Card) { tx.index(metaBucket, unlearnedPrefix+c.ID, c.Origin.Dir != "") }

// Unlearned returns some of the cards on which the owner has said what memory does not have yet, oldest first.
func (tx *Tx) Unlearned() []Card {
	const batch = 50
	return tx.load(tx.someKeys(metaBucket, unlearnedPrefix, "", batch))
}

// Learned takes a card off that list, unless the owner has spoken again since it was read.
func (tx *Tx) Learned(c Card) {
	if now, _ := tx.Card(c.ID); len(now.Mail) <= len(c.Mail) {
		tx.index(metaBucket, unlearnedPrefix+c.ID, false)
	}
}
