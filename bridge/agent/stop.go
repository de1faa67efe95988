package agent

import (
	"cmp"
	"slices"

	"beckon/bridge"
	"beckon/bridge/agent/internal/phase"
	"beckon/cards"
	"beckon/detect/watch"
)

// onStop holds the session's lock from its last sync until the session is marked idle,
// so mail that comes later always finds it idle, and wakes it.
func (h *handler) onStop() {
	if !h.isMain() && !h.subagentRuns(h.in.Subagent) {
		h.finished = true // It made no call, as in a compaction.
		return
	}
	if h.isMain() && !h.in.Background {
		forgetSubagents(h.files)
	}
	read := h.modelRan(phase.Stop)
	h.briefReporter()
	h.state.Background = h.in.Background
	synced := h.syncStore(func(tx *cards.Tx) {
		h.mail.pickUp(tx, read)
		h.dialogs.settle(tx)
		h.episodes.closeOrphans(tx)
	})
	switch {
	case !synced:
	case h.store.session.Halted:
		h.mail.confirmHalt()
		if h.in.LastWords != "" { // They may say what was done before the halt took hold.
			h.reports.reportTurn()
		}
	case h.maySendBack && len(h.mail.unoffered()) > 0:
		h.sendBack("Then it got its mail, and went on:")
		h.offerMail()
		return
	case h.checkStop():
		h.sendBack("Then beckon sent it back, and it went on:")
		h.scope.showReport()
		return
	default:
		h.concludeTurn()
		if h.shouldHold() {
			h.wait.hold = true
			return
		}
		h.reports.reportTurn()
	}
	h.scope.showReport()
	if !h.store.session.Halted {
		h.mail.ringIfWaiting()
	}
	h.endTurn()
}

// briefReporter tells it what only the other parts know of a turn that is ending.
func (h *handler) briefReporter() {
	h.reports.lastEnded, h.reports.lookAtTree = h.phase.LastEnded(), h.scope.workTree
	h.reports.since = cmp.Or(h.phase.LastEnded(), h.state.Began, h.now)
}

func (h *handler) sendBack(why string) {
	h.apply(phase.SendBack)
	h.reports.keepEarlierStop(why)
	h.scope.turnBack()
}

// checkStop checks the turn's changes and its last words, and reports whether the agent has been given a hint.
func (h *handler) checkStop() bool {
	if h.isMain() && !h.off {
		h.scope.review()
		h.syncAfterCards()
	}
	if !h.wasHeld { // Files can change during a hold, but the last words cannot.
		h.observe(watch.Entry{Kind: watch.Stop, By: watch.Agent, Text: h.in.LastWords})
	}
	return h.out.Context != ""
}

// concludeTurn follows a stop that is not turned back.
func (h *handler) concludeTurn() {
	if h.off {
		return
	}
	h.observe(watch.Entry{Kind: watch.TurnEnd})
	h.episodes.endTurn()
	h.syncAfterCards()
	if h.isMain() && !h.wasHeld {
		h.memory.rememberTurn(h.checks.outcome(), h.journal.soFar(), h.scope.lastChanged())
		h.journal.endTurn()
	}
}

// onAbort leaves mail that this turn was offered to the server's slower ringing,
// or an outage would become a tight loop of wake-ups.
func (h *handler) onAbort() {
	if h.isMain() {
		forgetSubagents(h.files)
	}
	h.briefReporter()
	synced := h.syncStore(func(tx *cards.Tx) {
		h.pickUpSeen(tx)
		h.dialogs.settle(tx)
		h.episodes.closeOrphans(tx)
		h.episodes.cutShort(tx)
	})
	if synced && h.store.session.Halted {
		h.mail.confirmHalt()
	} else {
		h.mail.ringIfWaiting()
		h.outages.noteFailure(h.mail.offered())
	}
	h.endTurn()
}

// shouldHold reports whether a stop should wait for an answer that could not start the session again.
// In a terminal that locks the prompt, so it takes a card from this very turn and an owner who is elsewhere.
func (h *handler) shouldHold() (should bool) {
	canBeWoken := !h.in.Unattended && !h.in.NoWake
	switch {
	case canBeWoken, !h.isMain(), !h.mayHold, !h.maySendBack:
		return false
	case h.fault != nil: // The hook responds at once, so its turn must end here.
		return false
	case len(h.mail.unoffered()) > 0: // It came while the turn was being checked, and the next pass offers it.
		return true
	case len(h.store.open) == 0:
		return false
	}
	_ = h.Store.View(func(tx *cards.Tx) error { // On a fault, the stop goes through.
		should = slices.ContainsFunc(h.store.open, func(c cards.Card) bool { return h.worthHoldingFor(tx, c) })
		return nil
	})
	return should
}

func (h *handler) worthHoldingFor(tx *cards.Tx, c cards.Card) bool {
	switch {
	case c.Steered():
		return false
	case !h.in.Unattended:
		return c.Created.After(h.phase.LastEnded()) && h.answerIsLikely(tx, c)
	case h.in.Custom || c.Kind == cards.Decision:
		// A loop shows its notices to a person, and the agent asked for this answer. `beckon answer` can give either.
		return true
	case h.Config.Web.On() && h.Store.Serving():
		return true
	}
	isKeptBack := len(c.Sent) == 0 && bridge.NewQuiet(h.Store, tx, h.Config.Notify).Hold(c).Why != ""
	return bridge.Reachable(h.Store, tx) && !isKeptBack
}

// answerIsLikely reports whether a hook that stalls the agent for a card has a fair chance of an answer from the DM.
func (e *Engine) answerIsLikely(tx *cards.Tx, c cards.Card) bool {
	quiet := bridge.NewQuiet(e.Store, tx, e.Config.Notify)
	return e.Config.Hold > 0 && bridge.Reachable(e.Store, tx) && !quiet.OwnerAtDesk() && quiet.Hold(c).Why == ""
}
