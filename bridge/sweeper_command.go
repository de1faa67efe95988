package bridge

import (
	"time"

	"beckon/cards"
	"beckon/internal/activity"
	"beckon/internal/state"
)

// No command is reported before soonestOverdue. One that is new or usually short is reported by latestOverdue.
const (
	soonestOverdue = 5 * time.Minute
	latestOverdue  = 9 * time.Minute
)

// overdueAfter returns how long a command may run, given how long it usually takes, or zero if that is not known.
func overdueAfter(usual time.Duration) time.Duration {
	if usual == 0 {
		return latestOverdue
	}
	return max(soonestOverdue, min(5*usual, latestOverdue), 2*usual)
}

// usualTime is how long the command that a session began at since usually takes.
type usualTime struct {
	since time.Time
	takes time.Duration
}

// reportLongCommand tells the owner, once, of a command that runs far longer than usual.
func (sw *sessionSweeper) reportLongCommand(tx Tx, session cards.Session) {
	id, store := session.Origin.Session, sw.router.Store
	isAtWork := (session.Working || session.Background) && !session.WaitsAtDesk()
	if !isAtWork || sw.router.Notify.Silence == 0 {
		return
	}
	files := state.Session(store.SessionDir(id))
	command, isRunning := activity.Oldest(files)
	ran := sw.swept.Sub(latest(command.Since, sw.awakeSince))
	isTold := !session.Silence.Before(command.Since)
	if !isRunning || isTold || ran < soonestOverdue {
		delete(sw.usual, id)
		return
	}
	if !sw.usual[id].since.Equal(command.Since) {
		if sw.usual == nil {
			sw.usual = map[string]usualTime{}
		}
		sw.usual[id] = usualTime{since: command.Since, takes: activity.Usual(files, command.Text)}
	}
	usual := sw.usual[id].takes
	if ran < overdueAfter(usual) {
		return
	}

	// This stands for the notice of its silence too.
	tx.EditSession(id, func(s *cards.Session) { s.Silence = latest(store.LastActivity(id), command.Since) })
	name := activity.Of(store, session).Command
	notice := cards.Card{
		Kind: cards.Notice, Origin: session.Origin,
		Title: "A command has been running for " + span(ran) + ": " + name,
		Facts: []string{"It may be hung, or waiting for input. A reply reaches the agent only after it ends."},
	}
	if usual > 0 {
		usual = max(usual, time.Second).Round(time.Second)
		notice.Facts = append(notice.Facts, "Such commands have taken "+usual.String()+".")
	}
	_, _ = tx.Raise(notice) // Nothing in it can be refused.
}
