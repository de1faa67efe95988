package bridge

import (
	"beckon/cards"
	"beckon/internal/sys/text"
)

// This file delivers a message that is more than a few typed words.

func (e inboundTx) needsParcel(words string) bool {
	return !e.cargo.isPlain() || text.Len(e.cargo.withSelected(words)) > cards.MaxReplyLen
}

// parcel puts words that are too long for mail in a file. That is done within the transaction, since only now is it
// known which of them are for the agent, and it is one small write.
func (e inboundTx) parcel(words string) (p cards.Parcel, err error) {
	p.Text = e.cargo.withSelected(words)
	longest := cards.MaxReplyLen
	if len(e.cargo.Files) > 0 {
		longest = cards.MaxCaptionLen
	}
	if text.Len(p.Text) > longest {
		p, err = e.store.KeepWords(p.Text)
	}
	p.Files, p.Voice = append(p.Files, e.cargo.Files...), e.cargo.Spoken
	return p, err
}

func (e inboundTx) tellParcel(session, words string) (notice cards.Card, err error) {
	p, err := e.parcel(words)
	if err != nil {
		return notice, err
	}
	return e.tx.TellParcel(session, p, e.chat.Name)
}

// applyParcel is apply for such a message. It chooses no option, and never settles a permission.
func (e inboundTx) applyParcel(card cards.Card, words string) (used bool) {
	p, err := e.parcel(words)
	carrier := card
	switch {
	case err != nil:
	case card.Kind == cards.Dialog && isUndecided(card): // With mail on it, it would no longer seem to wait.
		carrier, err = e.tx.TellParcel(card.Origin.Session, p, e.chat.Name)
		if err == nil && e.cargo.isPlain() && takesAnyWords(card) { // The start of a long paste answers a question.
			card, err = e.tx.Write(card.ID, p.Text, e.chat.Name)
		}
	default:
		card, err = e.tx.WriteParcel(card.ID, p, e.chat.Name)
	}
	if err != nil {
		e.explain(card, err)
		return false
	}
	e.wentTo(carrier, words)
	if isUndecided(card) {
		e.sayAbout(card, stillOpen(card))
	}
	e.offerRevival(card)
	return true
}

func isUndecided(card cards.Card) bool {
	return card.Status == cards.StatusOpen && card.Decided().IsZero()
}

func stillOpen(card cards.Card) string {
	if card.Kind == cards.Dialog {
		return "That answers nothing, so the card is still open. The agent gets it once you have answered there."
	}
	return "That goes to the agent but answers nothing, so the card is still open."
}
