package scan

import (
	"strconv"

	"beckon/bridge/agent/transcript"
	"beckon/detect"
	"beckon/detect/loop"
	"beckon/detect/orient"
	"beckon/detect/prose"
	"beckon/detect/shell"
	"beckon/internal/memory"
)

// Action is what beckon would have done about a signal.
type Action string

// The actions.
const (
	// Watch is trouble that is seen, and needs no new word.
	Watch Action = "watch"
	Hint  Action = "hint"
	Card  Action = "card"
	// Reminder tells the agent of an earlier decision that the owner's words touch. It is no trouble.
	Reminder Action = "reminder"
	// Ended is the end of the trouble.
	Ended Action = "ended"
)

// Signal is what one detector made of one entry.
type Signal struct {
	// Detector is "loop", or a mode of the orientation detector.
	Detector string `json:"detector"`
	Action   Action `json:"action"`
	Title    string `json:"title,omitempty"`
	Evidence string `json:"evidence,omitempty"`
	Advice   string `json:"advice,omitempty"`
}

func newSignal(detector string, action detect.Action, v detect.Verdict) Signal {
	s := Signal{Detector: detector, Action: Watch, Title: v.Title, Evidence: v.Evidence, Advice: v.Advice}
	switch {
	case v.Finding == detect.Recovered:
		s.Action = Ended
	case action == detect.Hint:
		s.Action = Hint
	case action == detect.Block:
		s.Action = Card
	}
	return s
}

// A watcher gives one session's entries to the detectors as its hooks would have, with an owner who answers no card.
// What the work tree held at the time is not known, and its memory is only what the owner said in this session.
type watcher struct {
	world     orient.World
	agents    map[string]*agentState
	decisions []memory.Record
	heard     int
	trail     orient.Trail
}

type agentState struct {
	loop     loop.Detector
	ladder   detect.Ladder
	bearings orient.Detector
}

func newWatcher(s transcript.Session) *watcher {
	w := &watcher{agents: map[string]*agentState{}}
	w.world = orient.World{
		Root: rootOf(s), Dir: s.Dir,
		Decisions: func() []detect.Decision { return memory.Decisions(w.decisions) },
		Trail:     func() orient.Trail { return w.trail },
	}
	return w
}

func (w *watcher) take(e transcript.Entry) (signals []Signal) {
	a := w.agents[e.Subagent]
	if a == nil {
		a = &agentState{}
		w.agents[e.Subagent] = a
	}
	var (
		verdict detect.Verdict
		found   []orient.Finding
	)
	switch w.world.Now = e.Time; e.Kind {
	case transcript.Prompt:
		a.loop, a.ladder = loop.Detector{}, detect.Ladder{}
		found = a.bearings.Prompt(w.world, e.Text)
	case transcript.Task:
		a.bearings.Hear(orient.World{Now: e.Time}, e.Text) // With no decisions, since these words cannot overrule one.
	case transcript.Aside, transcript.Plan:
		found = a.bearings.Hear(w.world, e.Text)
	case transcript.Answer:
		if f, settled := a.bearings.Ask(w.world, e.Question); settled {
			found = append(found, f)
		}
		found = append(found, a.bearings.Hear(w.world, e.Text)...)
	case transcript.Calls:
		calls := shell.DescribeAll(e.Calls...)
		verdict, found = a.loop.Observe(calls...), a.bearings.Observe(w.world, calls...)
	case transcript.Stop:
		verdict, found = a.loop.Finish(), a.bearings.Stop(w.world, e.Text)
		if w.trail.Add(a.bearings.Outcome()); e.Subagent != "" {
			delete(w.agents, e.Subagent)
		}
	}
	if verdict.Finding != detect.Nothing {
		signals = append(signals, newSignal("loop", a.ladder.Climb(verdict, e.Time, detect.Policy{}), verdict))
	}
	for _, f := range found {
		s := newSignal(string(f.Mode), f.Action, f.Verdict)
		if s.Action == Hint && e.Kind != transcript.Calls && e.Kind != transcript.Stop {
			s.Action = Reminder
		}
		signals = append(signals, s)
	}
	w.remember(e)
	return signals
}

func (w *watcher) remember(e transcript.Entry) {
	const most = 200
	for _, r := range ownersWord(e) {
		w.heard++
		r.ID, r.Ref, r.Time = strconv.Itoa(w.heard), "this session", e.Time
		r.Files, r.Symbols = prose.Mentions(r.Intent + "\n" + r.Decision)
		w.decisions = append([]memory.Record{r}, w.decisions[:min(len(w.decisions), most-1)]...)
	}
}
