package bridge

import (
	"slices"
	"strings"
	"time"
)

// take queues a message, and delivers all that is ready. Most are so at once, and are never stored.
func (e inboundTx) take() {
	queue := e.tx.heldIn(e.chat.Address)
	h := held{In: e.in}
	h.In.Text, h.In.Files = "", nil
	if e.in.Reply != nil && e.in.Reply.Part != "" { // It may be of the owner's own words, and is kept with no wipe.
		h.In.Reply = new(*e.in.Reply)
		h.In.Reply.Part = e.tx.Records().Clean(e.in.Reply.Part)
	}
	open := slices.IndexFunc(queue, func(h held) bool { return !h.Until.IsZero() })
	switch {
	case e.in.Edited && e.hasSeen(queue, e.in.Message.ID):
		e.in.Files = nil // They went with the message itself.
	case e.in.Edited:
		h.In.Edited, h.Unseen = false, true
	case open >= 0 && queue[open].goesOnIn(e.in) && !e.standsAlone():
		queue[open].add(e.in, e.tx.Records().Withhold(e.in.Text), e.chat, e.tx.Now())
		e.tx.hold(e.chat.Address, queue[open])
		e.deliverReady(queue)
		return
	case open >= 0:
		queue[open].Until = time.Time{}
		e.tx.hold(e.chat.Address, queue[open])
	}
	h.add(e.in, e.tx.Records().Withhold(e.in.Text), e.chat, e.tx.Now())

	isFirst := e.deliverReady(queue)
	if h.isReady() && (isFirst || e.isUrgent(h) || e.passesAll(h)) {
		e.deliver(h)
		return
	}
	e.tx.hold(e.chat.Address, h)
}

// standsAlone reports whether a message is surely no part of a paste, since it is short and says what it is for.
func (e inboundTx) standsAlone() bool {
	words := strings.TrimSpace(e.in.Text)
	if e.in.Album != "" || e.chat.maySplit(words) {
		return false
	}
	first, _ := firstWord(words)
	_, noCard := e.tx.Card(first)
	c, isCommand := e.readCommand(words, "")
	isExact := c.slashed && c.name != unknownWord || c.args == "" || c.isForAll() || c.hasID()
	return noCard == nil || isCommand && isExact
}

// hasSeen reports whether a message of the owner's has been delivered, or is in the queue.
func (e inboundTx) hasSeen(queue []held, message string) bool {
	_, isDelivered := e.fateOf(message)
	isIt := func(p part) bool { return p.Message == message }
	return isDelivered || slices.ContainsFunc(queue, func(h held) bool { return slices.ContainsFunc(h.Parts, isIt) })
}

// isUrgent reports whether the message is a command that must not wait for a download.
func (e inboundTx) isUrgent(h held) bool {
	c, isCommand := e.readCommand(strings.TrimSpace(h.words), "")
	isBareStop := c.name == stop && c.message() == ""
	isUrgent := isBareStop || slices.Contains([]string{"status", "cards", "mute", revoke}, c.name)
	return isCommand && isUrgent && !e.in.Edited && len(h.Files) == 0
}

// passesAll reports whether all that is in the queue is known to be for other sessions than this message is.
func (e inboundTx) passesAll(h held) bool {
	session := e.surelyFor(h)
	return session != "" && !slices.ContainsFunc(e.tx.heldIn(e.chat.Address), func(earlier held) bool {
		other := e.surelyFor(earlier)
		return other == "" || other == session
	})
}

// surelyFor returns the one session that a message names, by its words or by its place in the chat, or "".
func (e inboundTx) surelyFor(h held) string {
	e.in = h.In
	words := strings.TrimSpace(h.words)
	first, _ := firstWord(words)
	named, noCard := e.tx.Card(first)
	repliedTo, _, isReply := e.repliedCard()
	c, isCommand := e.readCommand(words, "")
	switch {
	case h.In.Edited || h.Unseen:
		return ""
	case isCommand && len(c.named) == 1 && !isReply:
		return c.named[0].Origin.Session
	case isCommand:
		return ""
	case isReply:
		return repliedTo.Origin.Session
	case noCard == nil:
		return named.Origin.Session
	}
	return e.aimedAt()
}

// deliverReady delivers from the head of the queue, and reports whether it got to the end.
func (e inboundTx) deliverReady(queue []held) (emptied bool) {
	for _, h := range queue {
		if !h.isReady() {
			return false
		}
		e.deliver(h)
	}
	return true
}

// deliver acts on a whole message, as things stood when it was typed.
func (e inboundTx) deliver(h held) {
	db := e.tx.Records()
	db.Now = db.Now.Add(time.Nanosecond) // Mail is ordered by its time.
	e.tx.dropHeld(h)
	e.passOnLeft() // That was typed earlier.
	e.in, e.words, e.fate = h.In, strings.TrimSpace(h.words), &fate{}
	e.tx.AsOf(h.Queued, func() { e.contained(func() { e.actOn(h) }) })
}

func (e inboundTx) actOn(h held) {
	if h.In.Edited {
		e.edit()
		return
	}
	e.fate = e.newFate(h)
	switch {
	case slices.ContainsFunc(h.Files, heldFile.hasFailed):
		e.askWithout(h)
	case h.Unseen && (e.words != "" || len(h.Files) > 0):
		e.unpack(h).editUnseen()
	default:
		e = e.unpack(h)
		e.text()
		if e.cargo.Spoken {
			e.offerSpokenStop()
		}
	}
	e.saveFate()
}
