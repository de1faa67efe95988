package bridge

import (
	"errors"
	"fmt"

	"beckon/cards"
)

// receiver returns the function that applies one chat's events, each in one transaction.
func (r *Router) receiver(chat Info) Receiver {
	return func(in Inbound) (toast string, err error) {
		denied := authorize(chat.Owner, in)
		var total int
		err = r.Store.Update(func(tx *cards.Tx) error {
			e := exchange{tx: tx, chat: chat, in: in}
			switch {
			case denied != allowed:
				total = tx.Count("denied/" + string(denied))
				if denied == notFirstHand && !in.Tap && tx.FirstSight(chat.Address, in.ID) {
					e.say("", "That was not used: forwarded, edited and scheduled messages never count. Type it as a new message.")
				}
			case !tx.FirstSight(chat.Address, in.ID):
			case in.Tap:
				toast = e.tap()
			default:
				e.text()
			}
			return nil
		})
		switch {
		case errors.Is(err, cards.ErrUnusable):
			return "", fmt.Errorf("%w: %w", ErrFatal, err)
		case err != nil:
			return "", err
		case denied != allowed:
			r.Log.Warn("denied", "on", chat.Name, "why", denied, "sender", in.Sender, "total", total)
		}
		return toast, nil
	}
}

// An exchange is one event from the owner, being applied.
type exchange struct {
	tx   *cards.Tx
	chat Info
	in   Inbound
}

// say queues a reply of beckon's own. Replies to it belong to the card, if one is given.
func (e exchange) say(card, words string) {
	e.tx.AddNote(e.chat.Address, cards.Note{Text: words, Card: card})
}

func (e exchange) tap() (toast string) {
	const stale = "That button is not valid. Nothing was changed."
	target, bound := e.tx.Resolve(e.chat.Address, buttonRef(e.in.Token))
	switch {
	case bound && target.Held != nil:
		return e.release(target)
	case !bound || !e.isCopyOf(target.Card, e.in.Message):
		e.tx.Count("denied/forged button")
		return stale
	}
	card, err := e.tx.Choose(target.Card, target.Option, e.chat.Name)
	switch {
	case errors.Is(err, cards.ErrClosed):
		return tooLate(card)
	case err != nil:
		return stale
	case card.Status == cards.StatusExpired:
		return "The default was already applied. Your choice follows it as a correction."
	}
	return "Answered: " + labelOf(card, target.Option)
}

// isCopyOf reports whether a message shows the card. One that we do not know
// can only be from a send whose outcome we never learned.
func (e exchange) isCopyOf(card string, message cards.Posted) bool {
	if known, ok := e.tx.Resolve(e.chat.Address, messageRef(message.ID)); ok {
		return known.Card == card
	}
	if post := e.tx.Post(e.chat.Address, card); post.Tries <= len(post.Messages) {
		return false
	}
	adopt(e.tx, e.chat.Address, card, message)
	return true
}

func tooLate(card cards.Card) string {
	if card.Status == cards.StatusCancelled {
		return "Too late: this card has closed."
	}
	return "Too late: this card is already answered."
}
