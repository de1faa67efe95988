package bridge

import "beckon/cards"

// continueThen is the action of the button on a usage limit's notice.
const continueThen = "continue"

// limit is worded here, since only the machine that has the chat knows the owner's zone.
func (v *view) limit() Rich {
	limit := v.card.Limit
	if limit.Resets.IsZero() {
		return Rich{}
	}
	resets := "It resets at " + clock(limit.Resets, v.now)
	if limit.GoesOn {
		return own(resets + ", and the agent goes on by itself then if its machine is awake.")
	}
	return own(resets + ". The agent will not go on by itself.")
}

func (e inboundTx) continueAtReset(card cards.Card) (toast string) {
	err := e.tx.ContinueAtReset(card.ID, e.chat.Name)
	switch {
	case err != nil:
		return e.flash(card, notUsedBecause(err))
	case !card.CanContinue():
		return e.flash(card, "You have asked for that already.")
	case card.Remote != nil:
		return e.flash(card, "Queued for "+card.Origin.Host+"."+e.waitsFor(card.Remote.Machine))
	}
	return "It will be continued then."
}
