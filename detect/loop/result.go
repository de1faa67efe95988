package loop

import (
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/shell"
	"beckon/internal/sys/lex"
)

// noteResult records what came of a step: progress, or one kind of nothing.
func (s *step) noteResult(c shell.Call, earlier []step) {
	const longEnough = 40
	output := strings.TrimSpace(c.Output)
	// A look or a script is there to show something. A check that passes again has done its job.
	looks := c.Tool != detect.Other && !c.Does.Any(shell.Runs|shell.Changes)
	prints := c.Does.Any(shell.Prints) && !c.Does.Any(shell.Changes) && !shell.SaysSuccess(output)
	shows := output != "" && (looks || s.is(probe) || prints)
	s.set(longOutput, shows && len(output) >= longEnough)

	before, retried := s.lastRun(earlier)
	isBetter := !s.is(failed) || s.is(novel) && s.Failures < before.Failures
	s.set(improved, retried && before.is(failed) && isBetter)

	// Writing the modules that a test imports, one by one, meets a new missing one each time.
	lacks := c.Ended.LacksProgram() || c.Ended.LacksModule() && (!retried || !s.is(novel))
	s.set(missing, lacks && s.is(ran) && !c.Does.Any(shell.AsksVersion))

	isRepeat := slices.ContainsFunc(earlier, s.repeats)
	foundNothing := output == "" || lex.Starts(output, "No matches", "No files")
	foundNoFile := s.is(failed) && lex.Has(output, "No such file", "does not exist")
	hasFindings := c.Does.Any(shell.Checks) && c.CitesSource()
	isAttempt := retried || hasFindings || c.Does.Any(shell.Tests|shell.RunsInline)
	switch {
	case s.is(polling | changed | improved):
	case c.Does.Any(shell.AsksVersion):
		s.set(emptyResult, s.is(failed))
	case looks && c.Does.Any(shell.Searches) && foundNothing:
		s.Traits |= emptyResult
	case looks && foundNoFile && !isRepeat: // Asking once for a file that is not there is an empty search.
		s.Traits |= emptyResult
	case s.is(failed) && s.is(novel) && !s.is(missing) && isAttempt: // A new failure is how most work goes.
	case s.is(failed):
		s.Traits |= s.setback(earlier)
	case !shows || s.is(novel):
	case !s.is(longOutput) && !isRepeat: // Many questions have the answer "0" or "True".
	case looks && count(earlier, func(old step) bool { return old.Output == s.Output }) == 1:
		s.Traits |= emptyResult // Anyone may need a second look.
	default:
		s.Traits |= s.setback(earlier)
	}
}

// setback is emptyResult if the step only takes a check on to another file, with the same outcome,
// and otherwise noNews.
func (s step) setback(earlier []step) traits {
	sameOutcome := func(old step) bool {
		return old.sweeps(s) && (s.is(failed) && old.is(failed) || old.Output == s.Output)
	}
	if slices.ContainsFunc(earlier, sameOutcome) && !slices.ContainsFunc(earlier, s.repeats) {
		return emptyResult
	}
	return noNews
}

// lastRun finds the last run of the step's check, and reports whether there was one with a change since.
func (s step) lastRun(earlier []step) (before step, retried bool) {
	if !s.is(ran) {
		return step{}, false
	}
	changes := s.is(changed)
	for _, old := range slices.Backward(earlier) {
		if old.sameCheck(s) {
			return old, changes
		}
		changes = changes || old.is(changed)
	}
	return step{}, false
}
