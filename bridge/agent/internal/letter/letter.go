// Package letter words the owner's mail for the model.
package letter

import (
	"fmt"
	"strings"
	"time"

	"beckon/bridge/agent/internal/markup"
	"beckon/cards"
	"beckon/internal/sys/text"
)

// ContextLimit is the most that Claude Code passes on whole.
const ContextLimit = 10_000

// Writer words letters.
type Writer struct {
	// Command runs beckon from the agent's shell.
	Command string
	// Instruction returns what the choice of an alert's option asks of the agent.
	Instruction func(alert cards.Card, key string) string
	// LastEnded is when the agent last ended a turn.
	LastEnded time.Time
}

// Write quotes the owner's own words apart from the title and labels, which the owner did not write.
func (w Writer) Write(l cards.Letter) string {
	head := heading(l)
	if l.Kind == cards.MailSentBack {
		return markup.Escape(head+"\n"+w.sentBack(l)) + w.foot(l)
	}
	for _, line := range []string{circumstance(l), w.answer(l), Note(l.Mail)} {
		if line != "" {
			head += "\n" + line
		}
	}
	head = markup.Escape(head)
	if l.Typed == "" {
		return head + w.foot(l)
	}
	words := markup.EscapeKnown(l.Typed)
	verb := "wrote"
	if l.Kind == cards.MailVoice {
		verb = "said"
	}
	head += "\nThe owner " + verb + ", via " + l.Via
	quoted := head + ", the quoted lines:\n> " + strings.ReplaceAll(words, "\n", "\n> ") + w.foot(l)
	if text.Len(quoted) > ContextLimit { // Marking each of very many lines would leave no room for the last ones.
		return head + ", all that follows:\n" + words
	}
	return quoted
}

// Reminder stands in for a letter that is in the context already.
func (w Writer) Reminder(l cards.Letter) string {
	const stands = ", above, still stands: an API error ended the turn that it came in. Act on it now."
	return "[beckon] Mail " + l.ID + stands + w.foot(l)
}

func (w Writer) foot(l cards.Letter) string {
	return "\nCheck it with: " + w.Command + " show " + l.Card.ID
}

const nameLen = 200

func heading(l cards.Letter) string {
	if l.Card.Kind == cards.Notice {
		return fmt.Sprintf("[beckon] Mail %s.", l.ID)
	}
	return fmt.Sprintf(`[beckon] Mail %s, on card %s: "%s".`, l.ID, l.Card.ID, text.Clip(l.Card.Title, nameLen))
}

func circumstance(l cards.Letter) string {
	switch {
	case l.Kind == cards.MailCorrection:
		return "This is a correction: it came after the deadline, and replaces the default."
	case l.Unseen:
		return "The card went unseen: it was never pushed to the owner."
	case l.Card.Kind == cards.Dialog && l.Card.Status == cards.StatusOpen:
		return "This does not answer that dialog, and neither grants nor denies anything."
	case l.Card.Kind == cards.Dialog && l.Card.Prompt.Grants:
		return "That permission is already settled, and these words neither grant nor deny it."
	case l.Kind != cards.MailEdit && l.Card.Status == cards.StatusOpen:
		return "No option was chosen, and the card is still open, with no deadline."
	}
	return ""
}

func (w Writer) answer(l cards.Letter) string {
	option, _ := l.Card.Option(l.Option)
	choice := fmt.Sprintf(`"%s" (key %s)`, text.Clip(option.Label, nameLen), option.Key)
	switch {
	case l.Kind == cards.MailCancel:
		return "The owner cancelled this card via " + l.Via + ". No answer will come."
	case l.Kind == cards.MailResume:
		return "The owner said, via " + l.Via + ", to resume. Carry on where you left off."
	case l.Default && l.Option == "":
		return "Nobody answered by the deadline."
	case l.Default:
		return "Nobody answered by the deadline, so the default applies: " + choice +
			". The owner did not choose it, and it approves nothing further."
	case l.Option == "":
		return ""
	}
	chose := "The owner chose, via " + l.Via + ", the option " + choice + "."
	switch {
	case option.Halts: // While the halt stands, no mail is written out.
		return chose + " They have since let the session go on."
	case l.Card.Kind == cards.Alert:
		return chose + " " + w.Instruction(l.Card, option.Key)
	}
	return chose
}
