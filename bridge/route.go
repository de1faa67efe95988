package bridge

import (
	"slices"

	"beckon/cards"
)

// A chatState is the chat as the owner saw it when they typed text that names no card.
type chatState struct {
	// waiting has the cards that asked for an answer. Some may have closed since.
	waiting []cards.Card
	// unsure means that another may have been there, from a send whose outcome we never learned.
	unsure bool
	// last is the card or notice that was the last thing in the chat, if one was.
	last cards.Card
}

func (e inboundTx) chatState() (s chatState) {
	typed := e.typedAt()
	isEarlier := func(m Posted) bool { return m.Order < e.in.Message.Order }
	for _, card := range e.tx.OpenSince(typed) {
		post := e.tx.Post(e.chat.Address, card.ID)
		decided := card.Decided()
		switch {
		case card.Kind == cards.Notice, card.Created.After(typed), card.Steered():
		case !decided.IsZero() && decided.Before(typed):
		case slices.ContainsFunc(post.Messages, isEarlier):
			s.waiting = append(s.waiting, card)
		case post.Tries > len(post.Messages):
			s.unsure = true
		}
	}
	// A notice that ends on a question waits too, until something else is said.
	if said := e.tx.messagesBefore(e.chat.Address, e.in.Message.Order); len(said) > 0 {
		s.last, _ = e.tx.Card(said[0].Card)
	}
	if e.stillAsks(s.last) {
		s.waiting = append(s.waiting, s.last)
	}
	return s
}

// stillAsks reports whether a notice ends on a question that its session has not moved on from.
func (e inboundTx) stillAsks(notice cards.Card) bool {
	session, _ := e.tx.Session(notice.Origin.Session)
	return notice.Asks && len(notice.Mail) == 0 && session.Ended.IsZero() && !session.Typed.After(notice.Created)
}

// within returns the chat as it concerns one session.
func (s chatState) within(session string) chatState {
	isAnothers := func(c cards.Card) bool { return c.Origin.Session != session }
	s.waiting = slices.DeleteFunc(slices.Clone(s.waiting), isAnothers)
	if isAnothers(s.last) {
		s.last = cards.Card{}
	}
	return s
}

// route delivers text that names no card and is no command. It goes by where things stand, never by what the words say.
func (e inboundTx) route(words string) {
	s := e.chatState()
	aimedAt, replied, picked := e.aimedAt(), e.repliedSubject(), e.picked()
	starts := e.newStarts()
	session, count := e.couldBeMeant(s)
	isSettled := !e.tx.LastTurnover().After(e.typedAt())
	alone := count == 1 && len(starts) == 0 && isSettled
	switch {
	case aimedAt != "":
		e.routeIn(aimedAt, s.within(aimedAt), words)
	case replied.Start != "":
		e.orderStart(command{name: tell, args: words}, replied.Start)
	case replied.Several:
		e.askWhichCard(words)
	case e.mayBeForProbe():
		e.askBesideProbe(words)
	case picked.Session != "" && (e.mayBeForAnother(picked, s, words) || !alone && e.looksAway(picked)):
		e.askWhichCard(words)
	case picked.Session != "":
		e.routeIn(picked.Session, s.within(picked.Session), words)
	case e.hasLostPick():
		e.askWhichCard(words)
	case alone || e.hasOneCard(s) && s.last.ID == s.waiting[0].ID:
		e.routeIn(session, s, words)
	case count == 0 && len(starts) == 1 && isSettled:
		e.orderStart(command{name: tell, args: words}, starts[0].Ticket)
	default:
		e.askWhichCard(words)
	}
}

// hasOneCard is false for a reply to some other message, which was not aimed at the card.
func (e inboundTx) hasOneCard(s chatState) bool {
	return len(s.waiting) == 1 && !s.unsure && e.in.Reply == nil
}

// routeIn is for when no other session can be meant.
func (e inboundTx) routeIn(session string, s chatState, words string) {
	switch {
	case e.hasOneCard(s) && s.last.ID == s.waiting[0].ID:
		e.apply(s.last, words, inferred)
	case e.hasOneCard(s) && !e.askedSince(s.waiting[0]):
		e.applyWithReceipt(s.waiting[0], words)
	default:
		e.routeWithin(session, s, words)
	}
}

// mayBeForAnother reports whether words could answer a card that is not the picked session's: one that has them as
// an option, or that has come since the owner last said which session they mean.
func (e inboundTx) mayBeForAnother(picked pick, s chatState, words string) bool {
	waiting := slices.Clone(s.waiting)
	for _, said := range e.tx.messagesBefore(e.chat.Address, e.in.Message.Order) {
		if notice, _ := e.tx.Card(said.Card); e.stillAsks(notice) {
			waiting = append(waiting, notice)
		}
	}
	cameSince := func(d cards.Delivery) bool { return d.Via == e.chat.Name && d.At.After(picked.At) }
	return s.unsure || slices.ContainsFunc(waiting, func(card cards.Card) bool {
		isFresh := card.ID == s.last.ID || slices.ContainsFunc(card.Sent, cameSince)
		return card.Origin.Session != picked.Session && (isFresh || e.isOption(card, words))
	})
}

func (e inboundTx) isOption(card cards.Card, words string) bool {
	return e.cargo.isPlain() && len(card.Match(words))+len(matchSeveral(card, words)) > 0
}

// couldBeMeant counts the sessions that could be meant, and returns one of them. A script's card counts as a session
// of its own, with no id.
func (e inboundTx) couldBeMeant(s chatState) (session string, count int) {
	sessions := map[string]string{}
	for _, live := range e.reachable() {
		sessions[live.Origin.Session] = live.Origin.Session
	}
	seen := slices.Clone(s.waiting)
	// If the owner has been at the desk since, they know what is running.
	if !e.tx.LastTyping().After(s.last.Created) {
		seen = append(seen, s.last)
	}
	for _, card := range seen {
		switch id := card.Origin.Session; {
		case id != "":
			sessions[id] = id
		case card.Status == cards.StatusOpen:
			sessions["card "+card.ID] = ""
		}
	}
	for _, session = range sessions {
		break
	}
	return session, len(sessions)
}

// askedSince reports whether a turn has ended on a question since the card was sent, so that either may be meant.
func (e inboundTx) askedSince(card cards.Card) bool {
	for _, said := range e.tx.messagesBefore(e.chat.Address, e.in.Message.Order) {
		if said.Card == card.ID {
			break
		}
		notice, _ := e.tx.Card(said.Card)
		if e.stillAsks(notice) && (notice.Origin.Session == card.Origin.Session || e.topicSession() == "") {
			return true
		}
	}
	return false
}

// applyWithReceipt is for a card further up in the chat, whose edit the owner would not see.
func (e inboundTx) applyWithReceipt(card cards.Card, words string) {
	if e.apply(card, words, inferred) {
		e.sayAbout(card, "That went to the open card “"+shortTitle(card)+"”.")
	}
}

// routeWithin is for the only session, when it has no card waiting or has several.
// The words answer a card only by naming an option of just that one. Otherwise the agent gets them as a message.
func (e inboundTx) routeWithin(session string, s chatState, words string) {
	named := slices.DeleteFunc(slices.Clone(s.waiting), func(c cards.Card) bool { return !e.isOption(c, words) })
	switch {
	case len(named) == 1 && !s.unsure && e.in.Reply == nil && !e.askedSince(named[0]):
		e.applyWithReceipt(named[0], words)
	case len(named) > 1 || session == "": // A bare "2" would tell the agent nothing.
		e.askWhichCard(words)
	default:
		e.order(command{name: tell, args: words}, session)
		open := slices.DeleteFunc(s.waiting, func(c cards.Card) bool { return c.Status != cards.StatusOpen })
		if len(open) > 0 {
			e.say("", "That goes to the session as a message, and answers no card. "+
				"To answer one, reply to it:\n"+listCards(open))
		}
	}
}
