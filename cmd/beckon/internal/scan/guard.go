package scan

import (
	"strings"

	"beckon/bridge/agent/transcript"
	"beckon/detect"
	"beckon/detect/guard"
	"beckon/detect/shell"
	"beckon/detect/watch"
)

// Refusal is a call that the guard would have turned away.
const Refusal Action = "refusal"

// A guardian plays one session to the guard.
type guardian struct {
	state guard.State
	shown *shownTree
}

func newGuardian(s transcript.Session) *guardian { return &guardian{shown: newShownTree(s.Dir)} }

// take is given each recorded entry, with what entriesOf made of it. It returns the guard's refusals and cards.
func (g *guardian) take(s Scanner, recorded transcript.Entry, entries []watch.Entry) (signals []Signal) {
	judge := func(command string) {
		if v := g.judge(command); v.Ruling != guard.Pass {
			signals = append(signals, s.signalOfVerdict(v))
		}
	}
	for _, command := range recorded.Unrun {
		judge(command)
	}
	for _, e := range entries {
		if e.Kind != watch.Calls {
			g.state.Observe(e)
		}
		for _, call := range e.Calls {
			g.shown.before(call, e.Time)
			if call.Tool == detect.Shell {
				judge(call.Input)
				g.shown.after(call)
				g.state.Observe(watch.Entry{Kind: watch.Calls, Calls: []shell.Call{call}})
			}
		}
	}
	return signals
}

func (g *guardian) judge(command string) guard.Verdict {
	g.shown.selected = nil
	acts := guard.Read(command, g.shown.root)
	if len(acts) == 0 {
		return guard.Verdict{}
	}
	return g.state.Judge(guard.World{Files: g.shown.files, Unrestored: g.shown.unrestored}, acts)
}

func (s Scanner) signalOfVerdict(v guard.Verdict) Signal {
	signal := Signal{Detector: guard.Topic, Action: Refusal, Title: v.Title, Advice: v.SafeWay}
	signal.Evidence = s.safe(v.Reason + " " + strings.Join(v.Lost, "; "))
	if v.Ruling == guard.Ask {
		signal.Action = Card
	}
	return signal
}
