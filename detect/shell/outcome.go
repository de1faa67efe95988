package shell

import (
	"cmp"
	"slices"
	"strings"

	"beckon/detect"
	"beckon/internal/sys/lex"
)

// Outcome is how a call ended, going by its result and by its output.
type Outcome struct {
	// Failed also covers a failure that a pipe hides, or that the client does not report.
	Failed bool
	// Errors are the lines of a failed call's output that report an error, in order.
	Errors []string
	// Failures is how many failures a failed run counted, or else how many Errors it has.
	Failures int
	// Tally is what a test runner's own lines say. It is read only if the call MayTest.
	Tally Tally
	// Tests is how the tests went, going by the runner's exit code and its Tally.
	Tests TestResult
}

func (c Call) outcome() Outcome {
	var o Outcome
	if c.Does.Any(MayTest) {
		o.Tally = ReadTally(c.Output)
		o.Tests = c.testResult(o.Tally)
	}
	if c.Result == detect.Failed || c.outputDecides(o) {
		o.Errors = ErrorLines(c.Output)
		if len(o.Errors) == 0 && o.Tally.Result == TestsFailed {
			o.Errors = []string{o.Tally.FirstFailure}
		}
	}
	o.Failed = c.Result == detect.Failed || len(o.Errors) > 0 || c.isRefusal()
	if o.Failed && c.Does.Any(Runs) {
		o.Failures = cmp.Or(c.countedFailures(o.Tally), len(o.Errors))
	}
	return o
}

// countedFailures trusts a count in the middle of the output only if it is a test runner's.
func (c Call) countedFailures(t Tally) int {
	n := closingFailures(c.Output)
	if n == 0 && c.Does.Any(Tests) {
		return t.Failures
	}
	return n
}

// outputDecides reports whether the exit code is unknown or hidden, and any error lines are the command's own.
func (c Call) outputDecides(o Outcome) bool {
	switch {
	case c.Tool != detect.Shell, o.Tests == TestsPassed && c.onlyTests():
		return false
	case c.Result == detect.Unknown, c.HidesExit && o.Tests == TestsFailed:
	case !c.HidesExit, o.Tally.Result != TestsFailed && SaysSuccess(c.Output):
		return false
	}
	return c.Does.Any(Runs) || c.complains()
}

// complains reports whether the output opens with an error from the shell or one of the programs.
func (c Call) complains() bool {
	speaker, _, found := strings.Cut(c.Output, ": ")
	isSpeaker := func(a Action) bool { return a.Program == speaker }
	return found && (isShell(speaker) || slices.ContainsFunc(c.Actions, isSpeaker))
}

// isRefusal recognises a tool's refusal where the client gives no result.
func (c Call) isRefusal() bool {
	if c.Tool == detect.Shell || c.Result != detect.Unknown {
		return false
	}
	first, _, _ := strings.Cut(strings.TrimSpace(c.Output), "\n")
	return isErrorLine(first) || lex.Has(first, "error", "not found", "Usage:")
}

// onlyTests reports whether no other program in the line has errors of its own to report.
func (c Call) onlyTests() bool {
	return !slices.ContainsFunc(c.Actions, func(a Action) bool { return a.Does.Any(Runs) && !a.Does.Any(Tests) })
}

// testResult lets the exit code and the final tally outrank any other line. If those two differ, the tests failed.
func (c Call) testResult(t Tally) TestResult {
	exit := c.testsExit()
	switch {
	case exit == detect.Failed, t.closesFailing:
		return TestsFailed
	case exit == detect.Succeeded:
		return TestsPassed
	case t.Result != TestsUnclear:
		return t.Result
	case c.Does.Any(Tests) && !c.Background && (c.HidesExit || c.Result == detect.Unknown) && c.testsCrashed():
		return TestsFailed
	}
	return TestsUnclear
}

// testsExit is the line's Result if that is the test runner's own, and otherwise Unknown.
func (c Call) testsExit() detect.Result {
	if !c.Does.Any(Tests) || c.Background {
		return detect.Unknown
	}
	if echoed := c.echoedExit(); echoed != detect.Unknown {
		return echoed
	}
	if c.Result == detect.Succeeded {
		isHidden := func(a Action) bool { return a.Does.Any(Tests) && !a.gates }
		if slices.ContainsFunc(c.Actions, isHidden) {
			return detect.Unknown
		}
		return c.Result
	}
	for _, a := range slices.Backward(c.Actions) {
		if a.Does.Any(Tests) && a.gates {
			return c.Result
		}
		if !a.Is("echo") { // Anything else may be what failed.
			break
		}
	}
	return detect.Unknown
}

// ReachedCommit reports whether a call that MovesTree got there. A conflict fails it, but only after the move,
// and so does a test that is run there.
func (c Call) ReachedCommit() bool {
	arrived := !c.Ended.Failed || c.Ended.Tally.Result != TestsUnclear ||
		lex.Has(c.Output, "CONFLICT", "Patch failed at", "Bisecting:", "HEAD is now at")
	return c.Does.Any(MovesTree) && arrived
}

// ChecksOut reports whether the call names the commit that it goes to.
func (c Call) ChecksOut() bool {
	return slices.ContainsFunc(c.Actions, func(a Action) bool { return a.Is("git") && checksOutCommit(a.subcommand()) })
}

// CommitRefused reports whether the call ends in a `git commit` that had something to commit, and failed.
func (c Call) CommitRefused() bool {
	if c.Result != detect.Failed || !c.Git("commit") || c.Actions[len(c.Actions)-1].Verb() != "commit" {
		return false
	}
	made := lex.Has(c.Output, "file changed", "files changed") || strings.HasPrefix(c.Output, "[")
	return !made && !strings.Contains(c.Output, "nothing to commit")
}

// LostRace reports whether an edit was refused because another writer had changed the file, and not for a fault of
// its own.
func (c Call) LostRace() bool {
	first, _, _ := strings.Cut(c.Output, "\n")
	return c.Tool == detect.Edit && c.Ended.Failed && strings.Contains(first, "modified since")
}

// SaysPending reports whether the output is that of work still under way.
func (c Call) SaysPending() bool {
	const statusLen = 2000 // A status is short. A long log may use these words in passing.
	if len(c.Output) > statusLen {
		return false
	}
	output := strings.ToLower(c.Output)
	switch {
	case lex.Has(output, "in_progress", "in progress", "queued", "still running", "not ready"):
		return true
	case strings.Contains(output, "pending") && slices.Contains(wordsOf(output), "pending"):
		return true
	}
	return !c.Ended.Failed && lex.Has(LastLine(output), "running", "waiting", "building", "deploying")
}

// ShowsCommit finds git's "[main 1a2b3c4] Subject".
func ShowsCommit(output string) bool {
	const shortestID = 7
	for line := range strings.Lines(output) {
		head, _, closes := strings.Cut(line, "] ")
		id := head[strings.LastIndexByte(head, ' ')+1:]
		isID := len(id) >= shortestID && strings.Trim(id, "0123456789abcdef") == ""
		if closes && strings.HasPrefix(head, "[") && isID {
			return true
		}
	}
	return false
}
