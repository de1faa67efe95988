package loop

import "slices"

// The rules in this file find one call, result or error coming back.

// How many new things learned between two repeats make the second one reasonable.
const (
	newsAfterResult  = 2
	newsAfterFailure = 5
)

// findFailedPolling finds polling that keeps getting an error, which is the only way for it to be a loop.
func findFailedPolling(steps []step) pattern {
	last := steps[len(steps)-1]
	if !last.is(failed) || last.is(pending) {
		return pattern{}
	}
	p := countBack(steps, failedPolling, 0, last.repeats, isChange)
	if p.count == 1 { // Not polling: each try follows a change.
		return findUselessEdits(steps)
	}
	return p
}

// findCycle finds the same few calls going round with the same results, such as an edit and its undoing.
func findCycle(steps []step) pattern {
	const longest = 5
	for period := 2; period <= longest && period*times[cycle] <= len(steps); period++ {
		round := steps[len(steps)-period:]
		if !slices.ContainsFunc(round, func(s step) bool { return !s.repeats(round[0]) }) ||
			slices.ContainsFunc(round, func(s step) bool { return s.is(polling) }) {
			continue
		}
		length := period
		for i := len(steps) - 1; i >= period && steps[i].repeats(steps[i-period]); i-- {
			length++
		}
		moves := count(steps[len(steps)-length:], opensMove)
		if length >= period*times[cycle] && moves >= times[cycle] {
			return pattern{kind: cycle, count: length / period, period: period, key: round[period-1].key()}
		}
	}
	return pattern{}
}

// findRejectedEdits finds edits of one file that keep being refused, however they are worded.
func findRejectedEdits(steps []step) pattern {
	last := steps[len(steps)-1]
	if !last.is(edit) || !last.is(failed) {
		return pattern{}
	}
	sameFile := func(s step) bool { return s.is(edit) && s.Target == last.Target }
	rereads := func(s step) bool { return !s.is(edit|failed|ran) && s.Target == last.Target }
	// To read again what another writer has changed is all that an agent can do.
	breaks := func(s step) bool { return sameFile(s) || last.is(overtaken) && rereads(s) }
	p := countBack(steps, rejectedEdits, 0, func(s step) bool { return sameFile(s) && s.is(failed) }, breaks)
	switch {
	case p.count == 1:
	case slices.ContainsFunc(steps[len(steps)-p.span:], rereads):
		p.kind = rejectedAfterReading
	case last.repeats(steps[len(steps)-1-p.period]):
		p.kind = sameRejection
	}
	return p
}

// findRepeatedEdit finds one edit applied again and again, which means that it is undone or piles up.
func findRepeatedEdit(steps []step) pattern {
	last := steps[len(steps)-1]
	if !last.is(edit) || last.is(failed) {
		return pattern{}
	}
	sameEdit := func(s step) bool { return s.Call == last.Call && !s.is(failed) }
	return countBack(steps, repeatedEdit, 0, sameEdit, isNewFailure)
}

// findRepeat finds one call giving one result with nothing changed in between.
func findRepeat(steps []step) pattern {
	last := steps[len(steps)-1]
	if last.is(failed) {
		return countBack(steps, sameFailure, newsAfterFailure, last.repeats, last.mayBeHelpedBy)
	}
	mayExplain := func(s step) bool { return s.is(changed | ranNew | evolved) }
	return countBack(steps, sameResult, newsAfterResult, last.repeats, mayExplain)
}

// findSameError finds one error under different commands, with nothing changed in between.
func findSameError(steps []step) pattern {
	last := steps[len(steps)-1]
	if last.Error == 0 || last.is(changed) {
		return pattern{}
	}
	matches := func(s step) bool { return s.Error == last.Error && !s.sweeps(last) }
	p := countBack(steps, sameError, newsAfterFailure, matches, last.mayBeHelpedBy)
	p.oneCall = !slices.ContainsFunc(steps[len(steps)-p.span:], func(s step) bool {
		return matches(s) && s.Call != last.Call
	})
	return p
}

// findUselessEdits finds a check that fails, or a probe that prints, exactly the same whatever
// is edited. A check that keeps passing between edits is doing its job.
func findUselessEdits(steps []step) pattern {
	last := steps[len(steps)-1]
	if last.is(edit) || last.Error == 0 && !last.is(probe) {
		return pattern{}
	}
	p := countBack(steps, uselessEdits, 0, last.sameRun,
		func(s step) bool { return last.is(failed) && s.Call == last.Call && !s.is(failed) })
	if !last.is(failed) {
		if refactors(steps[slices.IndexFunc(steps, last.sameRun):]) {
			return pattern{}
		}
		p.kind = unmovedProbe
	}
	return p
}

// refactors reports whether the changes are all replacements, each of lines that no other went over.
// Such work moves on through the code, whereas attempts at a fix come back to the same place.
func refactors(steps []step) bool {
	for i, s := range steps {
		revisits := func(old step) bool { return old.File == s.File && old.Lines.overlaps(s.Lines) }
		if s.wrote() && (s.Shift == 0 || slices.ContainsFunc(steps[:i], revisits)) {
			return false
		}
	}
	return slices.ContainsFunc(steps, step.wrote)
}
