package bridge

import (
	"cmp"
	"slices"
	"strings"

	"beckon/cards"
	"beckon/internal/sys/text"
)

// This file has the commands that act on one session.

// orderWhich never guesses. It asks if several sessions could be meant, or if others were running when the command
// was typed.
func (e inboundTx) orderWhich(c command, about string) {
	meant, prompt := c.named, "Which session is “"+c.String()+"” for?"
	if len(meant) == 0 {
		meant = e.sessionsFor(c.name)
	}
	about = cmp.Or(about, e.followedUp(), e.pickedFor(c, meant))
	first, _ := firstWord(c.args)
	takesOnlyID := c.name == use || c.name == revoke
	isMistyped := len(c.named) == 0 && (takesOnlyID && c.args != "" || startsLikeID(c.args) && !c.unsure)
	isSettled := !e.tx.LastTurnover().After(e.typedAt()) && !e.hasLostPick()
	switch {
	case len(c.named) == 1:
		e.order(c, c.named[0].Origin.Session)
	case len(c.named) == 0 && about != "" && !isMistyped:
		e.order(c, about)
	case len(meant) == 0:
		e.say("", nobodyFor(c.name))
	case isMistyped:
		e.askWhichSession(c, "No session has the id “"+text.Clip(first, 20)+"”. "+prompt, meant)
	case len(meant) == 1 && isSettled:
		e.order(c, meant[0].Origin.Session)
	default:
		e.askWhichSession(c, e.takeLostPick()+prompt, meant)
	}
}

// pickedFor returns the picked session, or "" if the command may as well be for another.
func (e inboundTx) pickedFor(c command, meant []cards.Session) string {
	picked := e.picked()
	switch {
	case picked.Session == "" || c.name == use || !isAmong(meant, picked.Session):
		return ""
	case c.isOrder() && e.mayBeForAnother(picked, e.chatState(), e.words):
		return ""
	}
	return picked.Session
}

func (e inboundTx) askWhichSession(c command, prompt string, sessions []cards.Session) {
	e.cargo.Unsure = c.unsure
	q := e.choice(prompt, c.name, c.args)
	q.offerSessions(sessions[:min(len(sessions), maxChoices-1)])
	if (c.isOrder() || c.name == revoke) && len(sessions) > 1 {
		var each Target
		for _, s := range sessions {
			each.Sessions = append(each.Sessions, s.Origin.Session)
		}
		q.offer("All of them", each)
	}
	q.ask()
}

func (e inboundTx) orderAll(name string) {
	live := e.sessionsFor(name)
	if len(live) == 0 {
		e.say("", nobodyFor(name))
	}
	for _, s := range live {
		e.order(command{name: name}, s.Origin.Session)
	}
}

// sessionsFor returns those that a command could act on. While any is halted, only those are resumed.
func (e inboundTx) sessionsFor(name string) []cards.Session {
	live := liveOf(e.sessions())
	switch {
	case name != resume:
		return live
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
	session, _ := e.tx.Session(id)
	needsLife := slices.Contains([]string{use, stop, revoke, ofClient}, c.name)
	switch {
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
	case c.unsure && !isOutOfSight(session): // This one has no such path.
		e.fate.Ran = false
		e.mail(command{name: tell, args: e.words}, id)
	case c.name == diffWord || c.name == fileWord:
		errand := cards.Errand{Kind: cards.ErrandKind(c.name), Args: c.path()}
		if c.unsure {
			errand.Otherwise = e.words
		}
		e.request(session, errand)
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
		e.tx.stopAfterHeld(e.chat.Address, id, e.in)
	case c.name == resume:
		notice, err = e.tx.Resume(id, e.chat.Name)
	case e.needsParcel(c.args):
		notice, err = e.tellParcel(id, c.args)
	default:
		notice, err = e.tx.Tell(id, c.args, e.chat.Name)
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

// request has no receipt of its own unless it must wait, since the errand's notice follows at once.
func (e inboundTx) request(session cards.Session, errand cards.Errand) {
	errand.Session, errand.Via = session.Origin.Session, e.chat.Name
	if err := e.tx.Request(errand); err != nil {
		e.say("", notUsedBecause(err))
		return
	}
	e.say("", strings.TrimSpace(e.waitsFor(session.Machine())))
}
