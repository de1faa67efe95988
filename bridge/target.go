package bridge

import (
	"strings"

	"beckon/internal/records"
)

// Target is what a button or a message stands for.
type Target struct {
	Card   string `json:"card,omitempty"`
	Option string `json:"option,omitempty"`
	// Action is set on buttons that are not options.
	Action string `json:"action,omitempty"`
	// Aside marks a message that is about the card, but is not the card.
	Aside bool `json:"aside,omitempty"`
	// Held is set on the buttons that ask what a message was meant for. It goes to Card, or else to Sessions.
	Held     *Held    `json:"held,omitempty"`
	Sessions []string `json:"sessions,omitempty"`
}

// Held is the owner's text or command, kept until they say what it is for.
type Held struct {
	// ID is shared by all the buttons for this text, so that only one of them counts.
	ID      string `json:"id"`
	Command string `json:"command,omitempty"`
	// Text is set only in format 1. The words are now kept apart, so that they can be wiped.
	Text string `json:"text,omitempty"`
}

// Bind records what a button's token or a message's id stands for.
func (tx Tx) Bind(chat, ref string, t Target) {
	tx.Records().PruneLater(records.Targets, chat+"/"+ref, tx.Now())
	records.Put(tx.Records(), records.Targets, chat+"/"+ref, t)
}

// Resolve returns what Bind recorded.
func (tx Tx) Resolve(chat, ref string) (t Target, bound bool) {
	return records.Get[Target](tx.Records(), records.Targets, chat+"/"+ref)
}

func heldKey(held string) string { return "held/" + held }

// Hold keeps the owner's words until Release.
func (tx Tx) Hold(id, command, words string) Held {
	db := tx.Records()
	db.PutTyped(heldKey(id), strings.TrimSpace(db.Withhold(words)))
	db.DropTypedLater(heldKey(id))
	return Held{ID: id, Command: command}
}

// IsHeld reports whether the words have yet to be released.
func (tx Tx) IsHeld(chat string, h Held) bool {
	return !tx.Records().Has(records.Seen, chat+"/held/"+h.ID)
}

// Release returns held words as they were typed. It reports false if they have been released before.
func (tx Tx) Release(chat string, h Held) (words string, first bool) {
	words = tx.Records().Typed(heldKey(h.ID), h.Text)
	tx.Records().DropTyped(heldKey(h.ID))
	return words, tx.FirstSight(chat, "held/"+h.ID)
}
