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

// The actions of the buttons that do more than name a card or a session.
const (
	// asCommand runs the parked words as the command that Option names.
	asCommand = "command"
	// inFolder starts a session in the folder that Option names.
	inFolder = "folder"
	revive   = "revive"
	// tryAgain and sendWithout are for a message that lacks a file.
	tryAgain    = "try again"
	sendWithout = "without"
)

// A choice keeps the owner's words or command, and has a button for each thing that they could be for.
type choice struct {
	inboundTx
	parked *Parked
	note   Note
}

func (e inboundTx) choice(prompt, command, words string) *choice {
	return e.choiceOver(nil, prompt, command, words)
}

// choiceOver also keeps the message whose files have failed, if one is given.
func (e inboundTx) choiceOver(failed *held, prompt, command, words string) *choice {
	if !strings.HasSuffix(prompt, "\n") {
		prompt += " "
	}
	parked := e.tx.Park(rand.Text(), command, words)
	e.fate.Parked, e.fate.Lead = &parked, e.leadBefore(words)
	e.keepBeside(parked, failed)
	return &choice{inboundTx: e, parked: &parked, note: Note{Text: prompt + "Nothing is sent until you choose."}}
}

// button is a choice that keeps no words.
func (e inboundTx) button(prompt string) *choice {
	return &choice{inboundTx: e, parked: &Parked{ID: rand.Text()}, note: Note{Text: prompt}}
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
		if !s.Ended.IsZero() {
			o.Task = "(ended) " + o.Task
		}
		q.offer(sessionName(s, text.Clip(o.Repo, 20))+": "+o.Task, Target{Sessions: []string{o.Session}})
	}
}

func (q *choice) ask() { q.queue(q.note) }

func (e inboundTx) askWhichCard(words string) { e.askWhere("", words) }

// askWhere starts its question with why, if that is not plain.
func (e inboundTx) askWhere(why, words string) {
	open, live := e.tx.OpenCards(), append(e.reachable(), e.endedInView()...)
	starts := e.newStarts()
	prompt := "Which card or session is that for?"
	switch {
	case len(open)+len(live)+len(starts) == 0:
		e.say("", why+"That was not used: no card is open and no session is running. "+
			"Reply to an earlier card to leave word for its session.")
		return
	case len(open) == 0:
		prompt = "No card is open. Which session is that for?"
	}
	q := e.choice(why+e.takeLostPick()+prompt, tell, words)
	q.offerStarts(starts)
	slices.Reverse(open)
	for _, card := range open[:min(len(open), maxChoices-min(len(live), maxChoices/2))] {
		q.offer("#"+card.ID+" "+card.Title, Target{Card: card.ID})
	}
	q.offerSessions(live)
	q.ask()
}

// endedInView returns the ended sessions that the owner may mean: the one that was picked, and the last to write.
func (e inboundTx) endedInView() (ended []cards.Session) {
	ids := []string{e.chatState().last.Origin.Session}
	if p, _ := e.tx.pickIn(e.chat.Address); e.hasLostPick() && p.Session != ids[0] {
		ids = append(ids, p.Session)
	}
	for _, id := range ids {
		session, _ := e.tx.Session(id)
		if _, isRevived := e.revivalOf(id); !session.Ended.IsZero() && !isRevived {
			ended = append(ended, session)
		}
	}
	return ended
}

// askAboutUnknown says that a /word is no command. It keeps the words, which may be about a route or a folder.
func (e inboundTx) askAboutUnknown(c command, questions []cards.Card) {
	prompt := "Unknown command “" + text.Clip(c.args, labelLen) + "”, so nothing was done. “help” lists the commands."
	if !e.cargo.isPlain() {
		prompt = "Only “tell” and “new” take a file, so nothing was done."
	}
	e.offerAsMessage(prompt+" ", questions)
}

// offerAsMessage follows the refusal of a command with a button for each place that its words could go instead.
func (e inboundTx) offerAsMessage(prompt string, questions []cards.Card) {
	live := liveOf(e.sessions())
	if len(questions)+len(live) == 0 {
		e.say("", prompt)
		return
	}
	q := e.choice("", tell, e.words)
	q.note.Text = prompt + "If you meant it as a message, choose where it goes."
	for _, card := range slices.Backward(questions) {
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
	run := Target{Action: asCommand, Option: c.String()}
	if card, _, isReply := e.repliedCard(); isReply {
		run.Sessions = []string{card.Origin.Session}
	}
	q.offer("The command “"+c.String()+"”", run)
	for _, card := range slices.Backward(questions) {
		q.offer("Answer #"+card.ID+" "+card.Title, Target{Card: card.ID})
	}
	if len(questions) == 0 {
		q.offerSessions(e.reachable())
		q.offerStarts(e.newStarts())
	}
	q.ask()
}

// offerAsAnswer follows a command that has been run, such as "status", in case it was meant for the question
// above.
func (e inboundTx) offerAsAnswer(card cards.Card, words string) {
	isNamedIn := e.stillAsks(card) && strings.Contains(strings.ToLower(quoteLastLine(card.Summary)), plainWords(words))
	if !takesAnyWords(card) && !isNamedIn || strings.ContainsRune(words, ' ') {
		return
	}
	question := "“" + shortTitle(card) + "”"
	if card.Asks {
		question = quoteLastLine(card.Summary)
	}
	q := e.choice("", tell, words)
	q.note.Text = "That was taken as a command. Was it your answer to " + question + "?"
	q.offer("Answer #"+card.ID+" with it", Target{Card: card.ID})
	e.answerLater("offer", func(*Router) answer { // After the command's own answer.
		return func(e inboundTx) { e.queue(q.note) }
	})
}

// offerSpokenStop follows a voice note that says no more than "stop", since that runs nothing.
func (e inboundTx) offerSpokenStop() {
	c, _ := splitCommand(e.words)
	sessions := e.sessionsFor(stop)
	if c.name != stop || c.message() != "" || len(sessions) == 0 {
		return
	}
	e.fate, e.cargo = &fate{}, cargo{}
	e.askWhichSession(command{name: stop}, "A voice note runs no command, so nothing is halted. Stop which session?",
		sessions, nil)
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
	if len(named) != 1 {
		return false
	}
	settlesPermission := named[0].Option != "" && named[0].Action == ""
	if settlesPermission || !e.tx.IsParked(e.chat.Address, *named[0].Parked) {
		return false
	}
	e.fate.Ran = true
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
