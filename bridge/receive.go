package bridge

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"beckon/cards"
	"beckon/internal/text"
)

// Receive implements Inbox. It applies each event in one transaction.
func (l *line) Receive(in Inbound) (toast string, err error) {
	r, denied := l.router, authorize(l.info.Owner, in)
	if !in.Tap && time.Since(in.At) > cards.Retention && denied == allowed {
		return "", nil // Too old for us to know whether it was handled.
	}
	total, later := 0, lookup{}
	err = r.Store.Update(func(tx *cards.Tx) error {
		e := exchange{store: r.Store, tx: tx, quiet: NewQuiet(r.Store, tx, r.Notify), chat: l.info, in: in, later: &later}
		switch {
		case denied == notFirstHand && !tx.FirstSight(l.info.Address, in.ID): // As when history shows a message that was edited later.
		case denied != allowed:
			total = tx.Count("denied/" + string(denied))
			if denied == notFirstHand && !in.Tap {
				e.say("", "That was not used: forwarded, edited and scheduled messages never count. Type it as a new message.")
			}
		case tx.FirstSight(l.info.Address, in.ID):
			tx.EditLink(l.info.Address, func(link *cards.Link) { link.Active = time.Now() })
			if in.Tap {
				toast = e.tap()
			} else {
				e.text()
			}
		}
		return nil
	})
	if err == nil && later.name != "" {
		answer := later.answer(r.Memory)
		err = r.Store.Update(func(tx *cards.Tx) error {
			exchange{tx: tx, chat: l.info}.say("", answer)
			return nil
		})
	}
	switch {
	case errors.Is(err, cards.ErrUnusable):
		return "", fmt.Errorf("%w: %w", ErrFatal, err)
	case err != nil:
		return "", err
	case total > 0:
		l.logDenial(denied, in.Sender, total)
	}
	return toast, nil
}

// logDenial logs only so many a minute, since anyone can write to a bot.
func (l *line) logDenial(why denial, sender string, total int) {
	const perMinute = 20
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.denialsSince) > time.Minute {
		l.denials, l.denialsSince = 0, time.Now()
	}
	if l.denials++; l.denials <= perMinute {
		l.router.Log.Warn("denied", "on", l.info.Name, "why", why, "sender", sender, "total", total)
	}
}

// An exchange is one event from the owner, being applied.
type exchange struct {
	store *cards.Store
	tx    *cards.Tx
	quiet Quiet
	chat  Info
	in    Inbound
	later *lookup
}

// mostParts is how many messages one reply of beckon's may take.
const mostParts = 12

// say queues a reply of beckon's own. Replies to it belong to the card, if one is given.
func (e exchange) say(card, words string) {
	parts, rest := e.chat.split(text.Clean(words), mostParts)
	if rest != "" {
		parts = append(parts, "The rest is too long for a chat. The terminal shows all of it.")
	}
	for _, part := range parts {
		if strings.TrimSpace(part) != "" { // A platform would refuse it at every try.
			e.tx.AddNote(e.chat.Address, cards.Note{Text: part, Card: card})
		}
	}
}

// flash tells a tapper why nothing will change, in a message if the chat has no toasts.
func (e exchange) flash(card, words string) (toast string) {
	if !e.chat.Toasts {
		e.say(card, words)
	}
	return words
}

func (e exchange) tap() (toast string) {
	target, bound := e.tx.Resolve(e.chat.Address, buttonRef(e.in.Token))
	if bound && target.Held != nil {
		return e.release(target)
	}
	card, err := e.tx.Card(target.Card)
	if err != nil || !isCopyOf(e.tx, e.chat, card.ID, e.in.Message) {
		e.tx.Count("denied/forged button")
		return "That button is not valid. Nothing was changed."
	}

	switch {
	case target.Action == showAll:
		if !e.sendParts(card, card.Prompt.Detail) || card.Prompt.Cut {
			e.say(card.ID, "The rest is too long for a chat. Read it in the agent's terminal before you allow it. #"+card.ID)
		}
	case target.Action == showDiff:
		e.showDiff(card)
	case target.Action == done:
		card, err = e.tx.ChooseSeveral(card.ID, card.Prompt.Picked, e.chat.Name)
	case card.Kind == cards.Dialog && card.Prompt.Multiple:
		card, err = e.tx.Tick(card.ID, target.Option)
	default:
		card, err = e.tx.Choose(card.ID, target.Option, e.chat.Name)
	}
	switch {
	case errors.Is(err, cards.ErrClosed):
		return e.flash(card.ID, tooLate(card))
	case err != nil:
		return e.flash(card.ID, "Not yet: "+err.Error()+".")
	case !card.Decided().IsZero() && target.Option != "":
		return "Queued for " + card.Origin.Host + ": " + labelOf(card, target.Option)
	case card.Status == cards.StatusExpired:
		return "The default was already applied. Your choice follows it as a correction."
	case card.Status == cards.StatusAnswered && target.Option != "":
		return "Answered: " + labelOf(card, target.Option)
	}
	return ""
}

func (e exchange) showDiff(card cards.Card) {
	if !e.sendParts(card, card.Diff) {
		e.say(card.ID, "The rest is too long for a chat. See it with: beckon show "+card.ID+" #"+card.ID)
	}
}

// sendParts sends a long text of the card's, and reports whether all of it fitted.
func (e exchange) sendParts(card cards.Card, long string) (whole bool) {
	const frame = 100
	framed := e.chat
	framed.Limit -= frame
	parts, _ := framed.split(long, len(long))
	for i, part := range parts[:min(len(parts), mostParts)] {
		e.say(card.ID, fmt.Sprintf("Part %d of %d:\n%s\n#%s", i+1, len(parts), part, card.ID))
	}
	return len(parts) <= mostParts
}

func tooLate(card cards.Card) string {
	if card.Status == cards.StatusOpen && !card.Decided().IsZero() {
		return "Too late: your earlier word on this card is already queued."
	}
	if card.Status == cards.StatusAnswered || card.Status == cards.StatusExpired || !card.Decided().IsZero() {
		return "Too late: this card is already answered."
	}
	return "Too late: this card has closed."
}
