package agent

import (
	"cmp"
	"slices"
	"time"

	"beckon/bridge"
	"beckon/cards"
)

// rest marks the turn as over.
func (v *visit) rest() {
	v.state.Working, v.state.Unproven, v.state.Offered, v.state.Continued = false, time.Time{}, nil, 0
	v.state.Answer, v.state.SentBack = "", ""
	v.state.Rested, v.finished = v.now, v.in.Subagent != ""
}

// stopping holds the session's lock from its last look until it is marked idle,
// so mail that comes later always finds it idle, and wakes it.
func (v *visit) stopping() error {
	main := v.in.Subagent == ""
	if !main && !v.subagentRuns(v.in.Subagent) {
		v.finished = true // It made no call, as in a compaction.
		return nil
	}
	if main && !v.in.Background {
		v.forgetSubagents()
	}
	seen := v.modelRan()
	if v.state.Background = v.in.Background; v.in.FinalStop {
		v.state.Continued = maxContinued
	}
	err := v.look(func(tx *cards.Tx) {
		v.pickUp(tx, seen)
		v.settleDialogs(tx)
		v.closeOrphans(tx)
	})
	switch {
	case err != nil:
	case v.session.Halted:
		err = v.confirmHalt()
	case len(v.unoffered()) > 0 && v.state.Continued < maxContinued:
		v.state.Continued++
		v.keepAnswer("Then it got its mail, and went on:")
		v.offer()
		return nil
	default:
		if main && !v.off {
			if err = v.reviewScope(); !v.held { // Files can change during a hold, but the last words cannot.
				err = cmp.Or(err, v.reorient(v.state.Orient.Stop(v.world(), v.in.LastWords)))
			}
		}
		if v.out.Context != "" {
			v.state.Continued++
			v.keepAnswer("Then beckon sent it back, and it went on:")
			v.showReport()
			return err
		}
		if err = cmp.Or(err, v.conclude()); main && !v.off && !v.held {
			v.rememberTurn()
			err = cmp.Or(err, v.recordTurn())
		}
		// A hook with a fault responds at once, so its turn must end here.
		v.hold = main && v.mayHold && err == nil && v.offErr == nil && v.state.Continued < maxContinued && v.worthHolding()
		if v.hold {
			return err
		}
		err = cmp.Or(err, v.reportTurn())
	}
	v.showReport()
	err = cmp.Or(err, v.ringIf(len(v.unoffered()) > 0 && !v.session.Halted))
	v.rest()
	return err
}

// aborted leaves mail that this turn was offered to the server's slower ringing,
// or an outage would become a tight loop of wake-ups.
func (v *visit) aborted() error {
	if v.in.Subagent == "" {
		v.forgetSubagents()
	}
	err := v.look(func(tx *cards.Tx) {
		v.settleDialogs(tx)
		v.closeOrphans(tx)
		if !v.state.Answered {
			tx.SetOutcome(v.state.Alert, "The turn was cut short before the agent got past this.")
		}
	})
	if err == nil && v.session.Halted {
		err = v.confirmHalt()
	} else {
		err = cmp.Or(err, v.ringIf(len(v.unoffered()) > 0), v.noteFailure())
	}
	v.rest()
	return cmp.Or(err, v.recordTurn())
}

// worthHolding reports whether a stop should wait for an answer that could not start the session again.
// In a terminal that locks the prompt, so it takes a card from this very turn and an owner who is elsewhere.
func (v *visit) worthHolding() (worth bool) {
	switch {
	case !v.in.Unattended && !v.in.NoWake:
		return false
	case len(v.unoffered()) > 0: // It came while the turn was being checked, and the next look offers it.
		return true
	case len(v.open) == 0:
		return false
	}
	_ = v.Store.View(func(tx *cards.Tx) error { // On a fault, the stop goes through.
		worth = slices.ContainsFunc(v.open, func(c cards.Card) bool { return v.worthWaitingFor(tx, c) })
		return nil
	})
	return worth
}

func (v *visit) worthWaitingFor(tx *cards.Tx, c cards.Card) bool {
	switch {
	case c.Steered():
		return false
	case !v.in.Unattended:
		return c.Created.After(v.state.Rested) && v.worthStalling(tx, c)
	case v.in.Custom || c.Kind == cards.Decision:
		// A loop shows its notices to a person, and the agent asked for this answer. `beckon answer` can give either.
		return true
	case v.Config.Web.On() && v.Store.Serving():
		return true
	}
	held := len(c.Sent) == 0 && bridge.NewQuiet(v.Store, tx, v.Config.Notify).Hold(c).Why != ""
	return bridge.Reachable(v.Store, tx) && !held
}
