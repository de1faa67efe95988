package loop

import (
	"cmp"
	"slices"
	"strings"

	"beckon/detect"
)

// noteYield records what came of a step: progress, or one kind of nothing.
func (s *step) noteYield(e detect.Event, cmd command, errors []string, earlier []step) {
	const tellingLen = 40
	output := strings.TrimSpace(ends(e.Output))
	reports := !s.is(edit) && e.Tool != detect.Other && !cmd.runs && !cmd.writes || s.is(probe) || cmd.inline && !cmd.writes && !saysSuccess(output)
	s.set(finding, reports && len(output) >= tellingLen)
	s.set(missing, s.is(failed) && cmd.runs && !cmd.surveys && slices.ContainsFunc(errors, saysMissing))
	if s.is(failed) && cmd.runs {
		s.Failures = cmp.Or(reportedFailures(output), len(errors))
	}

	before, retried := s.lastRun(earlier)
	s.set(advanced, retried && before.is(failed) && (!s.is(failed) || s.is(novel) && s.Failures < before.Failures))

	switch searches := e.Tool == detect.Search || cmd.searches && !cmd.runs && !cmd.writes; {
	case s.is(polling | changed | advanced):
	case searches && (output == "" || hasAnyPrefix(output, "No matches", "No files")), cmd.surveys:
		s.set(barren, !cmd.surveys || s.is(failed))
	case s.is(failed) && s.is(novel) && !s.is(missing) && (retried || cmd.tests || cmd.inline): // A new failure is how most work goes.
	case s.is(failed):
		s.Traits |= s.setback(earlier)
	case reports && output != "" && !s.is(novel):
		// Anyone may need a second look.
		if s.is(ran) || count(earlier, func(old step) bool { return old.Output == s.Output }) > 1 {
			s.Traits |= s.setback(earlier)
		} else {
			s.Traits |= barren
		}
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

// saysMissing recognises a shell's or a launcher's error for a program that is not there.
func saysMissing(line string) bool {
	speaker, message, _ := strings.Cut(line, ": ")
	if isShell(speaker) && !strings.Contains(message, "cd: ") && hasAnySuffix(message, "not found", "No such file or directory") {
		return true
	}
	return strings.Contains(line, "command not found") ||
		strings.Contains(speaker, "python") && strings.HasPrefix(message, "No module named") && !strings.Contains(message, "__main__")
}
