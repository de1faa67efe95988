package agent

import (
	"cmp"
	"slices"
	"strings"

	"beckon/cards"
	"beckon/internal/sys/redact"
)

// settle records what came of this agent's dialogs. It is called once its calls are over, so none can be open.
func (d *dialogs) settle(tx *cards.Tx) {
	if d.in.Moment == Called && d.in.Dialogs != Beside {
		return // These clients report calls one by one, and their dialogs settle themselves.
	}
	for _, card := range tx.Dialogs(d.in.Session) {
		if !d.isMine(card) {
			continue
		}
		tx.EndDialog(card.ID, d.outcomeOf(card))
		if len(card.Sent) == 0 && d.Config.HasChat() {
			d.warnings.ofUnsent("that dialog")
		}
	}
}

func (d *dialogs) outcomeOf(card cards.Card) string {
	switch possible := d.possibleOutcomes(card); {
	case len(possible) == 1:
		return possible[0]
	case d.in.Moment == Called && card.Prompt.Delivered:
		return "It was sent, and the agent has gone on."
	case d.in.Dialogs == Reported && card.Status == cards.StatusOpen:
		return "The turn ended before it was answered."
	case d.in.Moment == Called, card.Status == cards.StatusOpen:
		return atTheDesk
	}
	return "The turn ended before its result was seen."
}

// possibleOutcomes may have several, since several calls in a batch can have one name.
func (d *dialogs) possibleOutcomes(card cards.Card) (possible []string) {
	for _, result := range d.in.Results {
		if digest(result.Call) == card.Prompt.Call {
			possible = append(possible, dialogOutcome(card, result))
		}
	}
	return slices.Compact(possible)
}

// settleReplied records how a Reported dialog ended. The agent's other dialogs may still be open.
func (d *dialogs) settleReplied(tx *cards.Tx) {
	for _, card := range tx.Dialogs(d.in.Session) {
		if possible := d.possibleOutcomes(card); len(possible) > 0 {
			tx.EndDialog(card.ID, possible[0])
		}
	}
}

// settleUntaken closes the cards whose answers the client would not take.
func (d *dialogs) settleUntaken(tx *cards.Tx) {
	for _, card := range tx.Dialogs(d.in.Session) {
		if card.Prompt.Call == digest(d.in.Dialog.Call) {
			tx.EndDialog(card.ID, "It did not take, so a new card asks again.")
		}
	}
}

const atTheDesk = "It was answered or dismissed at the desk."

func dialogOutcome(card cards.Card, result Result) string {
	answer := card.Answer
	switch {
	case result.WithAnother:
		return "It was denied with the other request that you denied: this client denies all that are waiting."
	case answer == nil && card.Prompt.Grants && !result.Refused:
		return "It was allowed at the desk."
	case answer == nil && result.Refused && result.MayBeRestart:
		return "It was dismissed: at the desk, or because its client stopped or reloaded."
	case answer == nil:
		return atTheDesk
	case result.Refused:
		return "Too late: it had been refused at the desk."
	case !card.Prompt.Grants:
		option, _ := card.Option(answer.Option)
		if card.Prompt.Delivered && holdsMasked(result.Output, cmp.Or(option.Label, answer.Text)) {
			return "The agent got this answer."
		}
		return "Too late: it had been answered at the desk."
	case answer.Allows():
		return "It was allowed, and the agent has gone on."
	case strings.Contains(result.Output, denial):
		return "It was denied, and the agent was told."
	}
	return "Too late: it had been allowed at the desk."
}

// holdsMasked reports whether output has all that is left of a masked text.
func holdsMasked(output, masked string) bool {
	for part := range strings.SplitSeq(masked, redact.Masked) {
		if !strings.Contains(output, part) {
			return false
		}
	}
	return true
}
