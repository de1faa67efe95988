package bridge

import (
	"errors"
	"fmt"
	"time"

	"beckon/cards"
)

const notUsed = "That was not used, because of a bug in beckon."

// Receive implements Inbox. It stores each event in one transaction, which for most also applies it.
func (cr *chatRunner) Receive(in Inbound) (toast string, err error) {
	denied := authorize(cr.info.Owner, in)
	if !in.Tap && cr.router.now().Sub(in.At) > cards.Retention && denied == allowed {
		return "", nil // Too old for us to know whether it was handled.
	}
	var total int
	err = cr.apply(in, func(e inboundTx) {
		switch {
		case denied == notFirstHand && !e.tx.FirstSight(cr.info.Address, in.ID):
		case denied != allowed:
			total = e.tx.Records().Count("denied/" + string(denied))
			e.refuseForProbe(denied)
			if denied == notFirstHand && !in.Tap {
				e.say("", "That was not used: forwarded and scheduled messages never count. Type it as a new message.")
			}
		case e.tx.FirstSight(cr.info.Address, in.ID):
			toast = e.act()
		}
	})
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

// apply runs work in a transaction, and then answers what that left for later.
func (cr *chatRunner) apply(in Inbound, work func(inboundTx)) error {
	r := cr.router
	var later []lookup
	err := updateStore(r.Store, func(tx Tx) error {
		quiet := NewQuiet(r.Store, tx.Tx, r.Notify)
		work(inboundTx{store: r.Store, tx: tx, quiet: quiet, chat: cr.info, in: in, fate: &fate{}, later: &later})
		return nil
	})
	for _, question := range later {
		if err != nil {
			break
		}
		err = cr.lookUp(question)
	}
	return err
}

func (e inboundTx) act() (toast string) {
	if toast, taken := e.takeForProbe(); taken { // First, since a test does not show that the owner is away.
		return toast
	}
	e.tx.EditLink(e.chat.Address, func(link *Link) { link.Active = e.store.Now() })
	if !e.in.Edited { // A platform also reports edits that the owner did not make.
		e.tx.RecordAct(Act{At: e.typedAt()})
		e.tx.recordAbsence()
	}
	if e.in.Tap {
		toast = notUsed
		e.contained(func() { toast = e.tap() })
		return toast
	}
	e.take()
	if !e.in.Edited {
		e.tx.recordMessage(e.chat.Address, chatEntry{Order: e.in.Message.Order})
	}
	return ""
}

// contained undoes work that panics, and tells the owner.
func (e inboundTx) contained(work func()) {
	asked := len(*e.later)
	if !e.tx.Records().Contain("apply "+e.chat.Name+"'s "+e.in.ID, work) {
		*e.later = (*e.later)[:asked]
		e.say("", notUsed)
	}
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
