package agent

import (
	"cmp"
	"context"
	"errors"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/bell"
)

// DialogLife is the longest that a hook waits beside a dialog. The client's timeout for that hook must be no less.
const DialogLife = 24 * time.Hour

// HoldLife is the client's timeout for a hook that may wait for as long as `hold`.
const HoldLife = config.MaxHold + time.Minute

// A wait is why a hook has not yet responded.
type wait struct {
	// hold is a stop's wait for an open card, and dialog has the cards of a dialog.
	hold   bool
	dialog []string
	// bell is as it was before the store was read.
	bell string
	// notice goes out with the response, since the state already counts the person as told.
	notice string
}

// A waiter keeps a hook alive until the owner answers. It holds no lock, and has none of the agent's state.
type waiter struct {
	*Engine
	in         Input
	beforeWait func()
	// holdEnds is the latest that it may keep the agent from going on.
	holdEnds time.Time
	listener *bell.Listener
}

// awaitBell returns when the session's bell has changed, or after a while: a death or a deadline rings no bell.
func (w *waiter) awaitBell(ctx context.Context, since string) {
	const atMost = 500 * time.Millisecond
	if w.listener == nil {
		w.listener = bell.Listen(w.filesOf(w.in.Session).Bell())
	}
	w.beforeWait()
	w.listener.Await(ctx, since, atMost)
}

func (w *waiter) close() {
	if w.listener != nil {
		w.listener.Close()
	}
}

func (w *waiter) awaitDialog(ctx context.Context, d wait, respond Responder) error {
	until := w.holdEnds
	if !w.in.stalls() {
		until = time.Now().Add(DialogLife)
	}
	w.beforeWait()
	for {
		rung := bell.Read(w.filesOf(w.in.Session).Bell())
		isLate := time.Now().After(until)
		answered, isOver, err := w.readDialog(d.dialog, ctx.Err() != nil, isLate)
		mayPass := !errors.Is(err, cards.ErrUnusable) && ctx.Err() == nil && !isLate
		switch {
		case err != nil && mayPass: // The agent is blocked either way, so that is no reason to leave it.
		case err != nil || isOver:
			return respond(Output{Notice: d.notice}, err)
		case len(answered) == len(d.dialog):
			decision := decide(w.in.Dialog, answered)
			if err := respond(Output{Decision: decision, Notice: d.notice}, nil); err != nil {
				return err
			}
			return w.recordDelivery(answered, decision)
		}
		w.awaitBell(ctx, rung)
	}
}

// readDialog returns the dialog's answered cards. It ends a dialog that is interrupted, or late and unanswered.
func (w *waiter) readDialog(ids []string, isInterrupted, isLate bool) (answered []cards.Card, isOver bool, err error) {
	err = w.Store.Update(func(tx *cards.Tx) error {
		tx.CheckAlive(w.in.Session)
		for _, id := range ids {
			card, err := tx.Card(id)
			isOver = isOver || err != nil || card.Outcome != ""
			if card.Status == cards.StatusAnswered {
				answered = append(answered, tx.AsTyped(denyIfWithdrawn(tx, card)))
			}
			tx.SupplyUnmasked(id, cmp.Or(w.in.Dialog.unmasked, w.in.Dialog.Detail))
		}
		switch {
		case isOver:
		case isInterrupted:
			isOver = true
			endDialog(tx, ids, w.in.interruptedOutcome())
		case isLate && len(answered) < len(ids):
			isOver = true
			endDialog(tx, ids, w.in.unansweredOutcome())
			w.waitAtDesk(tx, w.in, ids...)
		}
		return nil
	})
	return answered, isOver, err
}

// recordDelivery must be done before the hook exits, or its death would be taken for an answer that was never used.
func (w *waiter) recordDelivery(answered []cards.Card, decision *Decision) error {
	var unnoted error
	if decision.Allow {
		unnoted = w.resumeCommand()
	}
	return errors.Join(unnoted, w.Store.Update(func(tx *cards.Tx) error {
		for _, card := range answered {
			tx.DeliverDialog(card.ID)
			if w.in.Dialogs == Ahead { // The desk has had no chance to be first.
				tx.EndDialog(card.ID, dialogOutcome(card, Result{Output: decision.Reason}))
			}
		}
		if answer := answered[0].Answer; !tx.RevokedSince(w.in.Session, answer.At) {
			tx.EditSession(w.in.Session, func(s *cards.Session) { w.remember(s, answer.Option) })
		}
		return nil
	}))
}

func (in Input) interruptedOutcome() string {
	if in.Dialogs == Reported {
		return atTheDesk
	}
	return "It was refused or dismissed at the desk first."
}

func (in Input) unansweredOutcome() string {
	if in.Dialog.onlyHere {
		return "No answer came in time, so the command did not run."
	}
	outcome := "No answer came in time, so beckon allowed nothing."
	if in.Dialogs == Ahead && !in.Unattended {
		outcome += " The agent now waits for an answer at the desk."
	}
	return outcome
}
