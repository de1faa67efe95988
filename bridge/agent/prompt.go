package agent

import (
	"strings"
	"time"

	"beckon/bridge/agent/internal/phase"
	"beckon/bridge/agent/internal/task"
	"beckon/cards"
	"beckon/detect/prose"
	"beckon/detect/watch"
	"beckon/internal/activity"
)

// longPause is when a session that is taken up again gets a brief.
const longPause = time.Hour

func (h *handler) onPrompt() {
	isEcho := h.in.Echoes && h.phase.Is(phase.SentBack) && strings.Contains(h.in.Prompt, "[beckon]")
	if isEcho { // It is only what beckon has just said at a stop.
		return
	}
	midTurn := h.phase.InTurn() && h.in.Turn != "" && h.in.Turn == h.phase.Turn()
	if !h.isMain() { // Its parent's words lift no halt, and are no request of the owner's.
		h.observe(h.in.promptEntry(midTurn))
		return
	}
	if h.phase.InTurn() && !midTurn {
		h.mail.forgetOffer()                      // The turn that it went into never ran.
		h.observe(watch.Entry{Kind: watch.Abort}) // Not every way of cutting a turn short fires a hook.
	}
	var isLaunched bool
	synced := h.syncStore(func(tx *cards.Tx) {
		isLaunched = h.claimLaunch(tx)
		h.recordPrompt(tx, midTurn, isLaunched)
	})
	if synced && h.dropPrompt(midTurn) {
		h.apply(phase.PromptDropped)
		return
	}
	typed := h.in.Moment == Prompted
	if typed && midTurn { // It gets no mail: the person can still withdraw the prompt, and the mail would go too.
		h.scope.hear(h.in.Prompt)
		h.observe(h.in.promptEntry(midTurn))
		return
	}
	if typed {
		h.episodes.forgetAll()
		h.reports.ownerIsAtDesk()
	}
	if isLaunched {
		h.reports.ownerWaitsInDM()
	}
	if typed || h.outages.ownerSpokeAgain() {
		h.outages.end()
	}
	if !midTurn {
		h.beginTurn(typed)
	}
	h.observe(h.in.promptEntry(midTurn))
	h.mail.mentionDropped()
	h.offerMail()
}

func (in Input) promptEntry(midTurn bool) watch.Entry {
	e := watch.Entry{Kind: watch.Prompt, By: watch.Owner, Text: in.Prompt}
	if midTurn {
		e.Kind = watch.Aside
	}
	if in.Moment != Prompted {
		e.By = watch.Client
	} else if in.Subagent != "" || in.Secondhand {
		e.By = watch.Agent
	}
	return e
}

// dropPrompt cancels a prompt that should start nothing, and reports whether it did.
func (h *handler) dropPrompt(midTurn bool) bool {
	hasNoNews := len(h.store.mailbox) == 0 || midTurn && len(h.mail.unoffered()) == 0
	switch {
	case h.store.session.Halted:
		h.out.Cancel = haltReason
		if h.in.Moment == Notified && !h.in.KeepsPrompts {
			h.mail.noteDropped()
		}
	case h.in.Moment == WakePrompt && hasNoNews:
		h.out.Cancel = "beckon: that mail has already been delivered."
	}
	return h.out.Cancel != ""
}

func (h *handler) beginTurn(typed bool) {
	h.journal.endUnseenTurn(h.state.LastHook)
	h.apply(phase.Prompt)
	h.reports.beginTurn()
	h.scope.beginTurn(typed)
	h.keeper.beginTurn(h.scope.turns())
	activity.Forget(h.files, h.in.Subagent) // The last turn may have been cut short unseen.
	h.journal.beginTurn()
	if ended := h.phase.LastEnded(); !ended.IsZero() && h.now.Sub(ended) > longPause {
		h.memory.brief()
	}
}

// recordPrompt makes the changes in the store that a prompt calls for.
func (h *handler) recordPrompt(tx *cards.Tx, midTurn, isLaunched bool) {
	if h.in.Moment != Prompted {
		h.register(tx, "")
		if h.in.Moment == WakePrompt && !midTurn {
			h.takeTaskFromMail(tx)
		}
		return
	}
	h.register(tx, h.taskIn(tx, h.in.Prompt))
	tx.LiftHalt(h.in.Session)
	if !h.in.Unattended && !isLaunched {
		tx.RecordTyping(h.in.Session)
	}
	if !midTurn {
		h.dialogs.settle(tx)
		h.episodes.closeCards(tx, "A new prompt was typed in the session.")
	}
}

// taskIn returns the task that a prompt sets. It is "" if the prompt only says to go on, or answers a question.
func (h *handler) taskIn(tx *cards.Tx, prompt string) string {
	const shortAnswer = 5 // In words.
	words := task.Readable(prompt, h.mask)
	isAnswer := h.reports.endedOnQuestion() && len(strings.Fields(words)) <= shortAnswer
	known, _ := tx.Session(h.in.Session)
	if known.Origin.Task == "" || !isAnswer && prose.NamesTask(words) {
		return words
	}
	return ""
}

// takeTaskFromMail lets a message of the owner's that starts the turn be its task.
func (h *handler) takeTaskFromMail(tx *cards.Tx) {
	for _, l := range tx.Mailbox(h.in.Session) {
		if l.Card.Kind != cards.Notice || l.Card.Asks || !prose.NamesTask(l.Text) {
			continue
		}
		h.register(tx, h.taskIn(tx, l.Text))
		if isReceipt := l.Card.Solicited && l.Card.Summary == ""; isReceipt {
			tx.RenewTask(l.Card.ID)
		}
	}
}
