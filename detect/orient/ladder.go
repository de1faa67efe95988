package orient

import (
	"slices"

	"beckon/detect"
)

// maxMuted is how many accepted troubles each mode keeps, to bound the state.
const maxMuted = 4

// Mute ends the mode's episode, and stays quiet about its troubles from now on. It is for an owner who accepts them.
func (d *Detector) Mute(mode Mode) {
	if l := d.Ladders[mode]; l != nil {
		l.Mute()
		l.Muted = last(l.Muted, maxMuted)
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
func (d *Detector) climb(w World, f Finding) []Finding {
	const maxKeys = 4
	l := d.Ladders[f.Mode]
	switch {
	case l == nil && f.Verdict.Finding != detect.Trouble:
		return nil
	case l == nil:
		if l = new(detect.Ladder); d.Ladders == nil {
			d.Ladders = map[Mode]*detect.Ladder{}
		}
		d.Ladders[f.Mode] = l
	}
	if f.Verdict.Finding == detect.Trouble && !slices.Contains(l.Muted, f.Verdict.Key) {
		switch {
		case f.Mode == FalseProgress && l.Hints > 0 && (!l.Paused || l.Knows(f.Verdict)):
			l.Hints, l.Ignored = detect.MaxHints, 1 // It was sent back once, which is all that it gets.
		case f.Mode == Conflict && !l.Knows(f.Verdict):
			// Each decision gets its first hint, whatever became of the others.
			l.Keys = last(append(l.Keys, f.Verdict.Key), maxKeys)
			if l.Blocked {
				f.Action = detect.Hint
				return []Finding{f}
			}
			l.Hints = 0
		}
	}
	f.Action = l.Climb(f.Verdict, w.Now)
	l.Keys = last(l.Keys, maxKeys)
	switch {
	case f.Action == detect.Stay:
		return nil
	case f.Action == detect.Hint && l.Hints == detect.MaxHints:
		f.Verdict.Advice = "This has gone on since the last hint. Say why it is right, or change course now. If it goes on, the user will be interrupted."
	}
	return []Finding{f}
}

func trouble(key uint32, title, evidence, advice string) detect.Verdict {
	return detect.Verdict{Finding: detect.Trouble, Key: key, Title: title, Evidence: evidence, Advice: advice}
}

func recovered(fixed bool) detect.Verdict {
	return detect.Verdict{Finding: detect.Recovered, Fixed: fixed}
}

func last[T any](s []T, n int) []T { return s[max(0, len(s)-n):] }
