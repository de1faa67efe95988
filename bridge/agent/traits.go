package agent

import (
	"slices"
	"strings"

	"beckon/bridge"
	"beckon/cards"
	"beckon/internal/text"
)

// Traits say where a client differs from Claude Code, as of one event.
type Traits struct {
	// NoWake means that nothing but a typed prompt starts the session's next turn.
	NoWake bool
	// Custom is someone's own loop. Secondhand means that an agent runs it, so its prompts are not the owner's.
	Custom, Secondhand bool
	// FinalStop means that a stop cannot be turned back.
	FinalStop bool
	// Echoes means that the words that turn back a stop come through the prompt hook next.
	Echoes  bool
	Dialogs DialogKind
	// Delegates is 1 before a call that runs a subagent and -1 after it, where a subagent's calls look like its parent's.
	Delegates int
	// Advice is what the agent must know about asking in this client.
	Advice string
}

// DialogKind is how a client lets a hook take part in its dialogs.
type DialogKind int

// The kinds of dialog.
const (
	// Beside is a hook that waits beside the dialog, and learns only from the call's result who was first.
	Beside DialogKind = iota
	// Reported is the same, but the client says how the dialog ended, as Replied.
	Reported
	// Ahead is a hook that runs first. The dialog opens only if it gives no decision.
	Ahead
	// DeskOnly is a hook that is told of the dialog, and cannot answer it.
	DeskOnly
)

// stalls reports whether a hook that waits for a dialog's answer keeps anyone else from giving one.
func (in Input) stalls() bool { return in.Unattended || in.Dialogs == Ahead }

// isEcho reports whether a prompt is only what beckon has just said at a stop.
func (v *visit) isEcho() bool {
	return v.in.Echoes && v.state.Working && v.state.Continued > 0 && strings.Contains(v.in.Prompt, "[beckon]")
}

// countDelegates starts again at each turn's edge, since a call that is refused has no end.
func (v *visit) countDelegates() {
	if v.state.Delegates = max(0, v.state.Delegates+v.in.Delegates); v.in.Moment == Prompted || v.in.Moment == Stopping {
		v.state.Delegates = 0
	}
}

// mayGoAstray reports whether this hook could be a subagent's, and the mail is not about the loop that it is in.
func (v *visit) mayGoAstray(l cards.Letter) bool {
	return v.state.Delegates > 0 && (l.Card.Kind != cards.Alert || l.Card.Topic == cards.TopicScope)
}

// calling refuses a halted session's next call. In some clients no hook can end the turn.
func (v *visit) calling() error {
	if !v.state.LookAgain && v.bell == v.state.Bell {
		return nil
	}
	if err := v.look(nil); err != nil || !v.session.Halted {
		return err
	}
	v.out.Halt = haltReason
	return v.confirmHalt()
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

// reportDialog tells an absent owner of a dialog that only the desk can answer.
func (v *visit) reportDialog() error {
	if v.off || !v.Config.HasChat() {
		return nil
	}
	return v.Store.Update(func(tx *cards.Tx) (err error) {
		if bridge.NewQuiet(v.Store, tx, v.Config.Notify).OwnerAway() {
			_, err = tx.Raise(cards.Card{
				Kind: cards.Notice, Origin: v.origin(), Title: "The agent is waiting at a prompt that can be answered only at the desk",
				Summary: text.Clip(v.mask(v.in.Dialog.Title+"\n"+v.in.Dialog.Detail), 2000), Facts: []string{"A reply reaches the agent only after that."},
			})
		}
		return err
	})
}

// worthHolding reports whether a stop should wait for an answer that could not start the session again.
// In a terminal that locks the prompt, so it takes a card from this very turn and an owner who is elsewhere.
func (v *visit) worthHolding() (worth bool) {
	switch {
	case !v.in.Unattended && !v.in.NoWake:
		return false
	case len(v.unoffered()) > 0: // It came while the turn was being checked, and the next look offers it.
		return true
	case v.in.Unattended || len(v.open) == 0:
		return len(v.open) > 0
	}
	_ = v.Store.View(func(tx *cards.Tx) error { // On a fault, the stop goes through.
		worth = slices.ContainsFunc(v.open, func(c cards.Card) bool { return c.Created.After(v.state.Rested) && v.worthStalling(tx, c) })
		return nil
	})
	return worth
}
