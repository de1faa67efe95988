package bridge

import (
	"cmp"
	"crypto/rand"
	"strings"

	"beckon/cards"
)

// stillWanted is the action of the button that asks for an errand after all.
const stillWanted = "still wanted"

// request has no receipt of its own unless it must wait, since the errand's notice follows at once.
func (e inboundTx) request(session cards.Session, errand cards.Errand) {
	errand.Session = session.Origin.Session
	e.say("", e.runErrand(errand, ""))
}

// runErrand asks for an errand, or else whether it is still wanted. The receipt starts with asked if it is on its way.
func (e inboundTx) runErrand(errand cards.Errand, asked string) (receipt string) {
	errand.Via, errand.Ticket = e.chat.Name, cmp.Or(errand.Ticket, rand.Text())
	switch age := e.store.Now().Sub(e.typedAt()); {
	case errand.GoesStale() && age > cards.ErrandPatience:
		e.askIfStillWanted(errand, "You sent that "+span(age)+" ago, while beckon was out of reach.")
		return ""
	case errand.Kind == cards.ErrandNew && e.tx.StoppedSince():
		e.askIfStillWanted(errand, "You have sent “stop” since.")
		return ""
	}
	if err := e.tx.Request(errand); err != nil {
		return notUsedBecause(err)
	}
	if errand.Kind == cards.ErrandNew {
		e.fate.About = Subject{Start: errand.Ticket}
	}
	if errand.Kind == cards.ErrandNew && len(e.cargo.Files) > 0 {
		e.fate = &fate{} // An edit of the message is still that of a command.
		e.leaveFor(errand.Ticket, command{name: tell})
	}
	return strings.TrimSpace(asked + e.waitsFor(errand.Machine()))
}

// AskIfStillWanted is for an errand that was taken back because its machine was out of reach for too long.
func (tx Tx) AskIfStillWanted(errand cards.Errand) {
	machine, _ := tx.Machine(errand.Machine())
	for _, link := range tx.Links() {
		if link.Name == errand.Via {
			e := inboundTx{tx: tx, chat: Info{Name: link.Name, Address: link.Address}, fate: &fate{}}
			e.askIfStillWanted(errand, machine.Name+" is back only now.")
		}
	}
}

func (e inboundTx) askIfStillWanted(errand cards.Errand, why string) {
	session, _ := e.tx.Session(errand.Session)
	what := "give " + sessionName(session, session.Origin.Repo) + " this command"
	switch errand.Kind {
	case cards.ErrandNew:
		what = "start a session in " + nameOfFolder(errand.Folder)
	case cards.ErrandRevive:
		what = "resume " + sessionName(session, session.Origin.Repo)
	}
	q := e.choice("", "", errand.Args)
	q.note.Text = why + " Still " + what + "?"
	if errand.Args != "" {
		q.note.More = []Piece{{Kind: Said, Text: errand.Args}}
	}
	errand.Args = "" // They are parked, so that they can be wiped.
	q.offer("Go ahead", Target{Action: stillWanted, Errand: &errand})
	q.ask()
}

// waitsFor is a sentence to add to a receipt, if the work is for a machine that is offline.
func (e inboundTx) waitsFor(machine string) string {
	if m, isOther := e.tx.Machine(machine); isOther && !m.Online {
		return " " + m.Name + " is offline, so that waits until it is back."
	}
	return ""
}
