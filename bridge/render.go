package bridge

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"beckon/cards"
	"beckon/internal/text"
)

// labelLen is the most of a label that a button or a status line shows.
const labelLen = 60

// render shows a card as it stands. What the agent wrote is shortened until the
// message fits; the options, the state and the id always survive.
func render(card cards.Card, session cards.Session, tokens []string, limit int) Message {
	m := Message{Silent: card.Urgency == cards.Low || card.Kind == cards.Notice}
	const shortest = 8
	for room := limit; room >= shortest; room = room * 3 / 4 {
		if m.Text = renderText(card, session, room); text.Len(m.Text) <= limit {
			break
		}
	}
	if card.Status == cards.StatusOpen {
		for i, token := range tokens {
			m.Buttons = append(m.Buttons, cards.Button{Label: text.Clip(card.Options[i].Label, labelLen), Token: token})
		}
	}
	return m
}

// renderText gives each piece of foreign text one line of at most room units,
// so none of it can pose as a line of beckon's.
func renderText(card cards.Card, session cards.Session, room int) string {
	const titleLen, roomPerFact = 300, 40
	cut := false
	fit := func(s string, most int) string {
		s = text.Line(s)
		cut = cut || text.Len(s) > min(most, room)
		return text.Clip(s, min(most, room))
	}

	lines := []string{header(card), fit(card.Title, titleLen)}
	if card.Origin.Task != "" {
		lines = append(lines, "Task: "+fit(card.Origin.Task, room))
	}
	if card.Summary != "" {
		lines = append(lines, "» "+fit(card.Summary, room))
	}
	shown := min(len(card.Facts), 3+room/roomPerFact)
	for _, fact := range card.Facts[:shown] {
		lines = append(lines, "• "+fit(fact, room))
	}
	if card.Status == cards.StatusOpen {
		for i, o := range card.Options {
			line := fmt.Sprintf("%d %s", i+1, fit(o.Label, room))
			if o.Key == card.Recommend {
				line += " (recommended)"
			}
			if o.Consequence != "" {
				line += ": " + fit(o.Consequence, room)
			}
			lines = append(lines, line)
		}
	}
	if cut || shown < len(card.Facts) {
		lines = append(lines, "(Shortened. In full: beckon show "+card.ID+")")
	}
	return strings.Join(append(append(lines, ""), state(card, session, room)...), "\n") + " #" + card.ID
}

func header(card cards.Card) string {
	o := card.Origin
	if o.Branch != "" {
		o.Repo += " (" + o.Branch + ")"
	}
	parts := []string{"beckon", o.Repo, o.Host, o.Agent}
	if card.Urgency.Rank() > cards.Normal.Rank() {
		parts = append(parts, string(card.Urgency)+" urgency")
	}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " · ")
}

// state is the lines that say what has happened and what will.
func state(card cards.Card, session cards.Session, room int) []string {
	const recentMail, quoteLen = 3, 200
	var lines []string
	for _, mail := range card.Mail[max(0, len(card.Mail)-recentMail):] {
		lines = append(lines, said(card, mail, min(room, quoteLen))+" "+progress(card, mail, session))
	}
	switch {
	case card.Status == cards.StatusCancelled && card.Outcome != "":
		lines = append(lines, "Closed. "+card.Outcome)
	case card.Outcome != "":
		lines = append(lines, card.Outcome)
	case card.Status == cards.StatusCancelled || len(lines) == 0 && card.Status != cards.StatusOpen:
		lines = append(lines, "Nothing to answer.")
	}
	if card.Status != cards.StatusOpen {
		return lines
	}
	if !session.Ended.IsZero() {
		lines = append(lines, "That session has ended. An answer will wait until it is resumed.")
	}
	return append(lines, invitation(card, session))
}

func invitation(card cards.Card, session cards.Session) string {
	by := ""
	if !card.Deadline.IsZero() {
		layout := "15:04 MST"
		if card.Deadline.Local().Format(time.DateOnly) != card.Created.Local().Format(time.DateOnly) {
			layout = "Jan 2, " + layout
		}
		by = " by " + card.Deadline.Local().Format(layout)
	}
	switch {
	case card.Kind == cards.Alert && session.Halted:
		return "No answer: it stays halted. Tap, or reply to steer."
	case card.Kind == cards.Alert:
		return "No answer: it keeps going. Tap, or reply to steer."
	case len(card.Options) == 0:
		return "Waiting for your reply" + by + "."
	case by == "":
		return "Waiting, with no deadline. Default: " + labelOf(card, card.Default) + ". Tap, or reply to steer."
	}
	return "No answer" + by + ": " + labelOf(card, card.Default) + ". Tap, or reply to steer."
}

func said(card cards.Card, mail cards.Mail, room int) string {
	what := cmp.Or(labelOf(card, mail.Option), "“"+text.Clip(text.Line(mail.Text), room)+"”")
	where := ""
	if mail.Via == cards.ViaTerminal {
		where = " elsewhere (in " + mail.Via + ")"
	}
	switch {
	case mail.Kind == cards.MailAnswer:
		return "Answered" + where + ": " + what + "."
	case mail.Kind == cards.MailCancel:
		return "Cancelled" + where + "."
	case mail.Kind == cards.MailDefault && mail.Option == "":
		return "Expired with no answer."
	case mail.Kind == cards.MailDefault:
		return "Expired with no answer, so the default was applied: " + what + "."
	case mail.Kind == cards.MailCorrection:
		return "Too late for the deadline, so sent as a correction" + where + ": " + what + "."
	}
	return "You wrote" + where + ": " + what + "."
}

func progress(card cards.Card, mail cards.Mail, session cards.Session) string {
	option, _ := card.Option(mail.Option)
	switch {
	case card.Origin.Session == "" && mail.Unread():
		return "It is queued for whoever asked."
	case card.Origin.Session == "":
		return "It was picked up by the program that asked."
	case !mail.Unread() && option.Halts:
		return "It was picked up by the agent, which stopped. A reply here sets it going again."
	case !mail.Unread():
		return "It was picked up by the agent."
	case !session.Ended.IsZero():
		return "That session has ended, so this waits until it is resumed."
	case session.Halted && !option.Halts:
		return "It is queued until the session's halt is lifted."
	}
	return "It is queued for the agent."
}

func labelOf(card cards.Card, key string) string {
	option, _ := card.Option(key)
	return text.Clip(option.Label, labelLen)
}
