package agent

import (
	"slices"
	"time"

	"beckon/config"
	"beckon/internal/memory"
	"beckon/internal/memory/learn"
)

// longPause is when a session that is taken up again gets a brief.
const longPause = time.Hour

// remember stores what was decided or done in this session.
func (v *visit) remember(records ...memory.Record) {
	for i := range records {
		records[i].Ref, records[i].Session = "session "+v.in.Session, v.in.Session
	}
	if !v.off && !v.in.Secondhand {
		v.repo.Add(records...)
	}
}

// rememberDialog takes in an approved plan, and the answers that were given at the desk. One from the DM is there already, by its card.
func (v *visit) rememberDialog(r Result) {
	if r.Plan != "" {
		v.remember(memory.FromPlan(r.Plan))
	}
	for _, q := range r.Answered {
		choice := learn.Choice(q.Text, learn.OptionsOf(q.Options), q.Answer)
		choice.Source = memory.Prompt
		if !slices.ContainsFunc(v.repo.Decisions(), func(d memory.Record) bool { return d.Intent == choice.Intent && d.Decision == choice.Decision }) {
			v.remember(choice)
		}
	}
}

// rememberTurn stores the turn's outcome, if it has worked since its last stop.
func (v *visit) rememberTurn() {
	outcome := v.state.Orient.Outcome()
	if outcome.Committed {
		v.repo.AddCommits(v.state.Tally.Began)
	}
	files := v.changed
	if files == nil {
		files = outcome.Files
	}
	if v.state.Tally.Steps == 0 || len(files) == 0 && outcome.Failing == "" {
		return
	}
	v.repo.AddToTrail(outcome)
	v.remember(memory.FromTurn(v.request(), v.in.LastWords, files, outcome.Failing != ""))
}

// request returns the prompt that set the task.
func (v *visit) request() string {
	if t, err := v.keeper().Load(); err == nil && len(t.Request) > 0 {
		return t.Request[0]
	}
	return v.session.Origin.Task
}

// brief follows a look in the store.
func (v *visit) brief() {
	if !v.off && v.Config.Mode != config.Shadow && v.in.Subagent == "" {
		v.addContext(defuse(v.repo.Brief(v.session, v.open)))
	}
}

// warnOfMemory speaks once in a session. Mail and the other checks do not depend on memory, so this is no fault of the hook's.
func (v *visit) warnOfMemory() {
	if v.repo.Fault != nil && !v.state.NoMemory {
		v.state.NoMemory = true
		v.tell("beckon: some decisions are not being checked or remembered: " + v.mask(v.repo.Fault.Error()))
	}
}
