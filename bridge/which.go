package bridge

import (
	"crypto/rand"
	"slices"
	"strings"

	"beckon/cards"
	"beckon/internal/text"
)

// maxChoices is within every platform's limit on buttons.
const maxChoices = 20

// A choice keeps the owner's words or command, and has a button for each place where it could go.
type choice struct {
	exchange
	held *cards.Held
	note cards.Note
}

func (e exchange) choice(prompt string, held cards.Held) *choice {
	held.ID = rand.Text()
	return &choice{exchange: e, held: &held, note: cards.Note{Text: prompt + " Nothing is sent until you choose."}}
}

func (q *choice) offer(label string, target cards.Target) {
	if len(q.note.Buttons) < maxChoices {
		token := rand.Text()
		target.Held = q.held
		q.tx.Bind(q.chat.Address, buttonRef(token), target)
		q.note.Buttons = append(q.note.Buttons, cards.Button{Label: text.Clip(label, labelLen), Token: token})
	}
}

// offerSessions labels each with the start of its id too, since two may have the same repository and task.
func (q *choice) offerSessions(sessions []cards.Session) {
	for _, s := range sessions {
		o := s.Origin
		q.offer(sessionName(s, text.Clip(o.Repo, 20))+": "+o.Task, cards.Target{Sessions: []string{o.Session}})
	}
}

func (q *choice) ask() { q.tx.AddNote(q.chat.Address, q.note) }

func shortID(session string) string {
	session, _, _ = strings.Cut(session, "@")
	return "[" + session[:min(len(session), 4)] + "]"
}

// sessions returns the live sessions, the most recently active first.
func (e exchange) sessions() []SessionStatus { return Sessions(e.store, e.tx) }

func (e exchange) askWhichCard(words string) {
	open, live := e.tx.OpenCards(), liveOf(e.sessions())
	prompt := "Which card or session is that for?"
	switch {
	case len(open)+len(live) == 0:
		e.say("", "That was not used: no card is open and no session is running. Reply to an earlier card to leave word for its session.")
		return
	case len(open) == 0:
		prompt = "No card is open. Which session is that for?"
	}
	q := e.choice(prompt, cards.Held{Command: tell, Text: words})
	slices.Reverse(open)
	for _, card := range open[:min(len(open), maxChoices-min(len(live), maxChoices/2))] {
		q.offer("#"+card.ID+" "+card.Title, cards.Target{Card: card.ID})
	}
	q.offerSessions(live)
	q.ask()
}

// release carries out what was held, now that the owner has said where it belongs.
func (e exchange) release(target cards.Target) (toast string) {
	if !e.tx.FirstSight(e.chat.Address, "held/"+target.Held.ID) {
		return e.flash("", "You have already chosen where that goes.")
	}
	var chosen []string
	if card, err := e.tx.Card(target.Card); err == nil {
		e.apply(card, target.Held.Text, inferred)
		chosen = append(chosen, "#"+card.ID)
	}
	for _, id := range target.Sessions {
		e.order(command{target.Held.Command, target.Held.Text}, id)
		session, _ := e.tx.Session(id)
		chosen = append(chosen, sessionName(session, session.Origin.Repo))
	}
	e.tx.AddNote(e.chat.Address, cards.Note{Text: "You chose " + strings.Join(chosen, ", "), Replaces: e.in.Message.ID, Card: target.Card})
	return ""
}
