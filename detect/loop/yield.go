package loop

import (
	"cmp"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/detect/internal/lex"
)

// noteYield records what came of a step: progress, or one kind of nothing.
func (s *step) noteYield(e detect.Event, cmd command, output string, errors []string, earlier []step) {
	const tellingLen = 40
	// A look or a script is there to show something. A check that passes again has done its job.
	looks := e.Tool != detect.Other && !cmd.runs && !cmd.writes
	shows := output != "" && (looks || s.is(probe) || cmd.prints && !cmd.writes && !saysSuccess(output))
	s.set(finding, shows && len(output) >= tellingLen)
	if s.is(failed) && cmd.runs {
		s.Failures = cmp.Or(reportedFailures(output), len(errors))
	}

	before, retried := s.lastRun(earlier)
	s.set(advanced, retried && before.is(failed) && (!s.is(failed) || s.is(novel) && s.Failures < before.Failures))

	// Writing the modules that a test imports, one by one, meets a new missing one each time.
	lacks := slices.ContainsFunc(errors, lacksProgram) || slices.ContainsFunc(errors, lacksModule) && (!retried || !s.is(novel))
	s.set(missing, lacks && cmd.runs && !cmd.surveys)

	switch searches := e.Tool == detect.Search || looks && cmd.searches; {
	case s.is(polling | changed | advanced):
	case cmd.surveys:
		s.set(barren, s.is(failed))
	case searches && (output == "" || lex.Starts(output, "No matches", "No files")):
		s.Traits |= barren
	case looks && s.is(failed) && lex.Has(output, "No such file", "does not exist") && !slices.ContainsFunc(earlier, s.repeats):
		s.Traits |= barren // Asking once for a file that is not there is an empty search.
	case s.is(failed) && s.is(novel) && !s.is(missing) && (retried || cmd.tests || cmd.inline): // A new failure is how most work goes.
	case s.is(failed):
		s.Traits |= s.setback(earlier)
	case !shows || s.is(novel):
	case !s.is(finding) && !slices.ContainsFunc(earlier, s.repeats): // Many questions have the answer "0" or "True".
	case looks && count(earlier, func(old step) bool { return old.Output == s.Output }) == 1: // Anyone may need a second look.
		s.Traits |= barren
	default:
		s.Traits |= s.setback(earlier)
	}
}

// setback is barren if the step only takes a check on to another file, with the same outcome, and otherwise vain.
func (s step) setback(earlier []step) traits {
	sameOutcome := func(old step) bool {
		return old.sweeps(s) && (s.is(failed) && old.is(failed) || old.Output == s.Output)
	}
	if slices.ContainsFunc(earlier, sameOutcome) && !slices.ContainsFunc(earlier, s.repeats) {
		return barren
	}
	return vain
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

func lacksProgram(errorLine string) bool {
	speaker, message, _ := strings.Cut(errorLine, ": ")
	return strings.Contains(errorLine, "command not found") ||
		isShell(speaker) && !strings.Contains(message, "cd: ") && hasAnySuffix(message, "not found", "No such file or directory")
}

func lacksModule(errorLine string) bool {
	return lex.Has(errorLine, "No module named", "Cannot find module") && !strings.Contains(errorLine, "__main__")
}
