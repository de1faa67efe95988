package orient

import "beckon/detect"

// policy sends a false claim back only once, and gives each decision its own first hint.
func (m Mode) policy() detect.Policy {
	const troublesKept = 4 // This bounds the state.
	return detect.Policy{OneHint: m == FalseProgress, HintEachKey: m == Conflict, Memory: troublesKept}
}

// Mute ends the mode's episode, and stays quiet about its troubles from now on. It is for an owner who accepts them.
func (d *Detector) Mute(mode Mode) {
	if l := d.Ladders[mode]; l != nil {
		l.Mute(mode.policy())
	}
}

// Restart ends the mode's episode, so that more trouble starts from the first hint.
func (d *Detector) Restart(mode Mode) {
	if l := d.Ladders[mode]; l != nil && len(l.Muted) > 0 {
		l.Restart()
	} else {
		delete(d.Ladders, mode)
	}
}

// climb takes a verdict up its mode's ladder, and returns the finding if there is something to do.
func (d *Detector) climb(w World, f Observation) []Observation {
	if d.Ladders[f.Mode] == nil && f.Verdict.Kind != detect.Trouble {
		return nil
	}
	l := d.ladderOf(f.Mode)
	f.Action = l.Climb(f.Verdict, w.Now, f.Mode.policy())
	switch {
	case f.Action == detect.Stay:
		return nil
	case f.Action == detect.Hint && l.OutOfHints():
		f.Verdict.Advice = "This has gone on since the last hint. Say why it is right, or change course now. " +
			"If it goes on, the user will be interrupted."
	}
	return []Observation{f}
}

// ladderOf makes the mode's ladder on first use, so that a mode that never spoke takes no room in the state.
func (d *Detector) ladderOf(mode Mode) *detect.Ladder {
	if d.Ladders == nil {
		d.Ladders = map[Mode]*detect.Ladder{}
	}
	if d.Ladders[mode] == nil {
		d.Ladders[mode] = new(detect.Ladder)
	}
	return d.Ladders[mode]
}

func trouble(key uint32, title, evidence, advice string) detect.Verdict {
	return detect.Verdict{Kind: detect.Trouble, Key: key, Title: title, Evidence: evidence, Advice: advice}
}

func fact(mode Mode, title, evidence string) Observation {
	return Observation{Mode: mode, Action: detect.Fact, Verdict: trouble(digest(title), title, evidence, "")}
}

// factOn is a fact about a decision.
func factOn(decision detect.Decision, mode Mode, title, evidence string) Observation {
	f := fact(mode, title, evidence)
	f.Decision = decision
	return f
}

func recovered(fixed bool) detect.Verdict {
	return detect.Verdict{Kind: detect.Recovered, Fixed: fixed}
}

func last[T any](s []T, n int) []T { return s[max(0, len(s)-n):] }
