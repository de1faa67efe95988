package agent

import (
	"beckon/bridge/agent/internal/phase"
	"beckon/cards"
	"beckon/detect/shell"
	"beckon/detect/watch"
)

func (h *handler) onStart() {
	isNewRun := h.in.Moment == Started
	if isNewRun {
		forgetSubagents(h.files)
	}
	// A summary may have lost the mail.
	h.mail.forgetOffer()
	h.outages.forgetMail()
	h.journal.forgetContext()

	if !h.in.Unattended {
		h.out.Watch = h.files.Bell()
	}
	if h.off {
		h.out.Notice = "beckon is off here, and checks nothing, until `beckon on`."
	} else if h.isMain() {
		h.out.Context = introduction(h.Command, h.in.Traits)
	}
	h.syncStore(func(tx *cards.Tx) {
		if isNewRun {
			tx.EndSession(h.in.Session) // Its last run may have been killed unnoticed.
		}
		h.register(tx, "")
		if h.wait.bell == "" {
			tx.RingSession(h.in.Session) // The client is about to watch the file.
		}
	})
	hasTask := h.store.session.Origin.Task != "" // Not every client says that it resumes.
	if h.in.Resumed || !isNewRun || hasTask {
		h.memory.brief()
	}
	if isNewRun && !h.store.session.Halted {
		h.offerMail()
	}
}

// beforeCall refuses a halted session's next call. In some clients no hook can end the turn.
func (h *handler) beforeCall() {
	if h.sync.mayHaveNews() && h.syncStore(nil) && h.store.session.Halted {
		h.out.Halt = haltReason
		h.mail.confirmHalt()
	}
}

// onCalls is the hot path. In the common case it does not open the store.
func (h *handler) onCalls() {
	hadNoPrompt := h.isMain() && !h.phase.InTurn()
	read := h.modelRan(phase.Call)
	if h.sync.mayHaveNews() || h.sync.deadlineIsDue() || hadNoPrompt || len(read) > 0 {
		h.syncStore(func(tx *cards.Tx) {
			h.mail.pickUp(tx, read)
			h.dialogs.settle(tx)
		})
	}
	if !h.off {
		h.checkCalls(shell.DescribeAll(h.in.Calls...))
	}
	h.scope.markTime()
	if h.store.session.Halted {
		h.out = Output{Halt: haltReason, Notice: h.out.Notice}
		h.endTurn()
		h.mail.confirmHalt()
		return
	}
	h.offerMail()
}

func (h *handler) checkCalls(calls []shell.Call) {
	for _, result := range h.in.Results {
		for _, e := range result.entries() {
			h.observe(e)
		}
		h.scope.widen(result.Agreed)
	}
	h.scope.takeCalls(calls)
	if h.store.session.Halted {
		return
	}
	h.journal.countCalls()
	if len(calls) > 0 { // All of them may have been cancelled.
		h.observe(watch.Entry{Kind: watch.Calls, By: watch.Agent, Calls: calls})
	}
	h.hearRefusals()

	// Code comes first: the judge stays quiet while a detector is speaking.
	if h.out.Context == "" && !h.checks.isHinting() && !h.episodes.anyOpen() {
		if opinion, isNews := h.journal.takeOpinion(); isNews {
			h.episodes.follow(opinion)
		}
	}
}

// hearRefusals takes what the owner typed as they refused calls for a prompt in mid-turn.
func (h *handler) hearRefusals() {
	last := "" // One refusal is repeated for the calls behind it.
	for _, result := range h.in.Results {
		if result.Said != "" && result.Said != last && h.isMain() {
			last = result.Said
			words := cards.OwnWords(result.Said)
			h.scope.hear(words)
			h.observe(watch.Entry{Kind: watch.Aside, By: watch.Owner, Text: words})
		}
	}
}

// modelRan takes a call or a stop as a sign that the model ran, and returns the mail that it must therefore have read.
func (h *handler) modelRan(event phase.Event) (read []string) {
	// A subagent's events carry whichever turn its parent is in by then.
	if h.isMain() && h.phase.InTurn() && h.in.Turn != h.phase.Turn() {
		h.mail.forgetOffer() // The turn that it went into never ran.
	}
	if h.isMain() && h.in.Turn != h.phase.Turn() && h.in.Turn != "" && !h.phase.Is(phase.SentBack) {
		h.scope.missPrompt()
	}
	h.apply(event)
	h.outages.end()
	return h.mail.offered()
}

func (h *handler) onDialog() {
	var isGranted bool
	h.wait.dialog, isGranted = h.dialogs.open(h.syncStore)
	if !isGranted { // The owner has not seen such a call, so it may still be drift.
		h.scope.noteDialog()
	}
	if h.in.Dialog.Failure != "" { // The agent has asked only once.
		return
	}
	for _, q := range h.in.Dialog.Questions {
		h.observe(watch.Entry{Kind: watch.Question, By: watch.Agent, Text: q.Text})
	}
}

func (h *handler) onBell() {
	isOwnTurn := h.phase.InTurn() && h.in.Turn == h.phase.Turn() // A second terminal may have the session too.
	if h.in.RingsWhenIdle && isOwnTurn {                         // The hook at the end of that turn has failed.
		h.journal.endUnseenTurn(h.state.LastHook)
		h.syncStore(h.pickUpSeen)
		h.endTurn()
	}
	if h.in.Unattended || h.off || !h.phase.MayWake(h.now) {
		return
	}
	if !h.syncStore(nil) {
		return
	}
	switch halted := h.store.session.Halted; {
	case halted && !h.phase.InTurn():
		h.mail.confirmHalt()
	case !halted && h.outages.worthWaking():
		h.out.Wake = true
		h.apply(phase.Wake)
	}
}

// pickUpSeen is for a turn that ends with no sign of the model. A wake-up for such mail would undo the owner's Esc.
func (h *handler) pickUpSeen(tx *cards.Tx) {
	if h.in.MailSeen && h.in.Failure == "" {
		h.mail.pickUp(tx, h.mail.offered())
	}
}

// onWakeFailed leaves the next try to the server's slower ringing, as onAbort does.
func (h *handler) onWakeFailed() {
	if h.syncStore(nil) && h.reports.canNotify() {
		h.mail.noteStuck(h.reports.failedWakeNotice())
	}
	h.journal.forgetTurn()
	h.apply(phase.WakeFailed)
	h.clearTurn()
}

func (h *handler) onEnd() {
	forgetSubagents(h.files)
	h.journal.endUnseenTurn(h.state.LastHook)
	h.finished = true
	h.update(func(tx *cards.Tx) error {
		tx.EndSession(h.in.Session)
		return nil
	})
}
