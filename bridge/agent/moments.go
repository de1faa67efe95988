package agent

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"beckon/bridge/learn"
	"beckon/cards"
	"beckon/detect/loop"
	"beckon/internal/proc"
)

const (
	// maxContinued is how many stops in a row Claude Code lets a hook turn back.
	maxContinued = 8
	// wakeGap is how long a wake-up may take to come back as a prompt. Another in that time would be a double.
	wakeGap = 3 * time.Second
	// promptPatience is how long a turn may show no sign of its model before it
	// is suspected of never having begun: nothing tells us if another hook blocks a prompt.
	promptPatience = 2 * time.Minute
)

func (v *visit) start() error {
	if v.in.Moment == Started {
		v.state = state{}
		v.forgetSubagents()
	}
	v.state.Offered, v.state.Tally.Context = nil, 0 // A summary may have lost the mail.
	if !v.in.Unattended {
		v.out.Watch = v.Store.SessionBell(v.in.Session)
	}
	if v.off {
		v.out.Notice = "beckon is off here, and checks nothing, until `beckon on`."
	} else if v.in.Subagent == "" {
		v.out.Context = introduction(v.Command, v.in.Advice)
	}
	err := v.look(func(tx *cards.Tx) {
		if v.in.Moment == Started {
			tx.EndSession(v.in.Session) // Its last run may have been killed unnoticed.
		}
		v.attend(tx, "")
		if v.bell == "" {
			tx.RingSession(v.in.Session) // The client is about to watch the file.
		}
	})
	if v.in.Resumed || v.in.Moment == Compacted {
		v.brief()
	}
	if v.in.Moment == Started && !v.session.Halted {
		v.offer()
		v.state.Early = true
	}
	return err
}

func (v *visit) prompt() error {
	if v.isEcho() {
		return nil
	}
	typed := v.in.Moment == Prompted
	midTurn := v.state.Working && v.in.Turn != "" && v.in.Turn == v.state.Turn
	if !midTurn && !v.state.Early {
		v.state.Offered = nil // The turn that it went into never ran.
	}
	v.state.Woke = time.Time{}

	err := v.look(func(tx *cards.Tx) {
		if !typed {
			v.attend(tx, "")
			return
		}
		v.attend(tx, v.in.Prompt)
		tx.LiftHalt(v.in.Session)
		if !v.in.Unattended {
			tx.NoteTyping(v.in.Session)
		}
		if !midTurn {
			v.settleDialogs(tx)
			v.closeAlerts(tx, "A new prompt was typed in the session.")
		}
	})
	switch {
	case err == nil && v.session.Halted:
		v.out.Cancel = haltReason
		v.state.Dropped = v.state.Dropped || v.in.Moment == Notified
		return nil
	case err == nil && v.in.Moment == Woken && (len(v.mailbox) == 0 || midTurn && len(v.unoffered()) == 0):
		v.out.Cancel = "beckon: that mail has already been delivered."
		return nil
	case typed && midTurn:
		return cmp.Or(err, v.hear(v.in.Prompt), v.orientByPrompt(true)) // No mail: the person can still withdraw the prompt, and it would go too.
	case typed:
		// The same call may be just what the new prompt asks for.
		v.state.Loop, v.state.FromDM, v.state.Failed = loop.Detector{}, false, ""
		v.forgetEpisode()
	}
	if !midTurn {
		v.state.Turn, v.state.Working, v.state.Unproven, v.state.Continued, v.state.Early = v.in.Turn, true, v.now, 0, false
		v.state.Seen, err = v.now, cmp.Or(err, v.beginTurn(typed))
		v.state.Tally = tally{Began: v.now, Context: v.state.Tally.Context + len(v.in.Prompt)}
		if !v.state.Rested.IsZero() && v.now.Sub(v.state.Rested) > longPause {
			v.brief()
		}
	}
	if typed {
		err = cmp.Or(err, v.orientByPrompt(false))
	}
	if v.state.Dropped {
		v.addContext(droppedNotice)
		v.state.Dropped = false
	}
	v.offer()
	return err
}

// attend records the session. A prompt becomes its task, unless it only says to go on.
func (v *visit) attend(tx *cards.Tx, prompt string) {
	const shortPrompt = 20
	origin := v.origin()
	if known, _ := tx.Session(v.in.Session); known.Origin.Task == "" || len(strings.TrimSpace(prompt)) > shortPrompt {
		origin.Task = prompt
	}
	tx.Attend(origin, proc.Find(v.in.PID), v.in.Unattended)
}

// called is the hot path. In the common case it does not open the store.
func (v *visit) called() (err error) {
	unannounced := !v.state.Working && v.in.Subagent == ""
	seen := v.modelRan()
	v.state.Continued = 0
	due := !v.state.Due.IsZero() && !v.state.Due.After(v.now)
	if v.state.LookAgain || due || unannounced || v.bell != v.state.Bell || len(seen) > 0 {
		err = v.look(func(tx *cards.Tx) {
			v.pickUp(tx, seen)
			v.settleDialogs(tx)
		})
	}
	if !v.off {
		err = cmp.Or(err, v.noteCalls())
	}
	if v.state.Seen = v.now; !v.session.Halted && !v.off {
		v.state.Tally.add(v.in.Calls)
		err = cmp.Or(err, v.judge(v.state.Loop.Observe(v.in.Calls...)), v.reorient(v.state.Orient.Observe(v.world(), v.in.Calls...)))
		err = cmp.Or(err, v.keepSteps(), v.heedJudge())
	}
	if v.session.Halted {
		v.out = Output{Halt: haltReason, Notice: v.out.Notice}
		v.rest()
		return cmp.Or(err, v.confirmHalt())
	}
	v.offer()
	return err
}

// modelRan notes a sign that the model ran, and returns the mail that it must therefore have seen.
func (v *visit) modelRan() (seen []string) {
	// A subagent's events carry whichever turn its parent is in by then.
	if v.in.Turn == v.state.Turn || v.in.Subagent != "" || v.state.Early {
		seen = v.state.Offered
	} else {
		v.state.Offered = nil
	}
	v.state.Turn, v.state.Working, v.state.Unproven, v.state.Early = v.in.Turn, true, time.Time{}, false
	v.state.Failed = ""
	return seen
}

// rest marks the turn as over.
func (v *visit) rest() {
	v.state.Working, v.state.Unproven, v.state.Offered, v.state.Continued = false, time.Time{}, nil, 0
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
		v.offer()
		return nil
	default:
		if main && !v.off {
			err = cmp.Or(v.reviewScope(), v.reorient(v.state.Orient.Stop(v.world(), v.in.LastWords)))
		}
		if v.out.Context != "" {
			v.state.Continued++
			v.showReport()
			return err
		}
		if err = cmp.Or(err, v.conclude()); main && !v.off {
			v.rememberTurn()
			err = cmp.Or(err, v.recordTurn())
		}
		v.hold = main && v.mayHold && v.state.Continued < maxContinued && v.worthHolding()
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
		err = cmp.Or(err, v.ringIf(len(v.unoffered()) > 0), v.reportFailure())
	}
	v.rest()
	return cmp.Or(err, v.recordTurn())
}

func (v *visit) rung() error {
	doubtful := !v.state.Unproven.IsZero() && v.now.Sub(v.state.Unproven) > promptPatience
	if v.in.Unattended || v.off || v.state.Working && !doubtful || v.now.Sub(v.state.Woke) < wakeGap {
		return nil
	}
	if err := v.look(nil); err != nil {
		return err
	}
	switch {
	case v.session.Halted && !v.state.Working:
		return v.confirmHalt()
	case !v.session.Halted && len(v.mailbox) > 0:
		// If the turn is running after all, one needless wake-up is enough.
		v.out.Wake, v.state.Woke, v.state.Unproven = true, v.now, time.Time{}
	}
	return nil
}

func (v *visit) ended() error {
	v.forgetSubagents()
	v.finished = true
	return v.Store.Update(func(tx *cards.Tx) error {
		tx.EndSession(v.in.Session)
		return nil
	})
}

// look runs first, if given, and then reads all that the store holds for this agent.
func (v *visit) look(first func(*cards.Tx)) error {
	v.state.LookAgain = true // Until this look has succeeded.
	var (
		session cards.Session
		mailbox []cards.Letter
		alert   cards.Card
		dialogs bool
		news    bool
	)
	err := v.Store.Update(func(tx *cards.Tx) error {
		if _, known := tx.Session(v.in.Session); !known {
			v.attend(tx, "") // The hooks were installed in mid-session.
		}
		if first != nil {
			first(tx)
		}
		tx.Settle()
		session, _ = tx.Session(v.in.Session)
		mailbox, v.open = tx.Mailbox(v.in.Session), tx.OpenCardsOf(v.in.Session)
		alert, _ = tx.Card(v.state.Alert)
		dialogs, news = len(tx.Dialogs(v.in.Session)) > 0, len(tx.Unlearned()) > 0
		v.heedLost(tx)
		return nil
	})
	if err != nil {
		return err
	}
	if news && v.repo.Fault == nil {
		v.repo.Note(learn.Cards(v.StateDir, v.Config))
	}
	if v.off {
		session.Halted, mailbox, v.open = false, nil, nil
	}
	v.session, v.mailbox = session, slices.DeleteFunc(mailbox, func(l cards.Letter) bool { return !v.isMine(l) })
	v.state.Bell, v.state.Due = v.bell, cards.FirstDeadline(v.open)
	v.state.LookAgain = v.session.Halted || len(v.mailbox) > 0 || dialogs
	v.heed(alert)
	return nil
}
