package agent

import (
	"context"
	"time"

	"beckon/detect"
	"beckon/detect/report"
	"beckon/detect/watch"
	"beckon/internal/history"
	"beckon/internal/loss"
	"beckon/internal/rules"
	"beckon/internal/turn"
)

// The gateKeeper tells the guard and the project's rules what happens between commands. Each has files of its own.
type gateKeeper struct {
	*hookRun
	journal *turnJournal
}

// beginTurn notes whose the uncommitted work is, from the baseline if this hook has taken one.
func (k *gateKeeper) beginTurn(turns turn.Store) {
	if k.off {
		return
	}
	t, err := turns.Load()
	if err != nil || t.Began.Before(k.now) {
		t = nil
	}
	k.fail(loss.ForSession(k.StateDir, k.Config, k.in.Session).Begin(context.Background(), k.in.Dir, t))
}

// observe takes every entry. Its calls began after since.
func (k *gateKeeper) observe(e watch.Entry, since time.Time) {
	if k.off {
		return
	}
	e.Time, e.Subagent = k.now, k.in.Subagent
	k.fail(loss.ForSession(k.StateDir, k.Config, k.in.Session).Observe(e, k.in.Dir, since))

	breach, err := rules.For(k.StateDir, k.in.Session, k.in.Dir).Observe(e)
	k.fail(err)
	if breach == nil {
		return
	}
	k.journal.record(history.Entry{Detector: rules.Topic, Action: detect.Hint, Evidence: breach.Evidence})
	if k.speaks() {
		k.hint(k.mask(breach.Reason))
	}
	k.noteForReport(breach.Evidence)
}

func (r *hookRun) noteForReport(fact string) {
	if r.speaks() {
		noted := report.Deed{Time: r.now, Kind: report.Noted, Text: r.mask(fact)}
		r.fail(history.RecordDeeds(r.StateDir, r.in.Session, []report.Deed{noted}))
	}
}
