package bridge

import (
	"cmp"
	"strings"

	"beckon/cards"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

const noWake = "That session cannot be woken: once it is idle, an answer waits for the next prompt typed in it."

// state is the lines of a card's message that say what has happened and what will.
func (v *view) state() (lines []string) {
	const recentMail = 3
	card, session := v.card, v.session
	if card.Kind == cards.Dialog && card.Answer != nil {
		answer := cards.Mail{Kind: cards.MailAnswer, Answer: *card.Answer}
		lines = append(lines, v.said(answer)+maskingOf(*card.Answer)+" "+dialogProgress(card))
	}
	for _, mail := range card.Mail[max(0, len(card.Mail)-recentMail):] {
		lines = append(lines, v.said(mail)+maskingOf(mail.Answer)+" "+v.progress(mail))
	}
	switch {
	case card.Status == cards.StatusCancelled && card.Outcome != "":
		lines = append(lines, "Closed. "+card.Outcome)
	case card.Outcome != "" && card.Kind != cards.Dialog:
		lines = append(lines, card.Outcome)
	case card.Status == cards.StatusCancelled && len(lines) == 0:
		lines = append(lines, "Cancelled.")
	}
	lines = append(lines, v.relayed()...)

	ended, haltStands := !session.Ended.IsZero(), session.Halted && session.HaltCard == card.ID
	switch {
	case !card.Decided().IsZero(), v.machine.Gone:
		return lines
	case card.Status == cards.StatusOpen && ended:
		return append(lines, "That session has ended. An answer will wait until it is resumed.", v.invitation())
	case card.Status == cards.StatusOpen && session.NoWake && card.Kind != cards.Dialog:
		return append(lines, noWake, v.invitation())
	case card.Status == cards.StatusOpen && session.Halted && card.Kind == cards.Decision:
		return append(lines, "That session is halted. An answer lets it go on.", v.invitation())
	case card.Status == cards.StatusOpen:
		return append(lines, v.invitation())
	case haltStands && !ended:
		return append(lines, "Reply here, or send “resume”, to lift the halt.")
	case haltStands && card.Status != cards.StatusCancelled:
		return append(lines, "That session has ended.")
	case len(lines) == 0 && takesNoReply(card):
		return []string{"No session takes a reply to this."}
	case len(lines) == 0 && session.NoWake && !ended:
		return []string{noWake}
	case len(lines) == 0:
		return []string{"A reply goes to that session."}
	}
	return lines
}

func (v *view) invitation() string {
	card, by := v.card, ""
	if !card.Deadline.IsZero() {
		by = " by " + clock(card.Deadline, v.now)
	}
	switch {
	case card.Kind == cards.Dialog:
		return v.dialogInvitation()
	case card.Steered():
		return "Your words chose no option. You can still choose one, or close this."
	case card.Kind == cards.Alert && v.session.Halted:
		return "No answer: it stays halted. Tap, or reply to steer."
	case card.Kind == cards.Alert && (card.Outcome != "" || card.Default == ""):
		return "No answer: it stays as it is. Tap, or reply to steer."
	case card.Kind == cards.Alert:
		return "No answer: it keeps going. Tap, or reply to steer."
	case len(card.Options) == 0:
		return "Waiting for your reply" + by + "."
	case by == "":
		return "Waiting, with no deadline. Default: " + labelOf(card, card.Default) + ". Tap, or reply to steer."
	}
	return "No answer" + by + ": " + labelOf(card, card.Default) + ". Tap, or reply to steer."
}

func (v *view) dialogInvitation() string {
	prompt, waiting := v.card.Prompt, "The agent is waiting."
	if !prompt.Until.IsZero() {
		waiting = "The agent waits for an answer from here until " + exactClock(prompt.Until, v.now) + "."
	}
	switch {
	case prompt.Grants:
		return waiting + " Tap, or reply “no” with a reason."
	case prompt.Multiple:
		return waiting + " Tick your choices and tap Done, or reply with their numbers or your own words."
	}
	return waiting + " Tap, or reply in your own words."
}

// maskingOf says how the quoted words differ from what the agent gets.
func maskingOf(said cards.Answer) string {
	switch {
	case said.Withheld:
		return " One of beckon's own tokens in that is withheld from the agent; the rest goes as you typed it."
	case strings.Contains(said.Text, redact.Masked):
		return " The agent gets that as you typed it, with no mask."
	}
	return ""
}

func (v *view) said(mail cards.Mail) string {
	const quoteLen = 200
	what := cmp.Or(labelOf(v.card, mail.Option), "“"+text.Clip(text.Line(mail.Text), min(v.room, quoteLen))+"”")
	switch files := text.Count(len(mail.Files), "file"); {
	case len(mail.Files) == 0:
	case mail.Text == "":
		what = files
	default:
		what += ", with " + files
	}
	where := ""
	if mail.Via != v.info.Name {
		where = " elsewhere (in " + mail.Via + ")"
	}
	expired := "Expired with no answer"
	if mail.Unseen {
		expired = "Expired unseen, before you were told of it"
	}
	switch {
	case mail.Kind == cards.MailAnswer && v.card.Kind == cards.Dialog && v.card.Prompt.Grants && mail.Option == "":
		return "Denied" + where + ": " + what + "."
	case mail.Kind == cards.MailAnswer:
		return "Answered" + where + ": " + what + "."
	case mail.Kind == cards.MailSentBack:
		return "Sent back" + where + "."
	case mail.Kind == cards.MailEdit:
		return "You corrected that" + where + " to: " + what + "."
	case mail.Kind == cards.MailVoice:
		return "You said" + where + ", as transcribed: " + what + "."
	case mail.Kind == cards.MailCancel:
		return "Cancelled" + where + "."
	case mail.Kind == cards.MailResume:
		return "You told it" + where + " to go on."
	case mail.Kind == cards.MailDefault && mail.Option == "":
		return expired + "."
	case mail.Kind == cards.MailDefault:
		return expired + ", so the default was applied: " + what + "."
	case mail.Kind == cards.MailCorrection:
		return "Too late for the deadline, so sent as a correction" + where + ": " + what + "."
	}
	if mail.Text == "" && len(mail.Files) > 0 {
		return "You sent" + where + " " + what + "."
	}
	return "You wrote" + where + ": " + what + "."
}

func (v *view) progress(mail cards.Mail) string {
	option, _ := v.card.Option(mail.Option)
	switch {
	case v.machine.Gone && mail.Unread():
		return "It was not seen to be picked up before " + v.machine.Name + " left the relay."
	case v.card.Origin.Session == "" && mail.Unread():
		return "It is queued for whoever asked."
	case v.card.Origin.Session == "":
		return "It was picked up by the program that asked."
	case !mail.Unread() && option.Halts && v.session.Halted && v.session.HaltCard == v.card.ID:
		return "It was picked up by the agent, which has halted."
	case !mail.Unread():
		return "It was picked up by the agent."
	case !v.session.Ended.IsZero():
		return "That session has ended, so this waits until it is resumed."
	case v.session.Halted && !option.Halts:
		return "It is queued until the session's halt is lifted."
	case v.session.NoWake && v.session.Working:
		return "It is queued for the agent's next step, " +
			"or, if its turn was cut short, for the next prompt typed in that session."
	case v.session.NoWake:
		return "That session is idle and cannot be woken, so this waits for the next prompt typed in it."
	}
	return "It is queued for the agent."
}

// dialogProgress says only "sent" until the tool's result shows what happened: a Yes at the desk gives no sign
// before that.
func dialogProgress(card cards.Card) string {
	switch {
	case card.Outcome != "":
		return card.Outcome
	case card.Prompt.Delivered:
		return "It was sent to the agent's prompt."
	case card.Prompt.Grants:
		return "It is being sent to the agent's prompt."
	}
	return "It is sent once all of the agent's questions are answered."
}
