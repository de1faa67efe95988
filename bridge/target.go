package bridge

import (
	"strings"

	"beckon/cards"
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
	// Parked is set on the buttons that ask what a message was meant for. It goes to Card, or else to Sessions.
	Parked   *Parked  `json:"held,omitempty"`
	Sessions []string `json:"sessions,omitempty"`
	// Starts has the tickets of sessions that it goes to, and that were not there yet.
	Starts []string `json:"starts,omitempty"`
	// About is set on a note with no card.
	About Subject `json:"about,omitzero"`
	// Errand is set on the button that asks for it after all.
	Errand *cards.Errand `json:"errand,omitempty"`
	// Session and Topic are set on the two records that join a session to its topic.
	Session string `json:"session,omitempty"`
	Topic   string `json:"topic,omitempty"`
}

// Parked is the owner's text or command, kept until they say what it is for.
type Parked struct {
	// ID is shared by all the buttons for this text, so that only one of them counts.
	ID      string `json:"id"`
	Command string `json:"command,omitempty"`
	// Text is set only in format 1. The words are now kept apart, so that they can be wiped.
	Text string `json:"text,omitempty"`
}

// Bind records what a button's token or a message's id stands for.
func (tx Tx) Bind(chat, ref string, t Target) {
	db := tx.Records()
	db.PruneLater(records.Targets, chat+"/"+ref, tx.Now())
	records.Put(db, records.Targets, chat+"/"+ref, t)
}

// Resolve returns what Bind recorded.
func (tx Tx) Resolve(chat, ref string) (t Target, bound bool) {
	return records.Get[Target](tx.Records(), records.Targets, chat+"/"+ref)
}

func parkedKey(id string) string { return "held/" + id }

// Park keeps the owner's words until Unpark.
func (tx Tx) Park(id, command, words string) Parked {
	db := tx.Records()
	db.PutTyped(parkedKey(id), strings.TrimSpace(db.Withhold(words)))
	db.DropTypedLater(parkedKey(id))
	return Parked{ID: id, Command: command}
}

// IsParked reports whether the words have yet to be taken.
func (tx Tx) IsParked(chat string, p Parked) bool {
	return !tx.Records().Has(records.Seen, chat+"/"+parkedKey(p.ID))
}

// Unpark returns parked words as they were typed. It reports false if they have been taken before.
func (tx Tx) Unpark(chat string, p Parked) (words string, first bool) {
	db := tx.Records()
	words = db.Typed(parkedKey(p.ID), p.Text)
	db.DropTyped(parkedKey(p.ID))
	return words, tx.FirstSight(chat, parkedKey(p.ID))
}
