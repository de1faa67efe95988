package bridge

import (
	"crypto/rand"
	"slices"
	"strings"

	"beckon/cards"
	"beckon/internal/sys/text"
)

// maxChoices is within every platform's limit on buttons.
const maxChoices = 20

// asCommand is the action of the button that runs parked words as a command.
const asCommand = "command"

// A choice keeps the owner's words or command, and has a button for each thing that they could be for.
type choice struct {
	inboundTx
	parked *Parked
	note   Note
}

func (e inboundTx) choice(prompt, command, words string) *choice {
	if !strings.HasSuffix(prompt, "\n") {
		prompt += " "
	}
	parked := e.tx.Park(rand.Text(), command, words)
	return &choice{inboundTx: e, parked: &parked, note: Note{Text: prompt + "Nothing is sent until you choose."}}
}

func (q *choice) offer(label string, target Target) {
	if len(q.note.Buttons) < maxChoices {
		token := rand.Text()
		target.Parked = q.parked
		q.tx.Bind(q.chat.Address, buttonRef(token), target)
		q.note.Buttons = append(q.note.Buttons, Button{Label: text.Clip(label, labelLen), Token: token})
	}
}

// offerSessions labels each with its short id too, since two may have the same repository and task.
func (q *choice) offerSessions(sessions []cards.Session) {
	for _, s := range sessions {
		o := s.Origin
		q.offer(sessionName(s, text.Clip(o.Repo, 20))+": "+o.Task, Target{Sessions: []string{o.Session}})
	}
}

func (q *choice) ask() { q.queue(q.note) }

func (e inboundTx) askWhichCard(words string) {
	open, live := e.tx.OpenCards(), liveOf(e.sessions())
	prompt := "Which card or session is that for?"
	switch {
	case len(open)+len(live) == 0:
		e.say("", "That was not used: no card is open and no session is running. "+
			"Reply to an earlier card to leave word for its session.")
		return
	case len(open) == 0:
		prompt = "No card is open. Which session is that for?"
	}
	q := e.choice(prompt, tell, words)
	slices.Reverse(open)
	for _, card := range open[:min(len(open), maxChoices-min(len(live), maxChoices/2))] {
		q.offer("#"+card.ID+" "+card.Title, Target{Card: card.ID})
	}
	q.offerSessions(live)
	q.ask()
}

func (e inboundTx) askCommandOrAnswer(c command, words string, questions []cards.Card) {
	meant := "an answer"
	if len(questions) == 0 {
		meant = "a message, first word and all, for a session"
	}
	q := e.choice("Which did you mean: the command “"+c.String()+"”, or "+meant+"?", tell, words)
	q.offer("The command “"+c.String()+"”", Target{Action: asCommand})
	for _, card := range slices.Backward(questions) {
		q.offer("Answer #"+card.ID+" "+card.Title, Target{Card: card.ID})
	}
	if len(questions) == 0 {
		q.offerSessions(liveOf(e.sessions()))
	}
	q.ask()
}

// offerAsAnswer follows a command that has been run, such as "status", in case it was meant for the question
// above.
func (e inboundTx) offerAsAnswer(card cards.Card, words string) {
	if !takesAnyWords(card) && !e.stillAsks(card) || strings.ContainsRune(words, ' ') {
		return
	}
	q := e.choice("", tell, words)
	q.note.Text = "That was taken as a command. Was it your answer to “" + shortTitle(card) + "”?"
	q.offer("Answer #"+card.ID+" with it", Target{Card: card.ID})
	q.ask()
}

// chooseByTyping takes the start of a button's label, typed under beckon's own question or in reply to it, for a tap.
// It never allows anything.
func (e inboundTx) chooseByTyping(words string) (chosen bool) {
	var named []Target
	question := e.questionAnswered()
	for _, button := range question.Buttons {
		label := strings.NewReplacer("the ", "", "#", "").Replace(strings.ToLower(button.Label))
		target, _ := e.tx.Resolve(e.chat.Address, buttonRef(button.Token))
		if strings.HasPrefix(label+" ", strings.TrimPrefix(plainWords(words), "the ")+" ") && target.Parked != nil {
			named = append(named, target)
		}
	}
	if len(named) != 1 || named[0].Option != "" || !e.tx.IsParked(e.chat.Address, *named[0].Parked) {
		return false
	}
	e.release(named[0], question.Message)
	return true
}

// questionAnswered returns the message that typed text replies to or follows.
func (e inboundTx) questionAnswered() chatEntry {
	for _, entry := range e.tx.messagesBefore(e.chat.Address, e.in.Message.Order) {
		if e.in.Reply == nil || e.in.Reply.Message.Order == entry.Order {
			return entry
		}
	}
	return chatEntry{}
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
	receipt := e.deliverParked(target, words)
	e.queue(Note{Text: receipt, Replaces: message, Card: target.Card})
	return ""
}

func (e inboundTx) deliverParked(target Target, words string) (receipt string) {
	card, err := e.tx.Card(target.Card)
	switch {
	case target.Action == asCommand:
		c, _ := parseCommand(words)
		if c.name == stop || c.name == resume { // What followed was only doubtful.
			c.args = "all"
		}
		e.obey(c, "")
		return "You chose the command “" + c.String() + "”"
	case target.Card != "" && err != nil:
		return "That was not used: its card is no longer kept."
	case target.Option != "":
		return e.settleGrant(card, target.Option, words) + " (" + askerOf(card) + ") #" + card.ID
	case target.Card != "":
		e.apply(card, words, inferred)
		return "You chose #" + card.ID + ", of " + askerOf(card)
	}
	var chosen []string
	for _, id := range target.Sessions {
		e.order(command{name: target.Parked.Command, args: words}, id)
		session, _ := e.tx.Session(id)
		chosen = append(chosen, sessionName(session, session.Origin.Repo))
	}
	return "You chose " + strings.Join(chosen, ", ")
}
