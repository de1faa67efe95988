package bridge

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"beckon/cards"
	"beckon/internal/activity"
	"beckon/internal/sys/text"
)

// status answers the command of that name, for the named sessions or else for all.
func (e inboundTx) status(named []cards.Session) {
	shown := slices.DeleteFunc(e.sessions(), func(s SessionStatus) bool { return !isAmong(named, s.ID) })
	if e.hasLostPick() {
		e.unpick() // The owner now sees what is running.
	}
	e.answerLater("status", func(r *Router) answer {
		doings := map[string]cards.Activity{}
		for _, s := range shown {
			doings[s.ID] = activityOf(r.Store, s.session)
		}
		return func(e inboundTx) { e.sayStatus(named, shown, doings) }
	})
}

func (e inboundTx) sayStatus(named []cards.Session, shown []SessionStatus, doings map[string]cards.Activity) {
	var parts, ids []string
	for _, s := range shown {
		parts, ids = append(parts, e.describe(s, doings[s.ID])), append(ids, s.ID)
	}
	for _, s := range e.booked() {
		if isAmong(named, s.Origin.Session) {
			parts = append(parts, headingOf(s)+"\nIt has ended, and waits for "+e.booking(s))
			ids = append(ids, s.Origin.Session)
		}
	}
	for _, start := range e.tx.Starts() {
		if isAmong(named, start.Resumes) {
			parts = append(parts, e.nameOfStart(start)+" is yet to start; “stop” calls it off."+
				e.waitsFor(start.Machine()))
			ids = append(ids, start.Resumes)
		}
	}
	e.about = subjectOf(ids)
	if len(named) == 1 {
		e.about = Subject{Session: named[0].Origin.Session}
	}
	switch {
	case len(parts) == 0 && len(named) > 0:
		parts = append(parts, "That session has ended. A reply here is kept for it.")
	case len(parts) == 0:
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
	e.say("", strings.Join(parts, "\n\n"))
}

// isAmong takes no names for all.
func isAmong(named []cards.Session, id string) bool {
	return len(named) == 0 || slices.ContainsFunc(named, func(s cards.Session) bool { return s.Origin.Session == id })
}

// describe keeps an agent's text to one line after a label, so that it cannot pass for a line of beckon's.
func (e inboundTx) describe(s SessionStatus, doing cards.Activity) string {
	now := e.store.Now()
	lines := []string{headingOf(s.session), "Task: " + s.Task}
	state := s.State
	if active := latest(s.LastActive, s.session.Began); !active.IsZero() {
		state += "; last active " + span(max(0, now.Sub(active))) + " ago"
	}
	if percent, known := doing.Percent(); known {
		state += fmt.Sprintf("; context %d%% full", percent)
	} else if doing.Tokens >= 1000 {
		state += fmt.Sprintf("; context %dk tokens", doing.Tokens/1000)
	}
	lines = append(lines, state)
	if doing.Command != "" && s.State != "offline" {
		lines = append(lines, "Running for "+span(max(0, now.Sub(doing.Since)))+": "+text.Line(doing.Command))
	}
	for _, what := range e.awaited(s.session) {
		lines = append(lines, "Waits for "+what)
	}
	if doing.LastWords != "" {
		lines = append(lines, "Last said: "+quoteLine(doing.LastWords))
	}
	if grants := s.session.GrantNames(); len(grants) > 0 {
		lines = append(lines, "Allowed until “revoke”: "+strings.Join(grants, "; "))
	}
	if e.picked().Session == s.ID {
		lines = append(lines, "In use: what you type goes here.")
	}
	return strings.Join(lines, "\n")
}

// activityOf has, for a session on another machine, what that machine last reported.
func activityOf(store *cards.Store, s cards.Session) cards.Activity {
	switch {
	case s.Machine() == "":
		return activity.Of(store, s)
	case s.Activity != nil:
		return *s.Activity
	}
	return cards.Activity{}
}

func headingOf(s cards.Session) string {
	heading := sessionName(s, place(s.Origin))
	if s.Origin.Agent != "" {
		heading += " · " + s.Origin.Agent
	}
	return heading
}

func quoteLine(words string) string {
	const longest = 300
	return "“" + text.Clip(text.Line(words), longest) + "”"
}

// quoteLastLine is for a turn's words that end on a question.
func quoteLastLine(words string) string {
	return quoteLine(words[strings.LastIndexByte(words, '\n')+1:])
}

func (e inboundTx) booking(s cards.Session) string {
	return "its limit: it is continued at " + clock(s.Continues, e.quiet.now) + ", unless you send “stop”"
}

// lastNoticeOf returns the latest in this chat that tells how one of the session's turns ended, if it is recent.
func (e inboundTx) lastNoticeOf(s cards.Session) cards.Card {
	for _, said := range e.tx.messagesBefore(e.chat.Address, math.MaxInt64) {
		card, _ := e.tx.Card(said.Card)
		if card.Origin.Session == s.Origin.Session && (isTurnsEnd(card) || card.Failed || !card.Limit.Resets.IsZero()) {
			return card
		}
	}
	return cards.Card{}
}

// awaited lists what a session waits for.
func (e inboundTx) awaited(s cards.Session) (all []string) {
	for _, card := range e.tx.OpenCardsOf(s.Origin.Session) {
		if !card.Steered() && card.Decided().IsZero() {
			all = append(all, "your answer to "+card.ID+": "+titleWithCall(card))
		}
	}
	switch last := e.lastNoticeOf(s); {
	case s.WaitsAtDesk():
		all = append(all, "a prompt at the desk: "+quoteLine(s.Desk.What))
	case s.Halted:
		all = append(all, "your reply, or “resume”")
	case !s.Continues.IsZero():
		all = append(all, e.booking(s))
	case s.Question != "":
		all = append(all, "your answer: "+quoteLastLine(s.Question))
	case e.stillAsks(last) && !s.Working:
		all = append(all, "your answer: "+quoteLastLine(last.Summary))
	case last.Limit.Resets.After(e.quiet.now) && !s.Working:
		all = append(all, "its usage limit to reset, at "+clock(last.Limit.Resets, e.quiet.now))
	case last.Failed && !s.Working && !s.Typed.After(last.Created):
		all = append(all, "your word. "+shortTitle(last))
	case s.Background && !s.Working:
		all = append(all, "its background work")
	}
	return all
}
