package bridge

import (
	"errors"
	"fmt"
	"time"

	"beckon/cards"
	"beckon/internal/sys/contain"
)

const notUsed = "That was not used, because of a bug in beckon. `beckon doctor` shows it."

// Receive implements Inbox. It applies each event in one transaction.
func (cr *chatRunner) Receive(in Inbound) (toast string, err error) {
	r, denied := cr.router, authorize(cr.info.Owner, in)
	if !in.Tap && cr.router.now().Sub(in.At) > cards.Retention && denied == allowed {
		return "", nil // Too old for us to know whether it was handled.
	}
	var total int
	var later lookup
	err = updateStore(r.Store, func(tx Tx) error {
		quiet := NewQuiet(r.Store, tx.Tx, r.Notify)
		e := inboundTx{store: r.Store, tx: tx, quiet: quiet, chat: cr.info, in: in, later: &later}
		switch {
		case denied == notFirstHand && !tx.FirstSight(cr.info.Address, in.ID):
			// As when history shows a message that was edited later.
		case denied != allowed:
			total = tx.Records().Count("denied/" + string(denied))
			if denied == notFirstHand && !in.Tap {
				e.say("", "That was not used: forwarded, edited and scheduled messages never count. "+
					"Type it as a new message.")
			}
		case tx.FirstSight(cr.info.Address, in.ID):
			tx.EditLink(cr.info.Address, func(link *Link) { link.Active = cr.router.now() })
			tx.RecordAct(Act{At: e.typedAt()})
			if !tx.Records().Contain("apply "+cr.info.Name+"'s "+in.ID, func() { toast = e.act() }) {
				toast, later = notUsed, lookup{}
				e.say("", notUsed)
			}
			if !in.Tap {
				tx.recordMessage(cr.info.Address, chatEntry{Order: in.Message.Order})
			}
		}
		return nil
	})
	if err == nil && later.name != "" {
		answer := r.lookUp(later)
		err = updateStore(r.Store, func(tx Tx) error {
			inboundTx{tx: tx, chat: cr.info}.say("", answer)
			return nil
		})
	}
	switch {
	case errors.Is(err, cards.ErrUnusable):
		return "", fmt.Errorf("%w: %w", ErrFatal, err)
	case err != nil:
		return "", err
	case total > 0:
		cr.logDenial(denied, in.Sender, total)
	}
	return toast, nil
}

func (e inboundTx) act() (toast string) {
	if e.in.Tap {
		return e.tap()
	}
	e.text()
	return ""
}

func (r *Router) lookUp(question lookup) (answer string) {
	err := contain.Run(func() error {
		answer = question.answer(r.Memory)
		return nil
	})
	if err != nil {
		r.recordFault("answer "+question.name, err)
		return notUsed
	}
	r.clearFault("answer " + question.name)
	return answer
}

// logDenial logs only so many a minute, since anyone can write to a bot.
func (cr *chatRunner) logDenial(why denial, sender string, total int) {
	const perMinute = 20
	cr.mu.Lock()
	defer cr.mu.Unlock()
	if cr.router.now().Sub(cr.denialsSince) > time.Minute {
		cr.denials, cr.denialsSince = 0, cr.router.now()
	}
	cr.denials++
	if cr.denials <= perMinute {
		cr.router.Log.Warn("denied", "on", cr.info.Name, "why", why, "sender", sender, "total", total)
	}
}
