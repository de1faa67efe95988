package agent

import (
	"cmp"
	"slices"
	"strings"

	"beckon/cards"
	"beckon/internal/sys/redact"
)

// settleDialogs records what came of this agent's dialogs. It is called once its calls are over, so none can be open.
func (v *visit) settleDialogs(tx *cards.Tx) {
	if v.in.Moment == Called && v.in.Dialogs != Beside {
		return // These clients report calls one by one, and their dialogs settle themselves.
	}
	for _, card := range tx.Dialogs(v.in.Session) {
		if !v.isMine(cards.Letter{Card: card}) {
			continue
		}
		outcome := "The turn ended before its result was seen."
		var possible []string // Several calls in a batch can have one name.
		for _, result := range v.in.Results {
			if digest(result.Call) == card.Prompt.Call {
				possible = append(possible, dialogOutcome(card, result))
			}
		}
		if len(slices.Compact(possible)) == 1 {
			outcome = possible[0]
		} else if v.in.Moment == Called && card.Prompt.Delivered {
			outcome = "It was sent, and the agent has gone on."
		} else if card.Status == cards.StatusOpen || v.in.Moment == Called {
			outcome = atTheDesk
		}
		tx.EndDialog(card.ID, outcome)
		if len(card.Sent) == 0 && v.Config.HasChat() {
			v.warnIfUnserved("that dialog")
		}
	}
}

// replied records how a Reported dialog ended. The agent's other dialogs may still be open.
func (v *visit) replied() error {
	return v.look(func(tx *cards.Tx) {
		for _, card := range tx.Dialogs(v.in.Session) {
			if i := slices.IndexFunc(v.in.Results, func(r Result) bool { return digest(r.Call) == card.Prompt.Call }); i >= 0 {
				tx.EndDialog(card.ID, dialogOutcome(card, v.in.Results[i]))
			}
		}
	})
}

const atTheDesk = "It was answered or dismissed at the desk."

func dialogOutcome(card cards.Card, result Result) string {
	answer := card.Answer
	switch {
	case answer == nil && card.Prompt.Grants && !result.Refused:
		return "It was allowed at the desk."
	case answer == nil:
		return atTheDesk
	case result.Refused:
		return "Too late: it had been refused at the desk."
	case !card.Prompt.Grants:
		if option, _ := card.Option(answer.Option); card.Prompt.Delivered && holdsMasked(result.Output, cmp.Or(option.Label, answer.Text)) {
			return "The agent got this answer."
		}
		return "Too late: it had been answered at the desk."
	case answer.Option == cards.Allow || answer.Option == cards.AllowAlways:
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
