package bridge

import (
	"slices"

	"beckon/cards"
	"beckon/internal/records"
)

// This file is for a session that is to come: one that was asked for and is not there yet, or is booked to go on.

// newStarts returns the new sessions that are to come.
func (e inboundTx) newStarts() []cards.Start {
	return slices.DeleteFunc(e.tx.Starts(), func(s cards.Start) bool { return s.Resumes != "" })
}

func (e inboundTx) revivalOf(session string) (_ cards.Start, isAwaited bool) {
	for _, start := range e.tx.Starts() {
		if start.Resumes != "" && start.Resumes == session {
			return start, true
		}
	}
	return cards.Start{}, false
}

// reachable returns the live sessions, and then those that are being resumed.
func (e inboundTx) reachable() []cards.Session {
	sessions := liveOf(e.sessions())
	for _, start := range e.tx.Starts() {
		if s, _ := e.tx.Session(start.Resumes); !s.Ended.IsZero() {
			sessions = append(sessions, s)
		}
	}
	return sessions
}

// booked returns the sessions that have ended, and that beckon will resume when their limit resets.
func (e inboundTx) booked() []cards.Session {
	return slices.DeleteFunc(e.tx.Sessions(), func(s cards.Session) bool {
		if s.Ended.IsZero() || s.Continues.IsZero() {
			return true
		}
		_, isRevived := e.revivalOf(s.Origin.Session)
		return e.hasLeft(s) || isRevived
	})
}

// hasLeft reports whether the session's machine has left the relay.
func (e inboundTx) hasLeft(s cards.Session) bool {
	machine, _ := e.tx.Machine(s.Machine())
	return s.Machine() != "" && machine.Gone
}

func (e inboundTx) nameOfStart(start cards.Start) string {
	if session, known := e.tx.Session(start.Resumes); known {
		return sessionName(session, session.Origin.Repo)
	}
	return "The new session in " + nameOfFolder(start.Folder)
}

func (q *choice) offerStarts(starts []cards.Start) {
	for _, start := range starts {
		q.offer(q.nameOfStart(start), Target{Starts: []string{start.Ticket}})
	}
}

// orderStart is order for a session that may not be there yet.
func (e inboundTx) orderStart(c command, ticket string) {
	start, isAwaited := e.tx.Start(ticket)
	name := e.nameOfStart(start)
	e.about = Subject{Start: ticket}
	switch {
	case start.Session != "":
		e.order(c, start.Session)
	case !isAwaited && c.name == tell:
		e.askWhere(name+" has not started. ", c.args)
	case !isAwaited:
		e.say("", name+" has not started, so “"+c.String()+"” was not used.")
	case c.name == stop && e.tx.CallOff(start):
		e.say("", name+" is called off, and will not start.")
	default:
		e.leaveFor(ticket, c)
		e.say("", name+" gets that as soon as it has started.")
	}
}

func leftKey(chat string) string { return "left/" + chat }

// leftIn returns what waits for a session to start, oldest first.
func (tx Tx) leftIn(chat string) []Target {
	left, _ := records.Get[[]Target](tx.Records(), records.Meta, leftKey(chat))
	return left
}

func (e inboundTx) leaveFor(ticket string, c command) {
	e.fate.About = Subject{Start: ticket}
	target := Target{Starts: []string{ticket}, Parked: e.choice("", c.name, c.args).parked}
	records.Put(e.tx.Records(), records.Meta, leftKey(e.chat.Address), append(e.tx.leftIn(e.chat.Address), target))
}

// isDue reports whether what was left for a session need wait no longer.
func (tx Tx) isDue(left Target) bool {
	_, isAwaited := tx.Start(left.Starts[0])
	return !isAwaited
}

// passOnLeft delivers what was left for the sessions that have started, and asks about it if one never will.
func (e inboundTx) passOnLeft() {
	all := e.tx.leftIn(e.chat.Address)
	if !slices.ContainsFunc(all, e.tx.isDue) {
		return
	}
	records.Put(e.tx.Records(), records.Meta, leftKey(e.chat.Address), slices.DeleteFunc(slices.Clone(all), e.tx.isDue))
	e.in = Inbound{Tap: true} // Like a tap, it has no time or place of its own.
	for _, left := range all {
		if !e.tx.isDue(left) {
			continue
		}
		e.contained(func() {
			words, _ := e.tx.Unpark(e.chat.Address, *left.Parked)
			taken, _ := e.takeBeside(*left.Parked, words)
			taken.deliverParked(left, words)
			taken.saveFate()
		})
	}
}
