package shell

import (
	"slices"
	"strings"

	"beckon/detect"
)

// CheckResult is how a check ended. It is stored by number.
type CheckResult int

// The results of a check.
const (
	// CheckUnknown is one whose exit code was not the line's, and whose output gives no verdict.
	CheckUnknown CheckResult = iota
	CheckPassed
	CheckFailed
	// ChainFailed is one of several checks in a line that failed, when it does not show which of them did.
	ChainFailed
	// CheckNotStarted is one whose program, script or folder was not there. CheckTimedOut was stopped.
	CheckNotStarted
	CheckTimedOut
	// CheckEmpty is a run of tests that found none, or a task that did nothing.
	CheckEmpty
)

// CheckRun is how one of a call's checks went.
type CheckRun struct {
	// Action is its index in the call's Actions.
	Action int
	Result CheckResult
	// Detail names or counts what failed, if the output does.
	Detail string
	// Ran has the tools that the output shows, if the check may run any. RanOnly means that it ran no others.
	Ran     []Family
	RanOnly bool

	check Check
}

// harmless commands hardly ever fail, and print nothing that could pass for a check's verdict.
const harmless = "cd pushd popd echo printf export unset set source . true : sleep pwd mkdir date"

// CheckRuns says how each test, lint and build of the call ended, as far as its exit code or its own words prove.
func (c Call) CheckRuns() []CheckRun {
	r := reading{Call: c}
	for i, a := range c.Actions {
		if check, isCheck := a.Check(); isCheck {
			r.runs = append(r.runs, CheckRun{Action: i, check: check})
		}
	}
	if len(r.runs) == 0 || c.Background {
		return r.runs
	}
	r.said = readVerdicts(c.Output)
	for i, run := range r.runs {
		r.runs[i].Result = r.resultOf(run)
		r.noteTools(&r.runs[i])
	}
	for i, run := range r.runs {
		failsToo := func(other CheckRun) bool {
			return other.Action != run.Action && other.Result == CheckFailed && other.check.Kind == run.check.Kind
		}
		if run.Result == CheckFailed && !slices.ContainsFunc(r.runs, failsToo) {
			r.runs[i].Detail = r.said.detail(run.check.Kind)
		}
	}
	if c.Result == detect.Failed {
		return r.followChain()
	}
	return r.runs
}

func (r reading) resultOf(run CheckRun) CheckResult {
	ownsTally := run.check.Kind == TestCheck && r.ownsWords(run, TestCheck, MixedCheck)
	switch exit := r.exitOf(run.Action); {
	case exit != detect.Failed && r.didNothing(run), exit == detect.Succeeded && ownsTally && r.said.noTests:
		return CheckEmpty
	case exit == detect.Succeeded && r.mayHaveIdled(run):
		return CheckUnknown
	case exit == detect.Succeeded && ownsTally && r.said.tally.closesFailing:
		return CheckFailed // The project's script has swallowed the code.
	case exit == detect.Succeeded:
		return CheckPassed
	case r.said.timedOut && r.Result == detect.Failed && len(r.runs) == 1:
		return CheckTimedOut
	case r.said.notStarted && (exit == detect.Failed || r.ownsFailures(run)):
		return CheckNotStarted
	case exit == detect.Failed && !r.said.timedOut:
		return CheckFailed
	}
	return r.byWords(run)
}

// Succeeded reports whether the exit code proves that the action at an index did.
func (c Call) Succeeded(at int) bool { return c.exitOf(at) == detect.Succeeded }

// FailedAt reports whether it proves that the action failed.
func (c Call) FailedAt(at int) bool { return c.exitOf(at) == detect.Failed }

// exitOf is the result of one command, if the line's own proves it.
func (c Call) exitOf(at int) detect.Result {
	if !c.Actions[at].gates {
		if strings.Count(c.Input, "$?")+strings.Count(c.Input, "PIPESTATUS") != 1 { // Two codes may look alike.
			return detect.Unknown
		}
		return c.echoedExitOf(at)
	}
	if c.Result != detect.Failed {
		return c.Result
	}
	for i, a := range c.Actions {
		if i != at && (a.gates && !a.Is(harmless) || a.endsEarly()) {
			return detect.Unknown
		}
	}
	return detect.Failed
}

// endsEarly reports whether the command can make the line fail before its last statement, or inside a pipe.
func (a Action) endsEarly() bool { return a.Is("exit") || a.Is("set") && !a.Has("-a +a -x +e") }

// followChain reads a failed line of the form `a && b && c`, in which each command ran only if those before it passed.
// It drops the checks that were not reached.
func (r reading) followChain() []CheckRun {
	var open []*CheckRun // Those since the last whose result is known.
	for i := range r.runs {
		run := &r.runs[i]
		switch {
		case !r.Actions[run.Action].gates:
		case run.Result == CheckUnknown:
			open = append(open, run)
		case run.Result == CheckPassed:
			setResults(open, CheckPassed)
			open = nil
		case run.Result == CheckFailed:
			setResults(open, CheckPassed)
			return r.runs[:i+1]
		default:
			return r.runs
		}
	}
	if len(open) == 0 || r.said.timedOut || r.said.notStarted {
		return r.runs
	}
	// What follows the last check may be what failed, and so may what comes before, if nothing shows a check's failure.
	mayFail := func(a Action) bool {
		_, isCheck := a.Check()
		return a.gates && !isCheck && !a.Is(harmless) || a.endsEarly()
	}
	after := r.Actions[open[len(open)-1].Action+1:]
	isOtherTask := func(a Action) bool { return mayFail(a) && a.Is(scriptHosts) }
	saysSo := r.said.marked && !slices.ContainsFunc(r.Actions, isOtherTask)
	isBlamed := saysSo || !slices.ContainsFunc(r.Actions, mayFail)
	if isBlamed && !slices.ContainsFunc(after, mayFail) {
		setResults(open, ChainFailed)
	}
	return r.runs
}

func setResults(runs []*CheckRun, result CheckResult) {
	for _, run := range runs {
		run.Result = result
	}
}
