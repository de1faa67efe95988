package bridge

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"beckon/cards"
	"beckon/internal/sys/text"
)

// An inboundTx is one event from the owner, being applied.
type inboundTx struct {
	store *cards.Store
	tx    Tx
	quiet Quiet
	chat  Info
	in    Inbound
	// words is the whole of the message in hand, and cargo what came with it. On a tap, that is the parked one.
	words string
	cargo cargo
	// fate gathers what comes of it.
	fate  *fate
	later *[]lookup
	// about is the subject of the notes that it queues.
	about Subject
}

// cargo is what a message has besides typed words.
type cargo struct {
	Files []cards.File `json:"files,omitempty"`
	// Spoken means that the words are a voice note's.
	Spoken bool `json:"spoken,omitempty"`
	// Partial means that the words came with a file that is not there.
	Partial bool `json:"partial,omitempty"`
	// Selected is the part of an earlier message that the words reply to.
	Selected string `json:"selected,omitempty"`
}

// isPlain reports whether the message is typed words alone. No other can choose an option or settle a dialog.
func (c cargo) isPlain() bool { return len(c.Files) == 0 && !c.Spoken && !c.Partial }

func (c cargo) withSelected(words string) string { return cards.WithSelected(words, c.Selected) }

// say queues a reply of beckon's own, unless it is blank. Replies to it belong to the card, if one is given.
func (e inboundTx) say(card, words string) {
	if words = text.Clean(words); strings.TrimSpace(words) != "" {
		e.queue(Note{Text: words, Card: card})
	}
}

// sayAbout is say for a receipt, which names the card and its session.
func (e inboundTx) sayAbout(card cards.Card, words string) {
	e.say(card.ID, words+" ("+askerOf(card)+") #"+card.ID)
}

// queue answers where the owner wrote. It makes no sound, since they are looking at the chat.
func (e inboundTx) queue(note Note) {
	note.Silent, note.Prompted = true, true
	note.About = cmp.Or(note.About, e.about, e.fate.About)
	if note.Topic == "" {
		note.Topic = e.in.Topic
	}
	e.tx.AddNote(e.chat.Address, note)
}

func notUsedBecause(err error) string { return fmt.Sprintf("That was not used: %v.", err) }

// typedAt allows for a platform that gives the time only to the second. A tap has no time, and counts as now.
func (e inboundTx) typedAt() time.Time {
	if e.in.Tap {
		return e.store.Now()
	}
	return earliest(e.in.At.Add(time.Second), e.store.Now())
}

// sessions returns the live sessions, the most recently active first.
func (e inboundTx) sessions() []SessionStatus { return Sessions(e.store, e.tx.Tx) }
