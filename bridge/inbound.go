package bridge

import (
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
	later *lookup
}

// say queues a reply of beckon's own. Replies to it belong to the card, if one is given.
func (e inboundTx) say(card, words string) {
	parts, rest := e.chat.split(text.Clean(words), mostParts)
	if rest != "" {
		parts = append(parts, "The rest is too long for a chat. The terminal shows all of it.")
	}
	for _, part := range parts {
		if strings.TrimSpace(part) != "" { // A platform would refuse it at every try.
			e.queue(Note{Text: part, Card: card})
		}
	}
}

// sayAbout is say for a receipt, which names the card and its session.
func (e inboundTx) sayAbout(card cards.Card, words string) {
	e.say(card.ID, words+" ("+askerOf(card)+") #"+card.ID)
}

// queue makes no sound, since the owner is looking at the chat.
func (e inboundTx) queue(note Note) {
	note.Silent, note.Prompted = true, true
	e.tx.AddNote(e.chat.Address, note)
}

// typedAt allows for a platform that gives the time only to the second. A tap has no time, and counts as now.
func (e inboundTx) typedAt() time.Time {
	if e.in.Tap {
		return e.store.Now()
	}
	return earliest(e.in.At.Add(time.Second), e.store.Now())
}

// sessions returns the live sessions, the most recently active first.
func (e inboundTx) sessions() []SessionStatus { return Sessions(e.store, e.tx.Tx) }
