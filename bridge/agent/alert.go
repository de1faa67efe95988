package agent

import (
	"slices"

	"beckon/bridge"
	"beckon/cards"
	"beckon/config"
)

// The keys of an alert's options.
const (
	rethink   = "rethink"
	keepGoing = "keep"
	stop      = "stop"
)

// raise opens an alert, and in stop mode halts the session for it.
func (v *visit) raise(tx *cards.Tx, draft cards.Card) (cards.Card, error) {
	card, err := v.raiseOnce(tx, draft)
	if err == nil && v.Config.Mode == config.Stop {
		tx.HaltFor(card)
	}
	return card, err
}

func (v *visit) raiseOnce(tx *cards.Tx, draft cards.Card) (cards.Card, error) {
	if _, known := tx.Session(v.in.Session); !known {
		v.attend(tx, "")
	}
	// A hook that was killed may have raised the card and never saved its id.
	for _, open := range tx.OpenCardsOf(v.in.Session) {
		if open.Kind == cards.Alert && open.Topic == draft.Topic && open.Origin.Subagent == v.in.Subagent {
			return open, tx.Revise(open.ID, draft)
		}
	}
	// One step or stop can trip several checks, and makes one sound.
	if slices.ContainsFunc(tx.OpenCardsOf(v.in.Session), v.isFresh) {
		draft.Urgency = cards.Low
	}
	return tx.Raise(draft)
}

// isFresh reports whether a card is an alert that this very hook has raised.
func (v *visit) isFresh(c cards.Card) bool {
	return c.Kind == cards.Alert && c.Created.After(v.now) && bridge.MakesSound(c, v.Config.Notify)
}

// announce follows a new alert. The person is told if it reached no DM, even if they have been told of an earlier one.
func (v *visit) announce(alert cards.Card) error {
	v.state.Warned = false
	v.warnIfUnserved("card " + alert.ID + " (" + alert.Title + ")")
	return v.look(nil)
}

// alertCard lets the owner correct the agent, accept what it does, or stop it.
func (v *visit) alertCard(title string, correct, accept cards.Option) cards.Card {
	card := cards.Card{
		Kind: cards.Alert, Title: title, Origin: v.origin(), Recommend: rethink, Default: keepGoing,
		Options: []cards.Option{correct, accept, {Key: stop, Label: "Stop", Consequence: "it halts after its current step", Halts: true}},
	}
	card.Origin.Subagent = v.in.Subagent
	if v.Config.Mode == config.Stop {
		card.Default, card.Urgency, card.Options[2].Consequence = stop, cards.High, "it stays halted"
	}
	return card
}

func accepted(alert cards.Card) bool {
	return alert.Status == cards.StatusCancelled || alert.Answer != nil && alert.Answer.Option == keepGoing
}

func closeOrFollowUp(tx *cards.Tx, id, outcome string) {
	if _, err := tx.Cancel(id, outcome, ""); err != nil {
		tx.SetOutcome(id, outcome)
	}
}

// closeOrphans closes the alerts of subagents that ended without a stop. One that halted the session stays, to be answered.
func (v *visit) closeOrphans(tx *cards.Tx) {
	session, _ := tx.Session(v.in.Session)
	for _, card := range tx.OpenCardsOf(v.in.Session) {
		if sub := card.Origin.Subagent; card.Kind == cards.Alert && sub != "" && !v.subagentRuns(sub) && !session.Halted {
			_, _ = tx.Cancel(card.ID, "The subagent has ended.", "") // It is open, so this cannot be refused.
		}
	}
}

// closeAlerts closes the main agent's alerts, and those of subagents that are gone.
func (v *visit) closeAlerts(tx *cards.Tx, why string) {
	for _, card := range tx.OpenCardsOf(v.in.Session) {
		if card.Kind == cards.Alert && v.isMine(cards.Letter{Card: card}) {
			_, _ = tx.Cancel(card.ID, why, "") // It is open, so this cannot be refused.
		}
	}
	v.state.Alert = ""
}
