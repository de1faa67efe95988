package loop

import "slices"

// The rules in this file find work that goes nowhere although its calls differ.

// broadly is a pattern whose key is its kind's, since its calls have little else in common.
func broadly(k kind, count int) pattern {
	return pattern{kind: k, count: count, period: 1, key: uint32(k)}
}

func isImprovement(s step) bool { return s.is(improved) }

// isNewFailure is a run that failed as none had before, which is what an agent breaks code on purpose to see.
func isNewFailure(s step) bool { return s.is(ran) && s.is(failed) && s.is(novel) }

// isPass is a run that gave a verdict, and a good one.
func isPass(s step) bool { return s.is(ran) && !s.is(failed|probe|longOutput) }

// findUndoneEdits finds changes that do not stay: one edit made and unmade, or a file reset again and again.
func findUndoneEdits(steps []step) pattern {
	last := steps[len(steps)-1]
	switch {
	case last.is(discarded):
		// An experiment also ends in a reset, but only after a run has shown something.
		showedSomething := func(s step) bool { return s.is(ran) && s.is(novel) || isPass(s) && !s.is(changed) }
		return countBack(steps, undoneEdits, 0, last.repeats, showedSomething)
	case last.Shift != 0:
		undoes := func(s step) bool { return s.Target == last.Target && s.Shift == -last.Shift }
		if slices.ContainsFunc(steps, undoes) {
			eitherWay := func(s step) bool { return undoes(s) || s.Target == last.Target && s.Shift == last.Shift }
			broughtNews := func(s step) bool { return isImprovement(s) || isNewFailure(s) }
			return countBack(steps, undoneEdits, 0, eitherWay, broughtNews)
		}
	}
	return pattern{}
}

// findWastedEdits counts the edits that have left a failing check, or a probe, exactly as it was. It
// speaks sooner than findUselessEdits if there are many, but not if they are spread as those of a wide change are.
func findWastedEdits(steps []step) pattern {
	const leastRuns, mostFiles = 4, 3
	last := steps[len(steps)-1]
	steps = since(steps, isImprovement)
	runs := findUselessEdits(steps)
	if runs.count < leastRuns {
		return pattern{}
	}
	p := pattern{kind: wastedEdits, period: runs.period, key: runs.key}
	var files []file
	for _, s := range steps[slices.IndexFunc(steps, last.sameRun):] {
		if s.wrote() && s.File != 0 && !s.File.sameName(last.File) {
			p.count++
			files = append(files, s.File)
		}
	}
	slices.Sort(files)
	if len(slices.Compact(files)) > mostFiles {
		return pattern{}
	}
	return p
}

// findRework finds the same lines of a file being rewritten, while the runs in between bring back old results.
// A script that is itself being run is left out: rewriting one is how an agent asks its next question.
func findRework(steps []step) pattern {
	const oldResults = 2
	last := steps[len(steps)-1]
	runsIt := func(s step) bool { return s.is(ran) && s.File.sameName(last.File) }
	if last.Lines == 0 || slices.ContainsFunc(steps, runsIt) {
		return pattern{}
	}
	sameLines := func(s step) bool { return s.File == last.File && s.Lines.overlaps(last.Lines) }
	steps = since(steps, func(s step) bool { return isImprovement(s) || isPass(s) })
	steps = steps[slices.IndexFunc(steps, sameLines):]
	if count(steps, func(s step) bool { return s.is(ran) && !s.is(novel) }) < oldResults {
		return pattern{}
	}
	return countBack(steps, rework, 0, sameLines, never)
}

// findRewordedCalls finds one question put in different words, and getting one answer.
func findRewordedCalls(steps []step) pattern {
	last := steps[len(steps)-1]
	if !last.is(longOutput) || !last.is(noNews) || last.is(failed) {
		return pattern{}
	}
	sameAnswer := func(s step) bool { return s.Output == last.Output && !s.sweeps(last) }
	p := countBack(steps, rewordedCalls, newsAfterFailure, sameAnswer, isChange)
	p.key = last.Output
	return p
}

// findMissingPrograms finds an agent that keeps reaching for programs or modules that the machine does not have.
func findMissingPrograms(steps []step) pattern {
	if !steps[len(steps)-1].is(missing) {
		return pattern{}
	}
	steps = since(steps, func(s step) bool { return s.is(ran) && !s.is(failed) })
	return broadly(missingPrograms, count(steps, func(s step) bool { return s.is(missing) && !s.is(parallel) }))
}

// findFailingCommands finds command after command failing, each in its own way, with nothing changed.
func findFailingCommands(steps []step) pattern {
	fails := func(s step) bool { return s.is(ran) && s.is(failed) && s.is(noNews) && !s.is(parallel) }
	if !fails(steps[len(steps)-1]) {
		return pattern{}
	}
	steps = since(steps, func(s step) bool { return s.is(changed) || s.is(ran) && !s.is(failed) })
	return broadly(failingCommands, count(steps, fails))
}

// deadEndSpan is how many of the latest calls findDeadEnds looks at.
const deadEndSpan = 16

// findDeadEnds finds a stretch in which most calls teach nothing. A survey, such as
// a search for each of many names, may well find nothing, so some must be worse than that.
func findDeadEnds(steps []step) pattern {
	const leastStale = 2
	isDeadEnd := func(s step) bool { return s.is(noNews|emptyResult) && !s.is(parallel) }
	steps = since(steps[max(0, len(steps)-deadEndSpan):], isImprovement)
	if !isDeadEnd(steps[len(steps)-1]) {
		return pattern{}
	}
	// The first failure of a survey shows for what it is only when the second comes.
	isStale := func(s step) bool {
		opensSurvey := func(other step) bool {
			return s.is(ran) && s.is(novel) && other.is(emptyResult) && other.sweeps(s)
		}
		return s.is(noNews) && !slices.ContainsFunc(steps, opensSurvey)
	}
	if count(steps, isStale) < leastStale {
		return pattern{}
	}
	p := broadly(deadEnds, count(steps, isDeadEnd))
	p.among = len(steps)
	return p
}
