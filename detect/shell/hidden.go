package shell

import (
	"slices"
	"strings"

	"beckon/detect"
	"beckon/internal/sys/lex"
)

// This file reads a run of tests whose exit code is not that of the line.

// testsCrashed is for a run that shows neither an exit code nor a tally.
func (c Call) testsCrashed() bool {
	// After grep or head, the last line shown may be one that a passing test has logged.
	cutsEnd := func(a Action) bool { return !a.Does.Any(Tests) && !a.Is("cd tail tee") }
	endsInError := !slices.ContainsFunc(c.Actions, cutsEnd) && isErrorLine(LastLine(c.Output))
	return c.onlyTests() && (endsInError || lex.Has(c.Output, crashMarks...))
}

// echoedExit reads the code that a line such as `npm test; echo "exit=$?"` prints for its only runner.
func (c Call) echoedExit() detect.Result {
	isRunner := func(a Action) bool { return a.Does.Any(Tests) }
	at := slices.IndexFunc(c.Actions, isRunner)
	if slices.ContainsFunc(c.Actions[at+1:], isRunner) {
		return detect.Unknown
	}
	return c.echoedExitOf(at)
}

// echoedExitOf reads the code that the line prints for the action at an index.
func (c Call) echoedExitOf(at int) detect.Result {
	after := c.Actions[at+1:]
	variable := "$?"
	for i, a := range after {
		if a.Is("echo") {
			prefix, suffix, found := strings.Cut(strings.Join(a.Args, " "), variable)
			isAmbiguous := prefix+suffix == "" && i < len(after)-1 // A later command may print a bare number too.
			if !found || isAmbiguous {
				break
			}
			return exitBetween(c.Output, prefix, suffix)
		}
		if a.Does.Any(Runs) {
			break
		}
		variable = "${PIPESTATUS[0]}" // By now, $? is a filter's.
	}
	return detect.Unknown
}

// exitBetween reads the last line that is only a number between the prefix and the suffix.
func exitBetween(output, prefix, suffix string) detect.Result {
	for _, line := range slices.Backward(strings.Split(output, "\n")) {
		rest, hasPrefix := strings.CutPrefix(strings.TrimSpace(line), prefix)
		code, hasSuffix := strings.CutSuffix(rest, suffix)
		switch {
		case !hasPrefix || !hasSuffix || !isNumber(code):
		case code == "0":
			return detect.Succeeded
		default:
			return detect.Failed
		}
	}
	return detect.Unknown
}
