package agent

import (
	"slices"
	"strings"
	"time"

	"beckon/cards"
	"beckon/detect"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

// oneBatch is the time within which calls that the model made together begin.
const oneBatch = 2 * time.Second

// waitAtDesk records a dialog that has no open card, for `status` and for an owner who turns out to be away.
func (e *Engine) waitAtDesk(tx *cards.Tx, in Input, cardIDs ...string) {
	const shown, masked = 2000, 16_000 // A secret that the first cut splits lies far beyond the second.

	if in.Unattended || in.Dialog.onlyHere { // The call is refused.
		return
	}
	lines := []string{in.Dialog.Title, redact.MaskCommand(text.Clip(in.Dialog.Detail, masked), e.Config.Secrets()...)}
	for _, q := range in.Dialog.Questions {
		lines = append(lines, q.Text)
	}
	what := redact.Mask(strings.Join(lines, "\n"), e.Config.Secrets()...)
	wait := cards.DeskWait{What: text.Clip(what, shown), Call: digest(in.Dialog.Detail), Subagent: in.Subagent}
	tx.BeginDeskWait(in.Session, wait, cardIDs...)
}

// endDeskWait ends the session's wait at the desk, if this event shows that its dialog is over.
func (d *dialogs) endDeskWait(tx *cards.Tx) {
	if session, _ := tx.Session(d.in.Session); session.WaitsAtDesk() && d.isPast(session.Desk) {
		tx.EndDeskWait(d.in.Session, "That prompt is no longer open.")
	}
}

func (d *dialogs) isPast(wait cards.DeskWait) bool {
	own := wait.Subagent == d.in.Subagent
	switch d.in.Moment {
	case Stopping, Aborted, Prompted:
		return own || d.isMain() && !d.subagentRuns(wait.Subagent)
	case Calling, Asking:
		return own && d.now.Sub(wait.Since) > oneBatch
	case Called:
		// Where the hook runs ahead of the dialog, other commands run beside it.
		mayBeIt := func(call detect.Event) bool { return call.Tool != detect.Shell || digest(call.Input) == wait.Call }
		return own && (d.in.Dialogs != Ahead || slices.ContainsFunc(d.in.Calls, mayBeIt))
	default:
		return false
	}
}
