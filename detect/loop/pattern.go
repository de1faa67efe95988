package loop

import "slices"

type kind int

const (
	cycle kind = iota
	rejectedEdits
	repeatedEdit
	sameFailure
	sameResult
	sameError
	uselessEdits
	unmovedProbe
)

// A pattern is a way in which the latest step repeats earlier ones.
type pattern struct {
	kind kind
	// count includes the latest step, and period is the distance to the one before it.
	count, period int
	key           uint32
}

// How many times something must be seen before it is a loop.
const (
	cycleTimes       = 3
	rejectedTimes    = 4
	failureTimes     = 3
	resultTimes      = 4
	errorTimes       = 4
	uselessEditTimes = 5
	// Polling is only a loop if it keeps getting an error.
	pollingTimes = 12
)

// How many new things learned between two repeats make the second one reasonable.
const (
	newsAfterResult  = 2
	newsAfterFailure = 5
)

// findPattern looks for a loop that ends in the last of the steps. The most specific comes first.
func findPattern(steps []step) (pattern, bool) {
	last := steps[len(steps)-1]
	if last.is(polling) {
		p := countBack(steps, sameFailure, 0, last.repeats, isChange)
		if !last.is(failed) || last.is(pending) {
			return p, false
		}
		if edits, found := findUselessEdits(steps); found && p.count == 1 { // Not polling: each try follows a change.
			return edits, true
		}
		return p, p.count >= pollingTimes
	}
	for _, rule := range []func([]step) (pattern, bool){findCycle, findRejectedEdits, findRepeatedEdit, findRepeat, findSameError, findUselessEdits} {
		if p, ok := rule(steps); ok {
			return p, true
		}
	}
	return pattern{}, false
}

// countBack counts the steps that match, from the last one back to the first that breaks
// the run. If enoughNews is set, learning that many new things between two matches also
// breaks it: a reviewer who returns to one file between many others is not in a loop.
func countBack(steps []step, k kind, enoughNews int, matches, breaks func(step) bool) pattern {
	p := pattern{kind: k, count: 1, key: steps[len(steps)-1].key()}
	news := 0
	for i, s := range slices.Backward(steps[:len(steps)-1]) {
		switch {
		case matches(s):
			if p.count++; p.count == 2 {
				p.period = len(steps) - 1 - i
			}
			news = 0
		case breaks(s):
			return p
		case s.is(novel) && !s.is(failed):
			if news++; news == enoughNews {
				return p
			}
		}
	}
	return p
}

func isChange(s step) bool { return s.is(changed) }

// findCycle finds the same few calls going round with the same results, such as an edit and its undoing.
func findCycle(steps []step) (pattern, bool) {
	const longest = 5
	for period := 2; period <= longest && period*cycleTimes <= len(steps); period++ {
		round := steps[len(steps)-period:]
		if !slices.ContainsFunc(round, func(s step) bool { return !s.repeats(round[0]) }) ||
			slices.ContainsFunc(round, func(s step) bool { return s.is(polling) }) {
			continue
		}
		length := period
		for i := len(steps) - 1; i >= period && steps[i].repeats(steps[i-period]); i-- {
			length++
		}
		if length >= period*cycleTimes {
			return pattern{kind: cycle, count: length / period, period: period, key: round[period-1].key()}, true
		}
	}
	return pattern{}, false
}

// findRejectedEdits finds edits of one file that keep being refused, however they are worded.
func findRejectedEdits(steps []step) (pattern, bool) {
	last := steps[len(steps)-1]
	if !last.is(edit) || !last.is(failed) {
		return pattern{}, false
	}
	sameFile := func(s step) bool { return s.is(edit) && s.Target == last.Target }
	p := countBack(steps, rejectedEdits, 0, func(s step) bool { return sameFile(s) && s.is(failed) }, sameFile)
	return p, p.count >= rejectedTimes || p.count >= failureTimes && last.repeats(steps[len(steps)-1-p.period])
}

// findRepeatedEdit finds one edit applied again and again, which means that it is undone or piles up.
func findRepeatedEdit(steps []step) (pattern, bool) {
	last := steps[len(steps)-1]
	if !last.is(edit) || last.is(failed) {
		return pattern{}, false
	}
	p := countBack(steps, repeatedEdit, 0, func(s step) bool { return s.Call == last.Call && !s.is(failed) }, func(step) bool { return false })
	return p, p.count >= resultTimes
}

// findRepeat finds one call giving one result with nothing changed in between.
func findRepeat(steps []step) (pattern, bool) {
	last := steps[len(steps)-1]
	if last.is(failed) {
		p := countBack(steps, sameFailure, newsAfterFailure, last.repeats, isChange)
		return p, p.count >= failureTimes
	}
	p := countBack(steps, sameResult, newsAfterResult, last.repeats, func(s step) bool { return s.is(changed | acted) })
	return p, p.count >= resultTimes
}

// findSameError finds one error under different commands, with nothing changed in between.
func findSameError(steps []step) (pattern, bool) {
	last := steps[len(steps)-1]
	if last.Error == 0 || last.is(changed) {
		return pattern{}, false
	}
	p := countBack(steps, sameError, newsAfterFailure, func(s step) bool { return s.Error == last.Error && !s.sweeps(last) }, isChange)
	return p, p.count >= errorTimes
}

// findUselessEdits finds a check that fails, or a probe that prints, exactly the same whatever
// is edited. A check that keeps passing between edits is doing its job.
func findUselessEdits(steps []step) (pattern, bool) {
	last := steps[len(steps)-1]
	if last.is(edit) || last.Error == 0 && !last.is(probe) {
		return pattern{}, false
	}
	p := countBack(steps, uselessEdits, 0,
		func(s step) bool { return s.sameCheck(last) && s.Output == last.Output },
		func(s step) bool { return last.is(failed) && s.Call == last.Call && !s.is(failed) })
	if !last.is(failed) {
		p.kind = unmovedProbe
	}
	return p, p.count >= uselessEditTimes
}
