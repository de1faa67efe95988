package agent

import (
	"cmp"
	"time"

	"beckon/cards"
	"beckon/detect/loop"
	"beckon/detect/shell"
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
	v.state.Offered, v.state.Outage.Mail, v.state.Tally.Context = nil, nil, 0 // A summary may have lost the mail.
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
	if v.in.Resumed || v.in.Moment == Compacted || v.session.Origin.Task != "" { // Not every client says that it resumes.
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
			v.attendByMail(tx, midTurn)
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
		v.state.Loop, v.state.FromDM = loop.Detector{}, false
		v.forgetEpisode()
	}
	if typed || v.ownerSpokeAgain() {
		v.state.Outage = outage{}
	}
	if !midTurn {
		v.state.Answer, v.state.Asked = "", false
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
	calls := shell.DescribeAll(v.in.Calls...)
	if !v.off {
		err = cmp.Or(err, v.noteCalls(calls))
	}
	if v.state.Seen = v.now; !v.session.Halted && !v.off {
		v.state.Tally.add(v.in.Calls)
		err = cmp.Or(err, v.climb(v.state.Loop.Observe(calls...)), v.reorient(v.state.Orient.Observe(v.world(), calls...)))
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
	v.state.Outage = outage{}
	return seen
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
	case !v.session.Halted && v.worthWaking():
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

// calling refuses a halted session's next call. In some clients no hook can end the turn.
func (v *visit) calling() error {
	if !v.state.LookAgain && v.bell == v.state.Bell {
		return nil
	}
	if err := v.look(nil); err != nil || !v.session.Halted {
		return err
	}
	v.out.Halt = haltReason
	return v.confirmHalt()
}
