package shell

import (
	"slices"
	"strconv"
	"strings"

	"beckon/detect"
	"beckon/internal/sys/lex"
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
	// CheckEmpty is a run of tests that found none.
	CheckEmpty
)

// CheckRun is how one of a call's checks went.
type CheckRun struct {
	// Action is its index in the call's Actions.
	Action int
	Result CheckResult
	// Detail names or counts what failed, if the output does.
	Detail string

	check Check
}

const (
	// harmless commands hardly ever fail, and print nothing that could pass for a check's verdict.
	harmless = "cd pushd popd echo printf export unset set source . true : sleep pwd mkdir date"
	// filters show some of what the command before them printed. Only the first few always show its end.
	keepsEnd = "tail tee cat"
	filters  = keepsEnd + " head grep egrep rg sed awk sort uniq cut wc tr"
)

// CheckRuns says how each test, lint and build of the call ended, as far as its exit code or its own words prove.
func (c Call) CheckRuns() (runs []CheckRun) {
	for i, a := range c.Actions {
		if check, isCheck := a.Check(); isCheck {
			runs = append(runs, CheckRun{Action: i, check: check})
		}
	}
	if len(runs) == 0 || c.Background {
		return runs
	}
	said := readVerdicts(c.Output)
	for i := range runs {
		run := &runs[i]
		run.Result = c.resultOf(*run, runs, said)
		if run.Result == CheckFailed {
			run.Detail = said.detail(run.check.Kind)
		}
	}
	c.blameChain(runs, said)
	return runs
}

func (c Call) resultOf(run CheckRun, all []CheckRun, said verdicts) CheckResult {
	isTest := run.check.Kind == TestCheck
	speaks := c.ownsOutput(run, all)
	switch exit := c.exitOf(run.Action); {
	case exit == detect.Succeeded && isTest && speaks && said.noTests:
		return CheckEmpty
	case exit == detect.Succeeded && isTest && speaks && said.tally.closesFailing:
		return CheckFailed // The project's script has swallowed the code.
	case exit == detect.Succeeded:
		return CheckPassed
	case said.timedOut && c.Result == detect.Failed && len(all) == 1:
		return CheckTimedOut
	case said.notStarted && (exit == detect.Failed || speaks && len(all) == 1):
		return CheckNotStarted
	case exit == detect.Failed:
		return CheckFailed
	case !speaks:
		return CheckUnknown
	case isTest && said.tally.Result == TestsFailed:
		return CheckFailed
	case len(all) == 1 && said.failed(run.check):
		return CheckFailed
	case said.anyFailure() && len(all) == 1, !c.showsFailures(run.Action):
		return CheckUnknown
	case isTest && said.noTests:
		return CheckEmpty
	case isTest && said.tally.Result == TestsPassed && !said.anyFailure():
		return CheckPassed
	case len(all) == 1 && c.Result != detect.Failed && (said.passed(run.check) || c.passesInSilence(run)):
		return CheckPassed
	}
	return CheckUnknown
}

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
		if i != at && a.gates && !a.Is(harmless) {
			return detect.Unknown
		}
	}
	return detect.Failed
}

// ownsOutput reports whether what the output says of this kind of check can only be from this one.
func (c Call) ownsOutput(run CheckRun, all []CheckRun) bool {
	for i, a := range c.Actions {
		at := slices.IndexFunc(all, func(other CheckRun) bool { return other.Action == i })
		switch {
		case i == run.Action, a.Is(harmless):
		case at >= 0:
			if kind := all[at].check.Kind; run.check.Kind != TestCheck || kind == TestCheck || kind == MixedCheck {
				return false
			}
		case a.Is(filters):
			if !c.filtersOwn(a, run) {
				return false
			}
		case a.Is("git"):
			if a.Has("diff show log grep") && !a.Has("--stat --oneline --check") {
				return false
			}
		case a.Does.Any(MayTest):
			return false
		}
	}
	return true
}

// filtersOwn reports whether a filter reads a pipe or the check's own log, and no other file.
func (c Call) filtersOwn(filter Action, run CheckRun) bool {
	isForeign := func(name string) bool {
		return !isNumber(name) && !slices.Contains(c.Actions[run.Action].Outputs, name)
	}
	return !slices.ContainsFunc(filter.Reads, isForeign)
}

// showsFailures reports whether the filters after a command would have let a failure through.
func (c Call) showsFailures(at int) bool {
	for _, a := range c.Actions[at+1:] {
		switch {
		case !a.Is(filters):
			return true
		case a.Is(keepsEnd):
		case a.Is("head"):
			if strings.Count(strings.TrimSpace(c.Output), "\n")+3 >= a.lineLimit() { // Clients trim blank lines.
				return false
			}
		case !a.Is("grep egrep rg") || a.Has("-v -c"):
			return false
		case !strings.Contains(strings.ToLower(strings.Join(a.Args, " ")), "fail"):
			return false
		}
	}
	return true
}

func (c Command) lineLimit() int {
	for _, arg := range c.Args {
		if n, err := strconv.Atoi(strings.TrimLeft(arg, "-n")); err == nil {
			return n
		}
	}
	return 10
}

// passesInSilence is for the compilers that print something whenever they fail.
func (c Call) passesInSilence(run CheckRun) bool {
	isQuiet := run.check.Kind != TestCheck && run.check.Task == "" && lex.Among(run.check.Tool, "go tsc")
	isShown := len(c.Actions[run.Action].Outputs) == 0 && !lex.Has(c.Input, "/dev/null", "timeout ")
	cuts := func(a Action) bool { return !a.Is(keepsEnd + " head") }
	return isQuiet && isShown && strings.TrimSpace(c.Output) == "" && !slices.ContainsFunc(c.Actions[run.Action+1:], cuts)
}

// blameChain reads a failed line of the form `a && b && c`, in which each command ran only if those before it passed.
func (c Call) blameChain(runs []CheckRun, said verdicts) {
	var chain []*CheckRun
	for i := range runs {
		if c.Actions[runs[i].Action].gates {
			chain = append(chain, &runs[i])
		}
	}
	if c.Result != detect.Failed || len(chain) == 0 {
		return
	}
	for i, run := range slices.Backward(chain) {
		if run.Result == CheckUnknown {
			continue
		}
		if run.Result == CheckPassed || run.Result == CheckFailed {
			for _, earlier := range chain[:i] {
				earlier.Result = CheckPassed
			}
		}
		if run.Result != CheckPassed {
			return
		}
		chain = chain[i+1:]
		break
	}
	if len(chain) == 0 || said.timedOut || said.notStarted {
		return
	}
	// What follows the last check may be what failed, and so may what comes before, if nothing shows a check's failure.
	last := chain[len(chain)-1].Action
	mayFail := func(a Action) bool {
		_, isCheck := a.Check()
		return a.gates && !isCheck && !a.Is(harmless)
	}
	if slices.ContainsFunc(c.Actions[last+1:], mayFail) || !said.anyFailure() && slices.ContainsFunc(c.Actions, mayFail) {
		return
	}
	for _, run := range chain {
		run.Result = ChainFailed
	}
}

// Succeeded reports whether the exit code proves that the action at an index did.
func (c Call) Succeeded(at int) bool { return c.exitOf(at) == detect.Succeeded }
