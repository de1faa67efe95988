package scan

import (
	"slices"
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
	world := guard.World{Files: g.shown.files, Unrestored: g.shown.unrestored}
	judge := func(command string) []guard.Act {
		acts := guard.Read(command, g.shown.root)
		v := g.state.Judge(world, acts)
		if v.Ruling == guard.Pass {
			return acts
		}
		signals = append(signals, s.signalOfVerdict(v))
		// With the guard on, the changes would still be there. What was committed shows as clean from now on.
		return slices.DeleteFunc(acts, func(a guard.Act) bool { return a.Effect == guard.Discard })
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
				g.shown.after(call, judge(call.Input))
				g.state.Observe(watch.Entry{Kind: watch.Calls, Calls: []shell.Call{call}})
			}
		}
	}
	return signals
}

func (s Scanner) signalOfVerdict(v guard.Verdict) Signal {
	signal := Signal{Detector: guard.Topic, Action: Refusal, Title: v.Title, Advice: v.SafeWay}
	signal.Evidence = s.safe(v.Reason + " " + strings.Join(v.Lost, "; "))
	if v.Ruling == guard.Ask {
		signal.Action = Card
	}
	return signal
}
