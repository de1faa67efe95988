package bridge

import (
	"errors"

	"beckon/cards"
)

func (e inboundTx) tap() (toast string) {
	target, bound := e.tx.Resolve(e.chat.Address, buttonRef(e.in.Token))
	if bound && target.Parked != nil {
		return e.release(target, e.in.Message.ID)
	}
	card, err := e.tx.Card(target.Card)
	if err != nil || !isCopyOf(e.tx, e.chat, card.ID, e.in.Message) {
		e.tx.Records().Count("denied/forged button")
		return "That button is not valid. Nothing was changed."
	}

	switch {
	case target.Action == showAll:
		e.showAll(card)
	case target.Action == showDiff:
		e.showDiff(card)
	case target.Action == sendBack, target.Action == sendBackObjection:
		return e.sendBack(card, target.Action == sendBackObjection)
	case target.Action == continueThen:
		return e.continueAtReset(card)
	case target.Action == unmask:
		card, err = e.tx.AskUnmasked(card.ID, e.chat.Name)
	case target.Action == dismiss:
		card, err = e.tx.Cancel(card.ID, cards.ClosedAfterWords, e.chat.Name)
	case target.Action == done:
		card, err = e.tx.ChooseSeveral(card.ID, card.Prompt.Picked, e.chat.Name)
	case card.Kind == cards.Dialog && card.Prompt.Multiple:
		card, err = e.tx.Tick(card.ID, target.Option)
	case takesBackAllow(card, target.Option):
		_, err = e.tx.Write(card.ID, labelOf(card, target.Option), e.chat.Name)
	default:
		card, err = e.tx.Choose(card.ID, target.Option, e.chat.Name)
		if err == nil {
			e.passOnUndecided(card)
		}
		if option, _ := card.Option(target.Option); err == nil && !option.Halts {
			e.offerRevival(card)
		}
	}
	switch {
	case errors.Is(err, cards.ErrClosed):
		return e.flash(card, tooLate(card))
	case err != nil:
		return e.flash(card, "Not yet: "+err.Error()+".")
	case target.Option == "":
		return ""
	case !card.Decided().IsZero():
		return "Queued for " + card.Origin.Host + ": " + labelOf(card, target.Option)
	case card.Status == cards.StatusExpired:
		return "The default was already applied. Your choice follows it as a correction."
	case card.Status == cards.StatusAnswered:
		return "Answered: " + labelOf(card, target.Option)
	}
	return ""
}

// flash tells a tapper why nothing will change, in a message if the chat has no toasts.
func (e inboundTx) flash(card cards.Card, words string) (toast string) {
	if !e.chat.Toasts {
		e.sayAbout(card, words)
	}
	return words
}

func (e inboundTx) sendBack(card cards.Card, sawObjection bool) (toast string) {
	_, err := e.tx.SendBackAsSeen(card.ID, e.chat.Name, sawObjection)
	if err != nil {
		return e.flash(card, "Nothing was sent: "+err.Error()+".")
	}
	return "Sent back."
}

// showAll sends what the card's message had no room for.
func (e inboundTx) showAll(card cards.Card) {
	e.tx.addMaskedNote(e.chat.Address, noteOn(card, "In full:", "card-"+card.ID+".txt", wordsOf(card)))
}

func (e inboundTx) showDiff(card cards.Card) {
	e.tx.addMaskedNote(e.chat.Address, noteOn(card, "The change:", diffName(card), []Piece{diffOf(card)}))
}

func tooLate(card cards.Card) string {
	decided := !card.Decided().IsZero()
	switch {
	case card.Status == cards.StatusOpen && decided:
		return "Too late: your earlier word on this card is already queued."
	case card.Status == cards.StatusAnswered || card.Status == cards.StatusExpired || decided:
		return "Too late: this card is already answered."
	}
	return "Too late: this card has closed."
}
