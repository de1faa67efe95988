// Package loop notices an agent that repeats itself without getting anywhere.
package loop

import (
	"slices"

	"beckon/detect"
	"beckon/detect/shell"
)

const (
	// window is how many steps are remembered.
	window = 40
	// stepsToRecover is how many steps without a repeat end a loop. A slow loop needs twice its own period.
	stepsToRecover = 5
)

// Detector follows one agent's calls. The zero value is ready, and it can be
// kept as JSON, whose size does not grow with the session.
type Detector struct {
	Recent []step `json:"recent,omitempty"`
	// Loop is the trouble that was last found, until it ends.
	Loop *current `json:"loop,omitempty"`
}

type current struct {
	Step   step `json:"step"`
	Period int  `json:"period"`
	// Broad means that Step is only the last of many different calls.
	Broad bool `json:"broad,omitempty"`
	// Since counts the steps since it was last seen.
	Since int `json:"calm"`
}

// Observe takes the calls of one move, in order, and gives the verdict on that move.
func (d *Detector) Observe(calls ...shell.Call) detect.Verdict {
	var verdict detect.Verdict
	for i, c := range calls {
		if v := d.observe(c, i > 0); v.Kind != detect.Nothing {
			verdict = v
		}
	}
	return verdict
}

func (d *Detector) observe(c shell.Call, inParallel bool) detect.Verdict {
	s := digestStep(c, d.Recent)
	s.set(parallel, inParallel)
	d.Recent = append(d.Recent[max(0, len(d.Recent)+1-window):], s)

	if found, ok := findPattern(d.Recent); ok {
		d.Recent[len(d.Recent)-1].set(reported, !found.kind.broad())
		d.Loop = &current{Step: s, Period: found.period, Broad: found.kind.broad()}
		return found.verdict(c.Whole())
	}
	if d.Loop == nil {
		return detect.Verdict{}
	}
	d.Loop.Since++
	stuck := d.Loop.Step
	if !d.Loop.Broad && stuck.is(failed) && !s.is(failed) && s.sameCheck(stuck) {
		// The check no longer fails, so its failures are no evidence of anything later.
		d.Recent = slices.DeleteFunc(d.Recent, func(old step) bool { return old.is(failed) })
		d.Loop = nil
		// Other flags may leave out just what failed, and a call that still runs has not passed.
		isSameWork := s.Call == stuck.Call || s.is(edit)
		hasPassed := c.Result == detect.Succeeded && !c.Background
		return detect.Verdict{Kind: detect.Recovered, Fixed: isSameWork && hasPassed}
	}
	if d.Loop.Broad && s.is(improved) || d.Loop.Since >= max(stepsToRecover, 2*d.Loop.Period) {
		return d.recovered()
	}
	return detect.Verdict{}
}

// Finish gives the verdict when the agent ends its turn. A loop is over if the
// agent has since changed something and not failed again; if it just gave up, it is not.
func (d *Detector) Finish() detect.Verdict {
	if d.Loop == nil {
		return detect.Verdict{}
	}
	for _, s := range slices.Backward(d.Recent[max(0, len(d.Recent)-d.Loop.Since):]) {
		if s.is(failed) {
			break
		}
		if s.is(changed) {
			return d.recovered()
		}
	}
	return detect.Verdict{}
}

func (d *Detector) recovered() detect.Verdict {
	d.Loop = nil
	return detect.Verdict{Kind: detect.Recovered}
}
