package scan

import (
	"cmp"
	"slices"
	"strconv"

	"beckon/bridge/agent/transcript"
	"beckon/detect"
	"beckon/detect/monitor"
	"beckon/detect/orient"
	"beckon/detect/prose"
	"beckon/detect/shell"
	"beckon/detect/watch"
	"beckon/internal/memory"
	"beckon/internal/memory/learn"
	"beckon/internal/sys/gitdir"
)

// entriesOf returns what a session's hooks would have given the monitor, for one thing that its transcript records.
func entriesOf(recorded transcript.Entry) []watch.Entry {
	e := watch.Entry{By: watch.Owner, Time: recorded.Time, Subagent: recorded.Subagent, Text: recorded.Text}
	switch recorded.Kind {
	case transcript.Prompt: // The readers give these two only for the owner's words.
		e.Kind = watch.Prompt
	case transcript.Aside:
		e.Kind = watch.Aside
	case transcript.Task:
		e.Kind, e.By = watch.Prompt, watch.Agent
	case transcript.Plan:
		e.Kind = watch.Plan
	case transcript.Answer:
		question := e
		question.Kind, question.By, question.Text = watch.Question, watch.Agent, recorded.Question
		e.Kind, e.Question, e.Options = watch.Answer, recorded.Question, learn.OptionsOf(recorded.Options)
		return []watch.Entry{question, e}
	case transcript.Calls:
		e.Kind, e.By, e.Calls = watch.Calls, watch.Agent, shell.DescribeAll(recorded.Calls...)
	case transcript.Stop:
		e.Kind, e.By = watch.Stop, watch.Agent
	case transcript.Abort:
		e.Kind, e.By = watch.Abort, watch.Client
	default:
		return nil
	}
	return []watch.Entry{e}
}

// worldOf returns all that is known of a recorded session's surroundings: what the work tree held then is not.
func worldOf(s transcript.Session) monitor.World {
	var w monitor.World
	if s.Dir != "" {
		w.Root, w.Dir = cmp.Or(gitdir.Root(s.Dir), s.Dir), s.Dir
	}
	return w
}

// A watcher plays one session to the monitor, with an owner who answers no card.
// Its memory is only what the owner said in this session.
type watcher struct {
	world monitor.World
	// monitors has one for the main agent, and one for each subagent.
	monitors   map[string]*monitor.Monitor
	decisions  []memory.Record
	remembered int
	trail      orient.Trail
}

func newWatcher(s transcript.Session) *watcher {
	w := &watcher{world: worldOf(s), monitors: map[string]*monitor.Monitor{}}
	w.world.Decisions = func() []detect.Decision { return memory.Decisions(w.decisions) }
	w.world.Trail = func() orient.Trail { return w.trail }
	return w
}

func (w *watcher) take(entries []watch.Entry) (found []watch.Finding) {
	for _, e := range entries {
		if w.monitors[e.Subagent] == nil {
			w.monitors[e.Subagent] = new(monitor.Monitor)
		}
		found = append(found, w.monitors[e.Subagent].Observe(w.world, e)...)
		w.remember(e)
		if e.Kind == watch.Stop && !slices.ContainsFunc(found, isHint) {
			found = append(found, w.endTurn(e)...)
		}
	}
	return found
}

func isHint(f watch.Finding) bool { return f.Action == detect.Hint }

func (w *watcher) endTurn(stop watch.Entry) []watch.Finding {
	m := w.monitors[stop.Subagent]
	found := m.Observe(w.world, watch.Entry{Kind: watch.TurnEnd, Time: stop.Time, Subagent: stop.Subagent})
	if stop.Subagent == "" {
		w.trail.Add(m.Outcome())
	} else {
		delete(w.monitors, stop.Subagent)
	}
	return found
}

func (w *watcher) remember(e watch.Entry) {
	const most = 200
	for _, r := range learn.DecisionsOf(e, func() string { return "" }) {
		w.remembered++
		r.ID, r.Ref, r.Time = strconv.Itoa(w.remembered), "this session", e.Time
		r.Files, r.Symbols = prose.Mentions(r.Intent + "\n" + r.Decision)
		w.decisions = append([]memory.Record{r}, w.decisions[:min(len(w.decisions), most-1)]...)
	}
}
