package loop

import (
	"iter"
	"slices"
)

type kind int

const (
	cycle kind = iota
	rejectedEdits
	sameRejection
	repeatedEdit
	sameFailure
	sameResult
	sameError
	uselessEdits
	unmovedProbe
	failedPolling

	// These kinds are broad: no one call need repeat, but the work goes nowhere.
	undoneEdits
	wastedEdits
	rework
	rewordedCalls
	missingPrograms
	failingCommands
	deadEnds

	// A stored key may be a kind's number, so a new kind goes last.
	rejectedAfterReading
)

func (k kind) broad() bool { return k >= undoneEdits && k <= deadEnds }

// times is how often each kind must be seen before it is a loop. TestAccuracy shows what the numbers are worth.
var times = [...]int{
	cycle:                3,
	rejectedEdits:        4,
	sameRejection:        3,
	rejectedAfterReading: 3,
	repeatedEdit:         4,
	sameFailure:          3,
	sameResult:           4,
	sameError:            4,
	uselessEdits:         6,
	unmovedProbe:         6,
	failedPolling:        12,
	undoneEdits:          4,
	wastedEdits:          6,
	rework:               7,
	rewordedCalls:        4,
	missingPrograms:      4,
	failingCommands:      4,
	deadEnds:             9,
}

// A pattern is a way in which the latest step goes over old ground.
type pattern struct {
	kind kind
	// count includes the latest step, and period is the distance to the one before it.
	count, period int
	key           uint32
	// among is how many steps were looked at, if count is a share of them.
	among int
	// disturbed means that a call between two of those counted may have changed something.
	disturbed bool
	// span is how many steps there are from the first that was counted, and oneCall that all those are the same call.
	span    int
	oneCall bool
}

// A rule measures one pattern that ends in the last of the steps. Its count is 0 if it does not apply.
type rule func(steps []step) pattern

// The rules, the most specific first.
var (
	narrowRules = [...]rule{findRejectedEdits, findRepeatedEdit, findRepeat, findSameError, findUselessEdits}
	broadRules  = [...]rule{
		findUndoneEdits, findWastedEdits, findRework, findRewordedCalls, findMissingPrograms, findFailingCommands,
		findDeadEnds,
	}
)

// patterns yields what each rule makes of the steps, the most specific first.
func patterns(steps []step) iter.Seq[pattern] {
	return func(yield func(pattern) bool) {
		// What happened at another commit says nothing of this one, unless the move is itself going round.
		here := since(steps, func(s step) bool { return s.is(moved) })
		if steps[len(steps)-1].is(polling) {
			yield(findFailedPolling(here))
			return
		}
		if !yield(findCycle(steps)) {
			return
		}
		for _, find := range narrowRules {
			if !yield(find(here)) {
				return
			}
		}
		// A loop that has its own name is not told again in broader words.
		fresh := since(here, func(s step) bool { return s.is(reported) })
		for _, find := range broadRules {
			if !yield(find(fresh)) {
				return
			}
		}
	}
}

func findPattern(steps []step) (pattern, bool) {
	for p := range patterns(steps) {
		if p.count >= times[p.kind] {
			return p, true
		}
	}
	return pattern{}, false
}

// since returns the steps after the last one that breaks the run. The latest step is always among them.
func since(steps []step, breaks func(step) bool) []step {
	for i, s := range slices.Backward(steps[:len(steps)-1]) {
		if breaks(s) {
			return steps[i+1:]
		}
	}
	return steps
}

func count(steps []step, matches func(step) bool) (n int) {
	for _, s := range steps {
		if matches(s) {
			n++
		}
	}
	return n
}

// countBack counts the moves with a step that matches, from the last one back to the first step that breaks
// the run. Calls made together are one attempt, since none of them knew how the others went.
// If enoughNews is set, learning that many new things between two matches also
// breaks it: a reviewer who returns to one file between many others is not in a loop.
func countBack(steps []step, k kind, enoughNews int, matches, breaks func(step) bool) pattern {
	p := pattern{kind: k, count: 1, span: 1, key: steps[len(steps)-1].key()}
	news, disturbed, moveCounted := 0, false, true
	for i, s := range slices.Backward(steps[:len(steps)-1]) {
		moveCounted = moveCounted && !opensMove(steps[i+1])
		switch {
		case matches(s) && moveCounted:
			continue
		case matches(s):
			p.count++
			p.span = len(steps) - i
			if p.count == 2 {
				p.period = len(steps) - 1 - i
			}
			news, p.disturbed, moveCounted = 0, disturbed, true
			continue
		case breaks(s):
			return p
		case s.is(novel) && !s.is(failed):
			news++
			if news == enoughNews {
				return p
			}
		}
		disturbed = disturbed || s.is(mayHaveWritten|ran)
	}
	return p
}

func opensMove(s step) bool { return !s.is(parallel) }

func isChange(s step) bool { return s.is(changed) }

func never(step) bool { return false }
