package bridge

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"beckon/cards"
	"beckon/internal/text"
)

const help = "beckon writes here when an agent needs you. Tap a card's button, reply to the card, " +
	"or start a message with its id, as in: k7f2 use the staging database."

// text finds the card that a typed message belongs to. Where that is not certain, it asks.
func (e exchange) text() {
	words := strings.TrimSpace(e.in.Text)
	first, rest := words, ""
	if i := strings.IndexFunc(words, unicode.IsSpace); i >= 0 {
		first, rest = words[:i], strings.TrimSpace(words[i:])
	}
	id, looksLikeID := cards.ParseID(first)
	named, err := e.tx.Card(id)
	isNamed := looksLikeID && err == nil
	repliedTo, isReply := e.repliedCard()

	switch {
	case words == "":
		e.say("", "That was not used: beckon reads only typed text.")
	case isNamed && (!isReply || repliedTo.ID == id):
		e.apply(named, rest)
	case isReply:
		e.apply(repliedTo, words)
	case first == "/start" || strings.EqualFold(words, "help") || words[0] == '/' && !strings.ContainsAny(words[1:], "/. \n"):
		e.say("", help)
	case e.in.Reply != nil || looksLikeID: // It was aimed at something, perhaps with a slip of the thumb.
		e.askWhich(words)
	default:
		if only, ok := e.onlyCard(); ok {
			e.apply(only, words)
		} else {
			e.askWhich(words)
		}
	}
}

func (e exchange) repliedCard() (cards.Card, bool) {
	if e.in.Reply == nil || e.in.Reply.Message.ID == "" {
		return cards.Card{}, false
	}
	quoted := e.in.Reply
	target, known := e.tx.Resolve(e.chat.Address, messageRef(quoted.Message.ID))
	if known {
		card, err := e.tx.Card(target.Card)
		return card, err == nil
	}
	// A copy that we never learned of is known by the id that ends every card.
	card, err := e.tx.Card(quoted.Text[strings.LastIndexByte(quoted.Text, '#')+1:])
	return card, err == nil && e.isCopyOf(card.ID, quoted.Message)
}

// apply gives typed words their meaning on a card, and says so if they did not do the plain thing.
func (e exchange) apply(card cards.Card, words string) {
	var err error
	switch matches := card.Match(words); {
	case words == "":
		err = errors.New("put your answer after the id")
	case len(matches) > 1:
		err = fmt.Errorf("it could mean %q or %q; tap the button instead", text.Clip(matches[0].Label, 60), text.Clip(matches[1].Label, 60))
	case len(matches) == 1:
		card, err = e.tx.Choose(card.ID, matches[0].Key, e.chat.Name)
	default:
		card, err = e.tx.Write(card.ID, words, e.chat.Name)
	}
	switch {
	case errors.Is(err, cards.ErrClosed):
		e.say(card.ID, tooLate(card)+" To change course, reply in your own words. #"+card.ID)
	case err != nil:
		e.say(card.ID, fmt.Sprintf("That was not used: %v. #%s", err, card.ID))
	}
}

// typedAt is the latest moment at which the message can have been typed.
func (e exchange) typedAt() time.Time { return earliest(e.in.At.Add(time.Second), time.Now()) }

// onlyCard returns the one card that was open and in the chat when the message was typed.
func (e exchange) onlyCard() (cards.Card, bool) {
	var sure, maybe []cards.Card
	for _, card := range e.tx.OpenAt(e.typedAt()) {
		post := e.tx.Post(e.chat.Address, card.ID)
		switch {
		case post.Tries == 0:
		case slices.ContainsFunc(post.Messages, func(m cards.Posted) bool { return m.Order < e.in.Message.Order }):
			sure = append(sure, card)
		case post.Tries > len(post.Messages):
			maybe = append(maybe, card)
		}
	}
	if len(sure) != 1 || len(maybe) > 0 {
		return cards.Card{}, false
	}
	return sure[0], true
}

// askWhich keeps the words, and offers a button for each place where they could go.
func (e exchange) askWhich(words string) {
	const maxButtons = 8
	held := &cards.Held{ID: rand.Text(), Text: words}
	note := cards.Note{Text: "Which card is that for? Nothing is sent until you choose."}
	offer := func(label string, target cards.Target) {
		if len(note.Buttons) < maxButtons {
			token := rand.Text()
			target.Held = held
			e.tx.Bind(e.chat.Address, buttonRef(token), target)
			note.Buttons = append(note.Buttons, cards.Button{Label: text.Clip(label, labelLen), Token: token})
		}
	}
	for _, card := range slices.Backward(e.tx.OpenCards()) {
		offer("#"+card.ID+" "+card.Title, cards.Target{Card: card.ID})
	}
	if len(note.Buttons) == 0 {
		note.Text = "No card is open. Which session is that for? Nothing is sent until you choose."
		for _, session := range e.tx.LiveSessions() {
			offer(session.Origin.Repo+": "+session.Origin.Task, cards.Target{Session: session.Origin.Session})
		}
	}
	if len(note.Buttons) == 0 {
		note.Text = "That was not used: no card is open and no session is running. Reply to an earlier card to leave word for its session."
	}
	e.tx.AddNote(e.chat.Address, note)
}

// release sends held words where the owner has now said that they belong.
func (e exchange) release(target cards.Target) (toast string) {
	if !e.tx.FirstSight(e.chat.Address, "held/"+target.Held.ID) {
		return "You have already chosen where that goes."
	}
	card, err := e.tx.Card(target.Card)
	if target.Session != "" {
		card, err = e.tx.Raise(cards.Card{Kind: cards.Notice, Title: "Your message", Origin: cards.Origin{Session: target.Session}})
	}
	if err != nil {
		return "That was not used: " + err.Error()
	}
	e.apply(card, target.Held.Text)
	e.tx.AddNote(e.chat.Address, cards.Note{Text: "You chose #" + card.ID, Replaces: e.in.Message.ID, Card: card.ID})
	return ""
}
