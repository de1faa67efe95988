package agent

import (
	"slices"
	"sync"

	"beckon/bridge/agent/internal/markup"
	"beckon/detect/orient"
	"beckon/detect/watch"
	"beckon/internal/memory"
	"beckon/internal/memory/learn"
)

// sessionMemory stores what was decided or done in the session, and briefs an agent that has lost track of it.
type sessionMemory struct {
	*hookRun
	// request returns the prompt that set the task.
	request func() string
}

func (m *sessionMemory) rememberDecisions(e watch.Entry) {
	records := learn.DecisionsOf(e, sync.OnceValue(m.request))
	if e.Kind == watch.Answer { // One from the DM is there already, by its card.
		records = slices.DeleteFunc(records, m.isInForce)
	}
	m.remember(records...)
}

func (m *sessionMemory) isInForce(r memory.Record) bool {
	return slices.ContainsFunc(m.repo.Decisions(), func(d memory.Record) bool {
		return d.Intent == r.Intent && d.Decision == r.Decision
	})
}

// rememberTurn stores the turn's outcome, if it has worked since its last stop. Changed is nil if git did not tell.
func (m *sessionMemory) rememberTurn(outcome orient.Outcome, work tally, changed []string) {
	if outcome.Committed {
		m.repo.AddCommits(work.Began)
	}
	if changed == nil {
		changed = outcome.Files
	}
	if work.Steps == 0 || len(changed) == 0 && outcome.Failing == "" {
		return
	}
	m.repo.AddToTrail(outcome)
	m.remember(memory.FromTurn(m.request(), m.in.LastWords, changed, outcome.Failing != ""))
}

func (m *sessionMemory) remember(records ...memory.Record) {
	if m.off || m.in.Secondhand {
		return
	}
	for i := range records {
		records[i].Ref, records[i].Session = "session "+m.in.Session, m.in.Session
	}
	m.repo.Add(records...)
}

// brief follows a sync.
func (m *sessionMemory) brief() {
	if m.speaks() && m.isMain() {
		m.addContext(markup.Escape(m.repo.Brief(m.store.session, m.store.open)))
	}
}
