package bridge

import (
	"fmt"
	"slices"
	"strings"

	"beckon/cards"
)

// obey runs a command. The session is known only if the command came as a reply to one of its cards.
func (e inboundTx) obey(c command, session string) {
	switch {
	case c.name == "status":
		e.say("", e.status())
	case c.name == "cards":
		e.cards()
	case c.name == away:
		e.say("", "You count as away, so each turn's end is reported here, until you type a prompt or send “back”.")
	case c.name == back:
		e.tx.RecordAct(Act{At: e.typedAt(), Back: true})
		e.say("", "You count as being at the desk.")
	case c.isForAll():
		e.orderAll(c.name)
	case c.name == "mute":
		e.mute(c.args)
	case c.name == tell && c.args == "":
		e.say("", "Put the message after the word, as in: tell run the tests again")
	case c.name == "help":
		e.say("", help())
	case (c.name == recall || c.name == brief) && e.isElsewhere(session):
		e.say("", "That session's memory stays on its own machine. Run `beckon "+c.name+"` there.")
	case c.name == recall || c.name == brief:
		e.lookUp(c, session)
	case session != "":
		e.order(c, session)
	default:
		e.orderWhich(c)
	}
}

func (e inboundTx) isElsewhere(session string) bool {
	s, _ := e.tx.Session(session)
	return s.Machine() != ""
}

func help() string {
	lines := []string{
		"beckon writes here when an agent needs you. " +
			"Tap a card's button, reply to the card, or start a message with its id, " +
			"as in: k7f2 use the staging database.",
		"",
	}
	for _, c := range Commands() {
		lines = append(lines, c.Name+": "+c.Help)
	}
	return strings.Join(lines, "\n")
}

// orderWhich never guesses. It asks if several sessions could be meant, or if others were running when the command
// was typed.
func (e inboundTx) orderWhich(c command) {
	live := e.sessionsFor(c.name)
	switch {
	case len(live) == 0:
		e.say("", nobodyFor(c.name))
	case len(live) == 1 && !e.tx.LastTurnover().After(e.typedAt()):
		e.order(c, live[0].Origin.Session)
	default:
		q := e.choice("Which session is “"+c.name+"” for?", c.name, c.args)
		q.offerSessions(live[:min(len(live), maxChoices-1)])
		if c.name != tell && len(live) > 1 {
			var each Target
			for _, s := range live {
				each.Sessions = append(each.Sessions, s.Origin.Session)
			}
			q.offer("All of them", each)
		}
		q.ask()
	}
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

func (e inboundTx) order(c command, session string) {
	var err error
	if c.name != tell && c.message() != "" { // First, since a message lifts a halt.
		e.order(command{name: tell, args: c.message()}, session)
	}
	switch c.name {
	case stop:
		_, err = e.tx.Halt(session, e.chat.Name)
	case resume:
		_, err = e.tx.Resume(session, e.chat.Name)
	default:
		_, err = e.tx.Tell(session, c.args, e.chat.Name)
	}
	if err != nil {
		e.say("", fmt.Sprintf("That was not used: %v.", err))
	} else if s, _ := e.tx.Session(session); e.quiet.isOff(s) {
		e.say("", "beckon is off in "+s.Origin.Repo+", so that does nothing until `beckon on` is run there.")
	}
}

func (e inboundTx) mute(args string) {
	d, valid := parseMute(args)
	if !valid {
		e.say("", "Say for how long, up to 30 days, as in: mute 2h, mute 45m, or mute off")
		return
	}
	until := e.quiet.now.Add(d)
	e.tx.Mute(until)
	if d == 0 {
		e.say("", "The mute is lifted.")
		return
	}
	e.say("", "Muted until "+clock(until, e.quiet.now)+". "+
		"Cards wait until then, but their deadlines still pass. Send “cards” to see them, or “mute off”.")
}

// cards lists the open cards, and sends all that this chat has not had, notices too.
func (e inboundTx) cards() {
	if open := e.tx.OpenCards(); len(open) == 0 {
		e.say("", "No card is open.")
	} else {
		e.say("", fmt.Sprintf("Open cards: %d\n%s", len(open), listCards(open)))
	}
	if gap := OutOfReach(e.tx.Tx); gap != "" {
		e.say("", gap)
	}
	for _, card := range e.tx.Outbox(e.chat.Address) {
		if post := e.tx.Post(e.chat.Address, card.ID); len(post.Messages) == 0 {
			post.Wanted = true
			e.tx.SavePost(e.chat.Address, card.ID, post)
		}
	}
}

func (e inboundTx) status() string {
	var parts []string
	for _, s := range e.sessions() {
		parts = append(parts, fmt.Sprintf("%s\nTask: %s\n%s; last active %s ago",
			sessionName(s.session, place(s.session.Origin)), s.Task, s.State, span(e.store.Now().Sub(s.LastActive))))
	}
	if len(parts) == 0 {
		parts = append(parts, "No session is running.")
	}
	if relay := e.tx.Relay(); !relay.Up && relay.Problem != "" && len(e.tx.Machines()) > 0 {
		parts = append(parts, "The relay is down: "+relay.Problem)
	}
	if machines := describeMachines(machinesOf(e.tx), e.quiet.now); machines != "" {
		parts = append(parts, machines)
	}
	if until := e.tx.MutedUntil(); until.After(e.quiet.now) {
		parts = append(parts, "Muted until "+clock(until, e.quiet.now)+".")
	}
	return strings.Join(parts, "\n\n")
}
