package bridge

import (
	"cmp"
	"slices"
	"time"

	"beckon/cards"
	"beckon/internal/sys/text"
)

// This file has the commands that act on one session.

// orderWhich never guesses. It asks if several sessions could be meant, or if others were running when the command
// was typed.
func (e inboundTx) orderWhich(c command, about string) {
	meant, prompt := c.named, "Which session is “"+c.String()+"” for?"
	var starts []cards.Start
	if len(meant) == 0 {
		meant = e.sessionsFor(c.name)
	}
	if len(c.named) == 0 && c.name != resume {
		starts = e.newStarts()
	}
	about = cmp.Or(about, e.pickedFor(c, meant))
	if takesOnlyID := c.name == use || c.name == revoke; takesOnlyID && len(c.named) == 0 && c.args != "" {
		c.mistyped, _ = firstWord(c.args)
	}
	replied := e.repliedSubject()
	isSettled := !e.tx.LastTurnover().After(e.typedAt()) && !e.hasLostPick() && !replied.Several
	switch {
	case len(c.named) == 1:
		e.order(c, c.named[0].Origin.Session)
	case !c.hasID() && about != "":
		e.order(c, about)
	case !c.hasID() && replied.Start != "":
		e.orderStart(c, replied.Start)
	case len(meant)+len(starts) == 0:
		e.say("", nobodyFor(c.name))
	case c.mistyped != "":
		e.askWhichSession(c, "No session has the id “"+text.Clip(c.mistyped, 20)+"”. "+prompt, meant, starts)
	case len(meant)+len(starts) > 1 || !isSettled:
		e.askWhichSession(c, e.takeLostPick()+prompt, meant, starts)
	case len(starts) == 1:
		e.orderStart(c, starts[0].Ticket)
	default:
		e.order(c, meant[0].Origin.Session)
	}
}

// pickedFor returns the picked session, or "" if the command may as well be for another.
func (e inboundTx) pickedFor(c command, meant []cards.Session) string {
	picked := e.picked()
	switch {
	case picked.Session == "" || c.name == use || !isAmong(meant, picked.Session):
		return ""
	case e.looksAway(picked):
		return ""
	case c.isOrder() && e.mayBeForAnother(picked, e.chatState(), e.words):
		return ""
	}
	return picked.Session
}

func (e inboundTx) askWhichSession(c command, prompt string, sessions []cards.Session, starts []cards.Start) {
	q := e.choice(prompt, c.name, c.args)
	q.offerStarts(starts)
	q.offerSessions(sessions[:min(len(sessions), maxChoices-1)])
	if (c.isOrder() || c.name == revoke) && len(sessions)+len(starts) > 1 {
		var each Target
		for _, s := range sessions {
			each.Sessions = append(each.Sessions, s.Origin.Session)
		}
		for _, start := range starts {
			each.Starts = append(each.Starts, start.Ticket)
		}
		q.offer("All of them", each)
	}
	q.ask()
}

func (e inboundTx) orderAll(name string) {
	live := e.sessionsFor(name)
	var starts []cards.Start
	if name == stop {
		starts = e.newStarts()
	}
	if len(live)+len(starts) == 0 {
		e.say("", nobodyFor(name))
	}
	for _, start := range starts {
		e.orderStart(command{name: name}, start.Ticket)
	}
	for _, s := range live {
		e.order(command{name: name}, s.Origin.Session)
	}
	if unheard := e.unheardMachines(); name == stop && len(unheard) > 0 {
		e.say("", "Any session that began on "+nameSome(unheard)+" while it was out of reach is not stopped. "+
			"“status” will list it.")
	}
}

// unheardMachines names those that may have sessions which the hub has yet to hear of.
func (e inboundTx) unheardMachines() (names []string) {
	const late = 10 * time.Second // Then the hub was down when the message was typed.
	wasDeaf := !e.tx.Relay().Up || e.store.Now().Sub(e.typedAt()) > late
	for _, m := range machinesOf(e.tx) {
		if !m.Replaced && (wasDeaf || !m.Online) {
			names = append(names, m.Name)
		}
	}
	return names
}

// sessionsFor returns those that a command could act on. While any is halted, only those are resumed.
func (e inboundTx) sessionsFor(name string) []cards.Session {
	live := liveOf(e.sessions())
	switch {
	case name == stop:
		return append(e.reachable(), e.booked()...)
	case name != resume:
		return e.reachable()
	case slices.ContainsFunc(live, func(s cards.Session) bool { return s.Halted }):
		return slices.DeleteFunc(live, func(s cards.Session) bool { return !s.Halted })
	}
	return slices.DeleteFunc(live, func(s cards.Session) bool { return s.Working })
}

func nobodyFor(name string) string {
	if name == resume {
		return "No session is halted or idle."
	}
	return "That was not used: no session is running."
}

func (e inboundTx) order(c command, id string) {
	id = e.tx.Current(id)
	session, _ := e.tx.Session(id)
	needsLife := slices.Contains([]string{use, stop, revoke, ofClient}, c.name)
	revival, isRevived := e.revivalOf(id)
	isExit := c.name == ofClient && (c.args == "/exit" || c.args == "/quit")
	e.about = Subject{Session: id}
	switch {
	case needsLife && !session.Ended.IsZero() && isRevived:
		e.orderStart(c, revival.Ticket)
	case (c.name == stop || isExit) && !session.Ended.IsZero() && !session.Continues.IsZero():
		e.mail(command{name: stop}, id)
	case needsLife && !session.Ended.IsZero():
		e.say("", "That was not used: "+sessionName(session, session.Origin.Repo)+" has ended.")
	case c.name == use:
		e.pick(session)
	case c.name == revoke:
		if _, err := e.tx.TakeBackGrants(id, e.chat.Name); err != nil {
			e.say("", notUsedBecause(err))
		}
	case c.name == ofClient:
		e.request(session, cards.Errand{Kind: cards.ErrandCommand, Args: c.args})
	case c.name == resume && c.message() == "" && !session.Ended.IsZero() && e.canRevive(session):
		e.say("", e.revive(id))
	case c.name == diffWord || c.name == fileWord:
		e.request(session, cards.Errand{Kind: cards.ErrandKind(c.name), Args: c.path()})
	default:
		e.mail(c, id)
	}
}

// mail is for tell, stop and resume, whose notices show how far they have got.
func (e inboundTx) mail(c command, id string) {
	if c.message() != "" { // First, since a message lifts a halt.
		e.mail(command{name: tell, args: c.message()}, id)
	}
	var notice cards.Card
	var err error
	switch {
	case c.name == stop:
		notice, err = e.tx.Halt(id, e.chat.Name)
	case c.name == resume:
		notice, err = e.tx.Resume(id, e.chat.Name)
	case e.needsParcel(c.args):
		notice, err = e.tellParcel(id, c.args)
	default:
		notice, err = e.tx.Tell(id, e.cargo.withSelected(c.args), e.chat.Name)
	}
	if err != nil {
		e.say("", notUsedBecause(err))
		return
	}
	if c.name == tell {
		e.wentTo(notice, c.args)
	}
	if session, _ := e.tx.Session(id); e.quiet.isOff(session) {
		e.say("", "beckon is switched off in "+session.Origin.Repo+", so that does nothing until it is on again.")
	}
	if c.message() == "" {
		e.offerRevival(notice)
	}
}
