package agent

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/bell"
)

// DialogLife is the longest that a hook waits beside a dialog. The client's timeout for that hook must be no less.
const DialogLife = 24 * time.Hour

// HoldLife is the client's timeout for a hook that may wait for as long as `hold`.
const HoldLife = config.MaxHold + time.Minute

// Responder passes an event's result to the client, along with any fault on the way.
type Responder func(Output, error) error

// handlePatiently does the work of Handle, which may wait: at a stop that no answer
// could wake, or beside a dialog. It calls alive before each wait.
func (e *Engine) handlePatiently(in Input, alive func(), respond Responder) error {
	ctx := context.Background()
	if in.Moment == Asking { // The client's only word of a No at the desk.
		var stop context.CancelFunc
		ctx, stop = signal.NotifyContext(ctx, syscall.SIGTERM, os.Interrupt)
		defer stop()
	}
	var last waiting
	for until := time.Now().Add(e.Config.Hold); ; {
		wait, err := e.handle(in, last, time.Now().Before(until), respond)
		switch {
		case len(wait.dialog) > 0:
			if !in.stalls() {
				until = time.Now().Add(DialogLife)
			}
			return e.awaitDialog(ctx, in, wait.dialog, until, alive, func(out Output, fault error) error {
				out.Notice = wait.notice
				return respond(out, fault)
			})
		case !wait.hold:
			return err
		}
		alive()
		e.awaitRing(ctx, in.Session, wait.bell)
		last = wait
	}
}

// waiting is why a hook has not yet responded.
type waiting struct {
	// hold is a stop's wait for an open card, and dialog has the cards of a dialog.
	hold   bool
	dialog []string
	bell   string
	// notice goes out with the response, since the state already counts the person as told.
	notice string
}

// awaitRing returns when the session's bell has changed, or after a while: a death or a deadline rings no bell.
func (e *Engine) awaitRing(ctx context.Context, session, since string) {
	const poll, atMost = 50 * time.Millisecond, 500 * time.Millisecond
	for began := time.Now(); time.Since(began) < atMost && ctx.Err() == nil && bell.Read(e.Store.SessionBell(session)) == since; {
		time.Sleep(poll)
	}
}

func (e *Engine) awaitDialog(ctx context.Context, in Input, ids []string, until time.Time, alive func(), respond Responder) error {
	for {
		alive()
		rung := bell.Read(e.Store.SessionBell(in.Session))
		var answered []cards.Card
		over := false
		err := e.Store.Update(func(tx *cards.Tx) error {
			tx.CheckAlive(in.Session)
			for _, id := range ids {
				card, err := tx.Card(id)
				if over = over || err != nil || card.Outcome != ""; card.Status == cards.StatusAnswered {
					answered = append(answered, tx.AsTyped(card))
				}
				tx.SupplyUnmasked(id, in.Dialog.Detail)
			}
			switch {
			case over:
			case ctx.Err() != nil:
				over = true
				endDialog(tx, ids, in.interrupted())
			case len(answered) < len(ids) && time.Now().After(until):
				over = true
				endDialog(tx, ids, in.unanswered())
				e.waitAtDesk(tx, in, ids...)
			}
			return nil
		})
		switch {
		case err != nil && !errors.Is(err, cards.ErrUnusable) && ctx.Err() == nil && time.Now().Before(until):
			// The agent is blocked either way, so a passing fault is no reason to leave it.
		case err != nil || over:
			return respond(Output{}, err)
		case len(answered) == len(ids):
			return e.deliver(in, answered, respond)
		}
		e.awaitRing(ctx, in.Session, rung)
	}
}

func (in Input) interrupted() string {
	if in.Dialogs == Reported {
		return atTheDesk
	}
	return "It was refused or dismissed at the desk first."
}

func (in Input) unanswered() string {
	outcome := "No answer came in time, so beckon allowed nothing."
	if in.Dialogs == Ahead && !in.Unattended {
		outcome += " The agent now waits for an answer at the desk."
	}
	return outcome
}

func (e *Engine) deliver(in Input, answered []cards.Card, respond Responder) error {
	const mostAllowed = 200
	decision := decide(in.Dialog, answered)
	if err := respond(Output{Decision: decision}, nil); err != nil {
		return err
	}
	return e.Store.Update(func(tx *cards.Tx) error {
		for _, card := range answered {
			if tx.DeliverDialog(card.ID); in.Dialogs == Ahead { // The desk has had no chance to be first.
				tx.EndDialog(card.ID, dialogOutcome(card, Result{Output: decision.Reason}))
			}
		}
		if answered[0].Answer.Option == cards.AllowAlways {
			tx.EditSession(in.Session, func(s *cards.Session) {
				s.Allowed = append(slices.Clone(s.Allowed[max(0, len(s.Allowed)+1-mostAllowed):]), in.commandDigest())
			})
		}
		return nil
	})
}
