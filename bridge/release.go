package bridge

import (
	"cmp"
	"strings"

	"beckon/internal/records"
)

// beside is what is kept with parked words.
type beside struct {
	Cargo cargo `json:"cargo"`
	// Message is the owner's, and Topic is where they typed it.
	Message string `json:"message,omitempty"`
	Topic   string `json:"topic,omitempty"`
	// Failed is that message, if it lacks a file.
	Failed *held `json:"failed,omitempty"`
}

func besideKey(p Parked) string { return "beside/" + p.ID }

func (e inboundTx) keepBeside(p Parked, failed *held) {
	kept, db := beside{Cargo: e.cargo, Topic: e.in.Topic, Failed: failed}, e.tx.Records()
	if len(e.fate.Parts) > 0 {
		kept.Message = e.fate.Parts[0].Message
	}
	records.Put(db, records.Meta, besideKey(p), kept)
	db.PruneLater(records.Meta, besideKey(p), db.Now)
}

// takeBeside takes a parked message in hand again.
func (e inboundTx) takeBeside(p Parked, words string) (_ inboundTx, failed *held) {
	kept, _ := records.Get[beside](e.tx.Records(), records.Meta, besideKey(p))
	e.tx.Records().Delete(records.Meta, besideKey(p))
	f, _ := e.fateOf(kept.Message)
	f.Parked, f.Ran = nil, false
	e.fate, e.cargo, e.words, e.in.Topic = &f, kept.Cargo, f.Lead+words, kept.Topic
	return e, kept.Failed
}

// release carries out what was parked, now that the owner has said what it is for.
func (e inboundTx) release(target Target, message string) (toast string) {
	const again = "You have already chosen where that goes."
	words, first := e.tx.Unpark(e.chat.Address, *target.Parked)
	if !first {
		if !e.chat.Toasts {
			e.say("", again)
		}
		return again
	}
	e, failed := e.takeBeside(*target.Parked, words)
	var receipt string
	if failed != nil {
		receipt = e.takeAgain(*failed, target.Action, words)
	} else {
		receipt = e.deliverParked(target, words)
	}
	e.saveFate()
	e.queue(Note{Text: cmp.Or(receipt, "Nothing has been done yet."), Replaces: message, Card: target.Card})
	return ""
}

func (e inboundTx) deliverParked(target Target, words string) (receipt string) {
	card, err := e.tx.Card(target.Card)
	switch {
	case target.Action == asCommand:
		return e.runParked(target, words)
	case target.Action == revive:
		return e.revive(target.Sessions[0])
	case target.Action == stillWanted:
		e.fate.Ran, target.Errand.Args = true, words
		return e.runErrand(*target.Errand, "You chose to go ahead.")
	case target.Action == inFolder:
		e.fate.Ran = true
		return e.startInChosen(target.Option, words)
	case target.Card != "" && err != nil:
		return "That was not used: its card is no longer kept."
	case target.Option != "":
		if isPendingGrant(card) {
			e.wentTo(card, words)
		}
		return e.settleGrant(card, target, words) + " (" + askerOf(card) + ") #" + card.ID
	case target.Card != "":
		e.apply(card, words, inferred)
		return "You chose #" + card.ID + ", of " + askerOf(card)
	}
	var chosen []string
	e.fate.Ran = target.Parked.Command != tell
	e.fate.About = subjectOf(target.Sessions)
	c := command{name: target.Parked.Command, args: words}
	for _, ticket := range target.Starts {
		start, _ := e.tx.Start(ticket)
		e.orderStart(c, ticket)
		chosen = append(chosen, "the new session in "+nameOfFolder(start.Folder))
	}
	for _, id := range target.Sessions {
		e.order(c, id)
		e.confirmPick(id)
		session, _ := e.tx.Session(id)
		chosen = append(chosen, sessionName(session, session.Origin.Repo))
	}
	return "You chose " + strings.Join(chosen, ", ")
}

// runParked runs only the command that the button showed, though the words may have been edited since.
func (e inboundTx) runParked(target Target, words string) (receipt string) {
	shown, about := target.Option, cmp.Or(target.Sessions...)
	c, _ := e.readCommand(words, about)
	if c.name == "" || shown != "" && c.String() != shown {
		return "Nothing was done: the words are no longer that command."
	}
	switch { // What followed a stop or a resume was only doubtful.
	case c.isOrder() && c.hasID():
		c.args = ""
	case c.isOrder():
		c.args = "all"
	}
	e.obey(c, about)
	return "You chose the command “" + c.String() + "”"
}
