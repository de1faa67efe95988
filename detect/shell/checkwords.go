package shell

import (
	"slices"
	"strconv"
	"strings"

	"beckon/detect"
	"beckon/internal/sys/lex"
)

// This file reads a check whose exit code is not that of its line, so that only its own words can tell.

const (
	// filters show some of what the command before them printed. Only the first few always show its end.
	keepsEnd = "tail tee cat"
	filters  = keepsEnd + " head grep egrep rg sed awk sort uniq cut wc tr"
	// announcers end with a line of their own whenever a task fails.
	announcers = "pnpm bun yarn mise make just turbo"
)

// A reading is a call's checks, and what its output says.
type reading struct {
	Call
	runs []CheckRun
	said verdicts
}

func (r reading) byWords(run CheckRun) CheckResult {
	kind := run.check.Kind
	ownsKind := r.ownsWords(run, kind, MixedCheck)
	switch {
	case kind == TestCheck && ownsKind && r.said.tally.Result == TestsFailed:
		return CheckFailed
	case ownsKind && r.said.blames[kind], r.ownsFailures(run) && r.said.failed(run.check), r.isSignedFailure(run):
		return CheckFailed
	case run.check.isQuiet() && r.Result != detect.Failed && r.wouldHaveSaid(run):
		return CheckPassed
	case !r.showsFailures(run.Action) || r.said.cutShort:
		return CheckUnknown
	case kind == TestCheck && ownsKind && r.said.noTests && !r.said.anyFailure():
		return CheckEmpty
	case kind == TestCheck && ownsKind && r.said.tally.Result == TestsPassed && r.isOthersFault():
		return CheckPassed
	case r.said.anyFailure() || r.Result == detect.Failed:
		return CheckUnknown
	case r.saysPassed(run), r.wouldHaveSaid(run):
		return CheckPassed
	}
	return CheckUnknown
}

// isOthersFault reports whether any sign of failure beside a passing tally is another check's.
func (r reading) isOthersFault() bool {
	isBlamed := func(run CheckRun) bool { return run.check.Kind != TestCheck && r.said.blames[run.check.Kind] }
	return !r.said.marked || slices.ContainsFunc(r.runs, isBlamed)
}

// ownsWords reports whether nothing else in the line could have printed what checks of these kinds do.
func (r reading) ownsWords(run CheckRun, kinds ...CheckKind) bool {
	isRival := func(other CheckRun) bool {
		return other.Action != run.Action && slices.Contains(kinds, other.check.Kind)
	}
	return !slices.ContainsFunc(r.runs, isRival) && !r.showsForeign(run)
}

// ownsFailures reports whether every other program that does work of its own is known to have succeeded.
func (r reading) ownsFailures(run CheckRun) bool {
	for i, a := range r.Actions {
		if i != run.Action && a.Does.Any(Runs) && !a.Is(harmless+" gofmt") && !r.Succeeded(i) {
			return false
		}
	}
	return !r.showsForeign(run)
}

// showsForeign reports whether the line prints files, or runs a program that is no check and may print anything.
func (r reading) showsForeign(run CheckRun) bool {
	isForeignFile := func(name string) bool {
		return !isNumber(name) && !slices.Contains(r.Actions[run.Action].Outputs, name)
	}
	for i, a := range r.Actions {
		switch {
		case a.Is(harmless), slices.ContainsFunc(r.runs, func(other CheckRun) bool { return other.Action == i }):
		case a.Is(filters):
			if slices.ContainsFunc(a.Reads, isForeignFile) {
				return true
			}
		case a.Is("git"):
			if a.Has("diff show log grep") && !a.Has("--stat --oneline --check") && len(a.Outputs) == 0 {
				return true
			}
		case a.Does.Any(MayTest) && !a.Has(formatVerbs+" clean"):
			return true
		}
	}
	return false
}

// showsFailures reports whether the filters after a command would have let a failure through.
func (r reading) showsFailures(at int) bool {
	for _, a := range r.filtersOf(at) {
		switch {
		case a.Is(keepsEnd):
		case a.Is("head"):
			const trimmed = 2 // Clients drop the blank lines at each end.
			if strings.Count(strings.TrimSpace(r.Output), "\n")+1+trimmed >= a.lineLimit() {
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

func (r reading) filtersOf(at int) []Action {
	after := r.Actions[at+1:]
	if end := slices.IndexFunc(after, func(a Action) bool { return !a.Is(filters) }); end >= 0 {
		return after[:end]
	}
	return after
}

func (c Command) lineLimit() int {
	for _, arg := range c.Args {
		if n, err := strconv.Atoi(strings.TrimLeft(arg, "-n")); err == nil {
			return n
		}
	}
	return 10
}

// saysPassed wants a verdict for each check that gives one in those words.
func (r reading) saysPassed(run CheckRun) bool {
	rivals := 0
	for _, other := range r.runs {
		isTallied := other.check.Kind == TestCheck && r.said.tally.Result == TestsPassed
		if !isTallied && !other.check.isQuiet() {
			rivals++
		}
	}
	isCounted := run.check.Kind != TestCheck || run.check.Task != ""
	return isCounted && !run.check.isQuiet() && r.said.successes >= max(1, rivals) && !r.showsForeign(run)
}

// isQuiet is for the compilers that print nothing unless they fail.
func (c Check) isQuiet() bool {
	return c.Kind != TestCheck && c.Task == "" && lex.Among(c.Tool, "go tsc")
}

// wouldHaveSaid is for a check that cannot fail without saying so, and whose last lines are all in view.
func (r reading) wouldHaveSaid(run CheckRun) bool {
	cuts := func(a Action) bool { return !a.Is(keepsEnd+" head") || a.Is("tail") && a.lineLimit() < 3 }
	mayNotHaveRun := lex.Has(r.Input, "||", "if ", "for ", "while ", "timeout ")
	isHidden := len(r.Actions[run.Action].Outputs) > 0 || lex.Has(r.Input, "/dev/null", "--silent", " -s ")
	if mayNotHaveRun || isHidden || slices.ContainsFunc(r.filtersOf(run.Action), cuts) {
		return false
	}
	if run.check.isQuiet() {
		return !slices.ContainsFunc(r.said.others, func(line string) bool { return !strings.Contains(r.Input, line) })
	}
	isTask := run.check.Task != "" && lex.Among(run.check.Tool, announcers) && run.check.Kind != TestCheck
	saysError := func(line string) bool { return lex.Has(strings.ToLower(line), "err", "fail", "not found") }
	return isTask && len(r.said.others) > 0 && !slices.ContainsFunc(r.said.others, saysError)
}
