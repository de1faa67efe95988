package report

import (
	"regexp"
	"slices"
	"strings"

	"beckon/detect/shell"
	"beckon/internal/sys/text"
)

// checkLines gives the latest word on each check: the failures, and then the rest by how they ended.
func checkLines(runs []run) (lines []Line) {
	const mostFailures = 4
	var passed, stale, doubted, unknown []string
	for i, r := range runs {
		later := runs[i+1:]
		switch {
		case isReplaced(r, later):
		case r.Result == shell.ChainFailed:
			if chain := chainOf(r, runs); chain == nil {
				unknown = append(unknown, r.name())
			} else if chain[0].at == r.at {
				lines = append(lines, failure(chain, runs[i+len(chain):]))
			}
		case r.Result == shell.CheckFailed:
			lines = append(lines, failure([]run{r}, later))
		case r.Result == shell.CheckUnknown:
			if !isSaid(r, runs[:i]) {
				unknown = append(unknown, r.name())
			}
		case r.Result != shell.CheckPassed:
			lines = append(lines, noVerdict(r))
		case r.stale:
			stale = append(stale, r.name())
		case r.doubted:
			doubted = append(doubted, r.name())
		default:
			passed = append(passed, r.name())
		}
	}
	if more := len(lines) - mostFailures; more > 0 {
		rest := Line{Mark: Bad, Topic: OfFailure, Text: text.Count(more, "earlier check") + " did not pass either"}
		lines = append(lines[more:], rest)
	}
	passed = slices.DeleteFunc(passed, func(name string) bool {
		return slices.ContainsFunc(lines, func(l Line) bool { return l.namesPass == name })
	})
	add := func(line Line, names []string, before, after string) {
		slices.Reverse(names) // The latest say most.
		if len(names) > 0 {
			line.Text = before + list(slices.Compact(names), "check") + after
			lines = append(lines, line)
		}
	}
	add(Line{Mark: Good, Topic: OfChecks}, passed, "", " passed")
	add(Line{Mark: Odd, Topic: OfUnchecked}, stale, "", " passed, but before the last edit")
	add(Line{Topic: OfChecks}, doubted, "", " passed, before a command that may have edited files")
	add(Line{Topic: OfChecks}, unknown, "beckon could not tell the result of ", "")
	return lines
}

// isSaid reports whether the line about an earlier run of the same check leaves nothing to add about this one.
func isSaid(r run, earlier []run) bool {
	for _, before := range slices.Backward(earlier) {
		if r.isRepeatOf(before) && before.Result != shell.CheckUnknown {
			isNews := before.Result == shell.CheckFailed || before.Result == shell.CheckPassed && !before.stale
			return isNews && !isReplaced(before, earlier[slices.IndexFunc(earlier, before.is)+1:])
		}
	}
	return false
}

func (r run) is(other run) bool { return r.at == other.at }

// isReplaced reports whether a later run makes this one old news. One with no verdict never clears a failure.
func isReplaced(r run, later []run) bool {
	return slices.ContainsFunc(later, func(next run) bool {
		hasVerdict := next.Result == shell.CheckPassed || next.failed()
		switch {
		case r.failed():
			return hasVerdict && next.covers(r)
		case r.Result == shell.CheckPassed:
			return next.covers(r) && (hasVerdict || r.stale && next.Result == shell.CheckUnknown)
		}
		// A run that had no verdict gives way to any other attempt at the same, and a wrong spelling to any verdict.
		if r.Result == shell.CheckNotStarted && hasVerdict {
			isTest := r.check.Kind == shell.TestCheck
			return isTest == (next.check.Kind == shell.TestCheck)
		}
		isRetry := next.check.Kind == r.check.Kind && next.akin(r) && !next.Time.Equal(r.Time)
		return next.covers(r) || hasVerdict && isRetry
	})
}

// chainOf returns the checks of r's failed line. It is nil once some have run again: they may have been the fault.
func chainOf(r run, runs []run) (chain []run) {
	from := slices.IndexFunc(runs, r.is)
	isSibling := func(other run) bool { return other.Result == shell.ChainFailed && other.Time.Equal(r.Time) }
	for from > 0 && isSibling(runs[from-1]) {
		from--
	}
	to := from
	for to < len(runs) && isSibling(runs[to]) {
		to++
	}
	if slices.ContainsFunc(runs[from:to], func(member run) bool { return isReplaced(member, runs[to:]) }) {
		return nil
	}
	return runs[from:to]
}

// failure says what failed, and what has been tried since.
func failure(chain, later []run) Line {
	r := chain[0]
	var names []string
	for _, member := range chain {
		names = append(names, member.name())
	}
	line := Line{Mark: Bad, Topic: OfFailure, Subject: r.name(), Text: strings.Join(names, " && ") + " failed"}
	if r.Detail != "" {
		line.Text += " (" + r.Detail + ")"
	}
	related := slices.DeleteFunc(slices.Clone(later), func(next run) bool {
		return !slices.ContainsFunc(chain, next.isRelated)
	})
	if len(related) == 0 {
		line.Text += ", and was not run again"
		if r.stale {
			line.Text += " after the last edit"
		}
		return line
	}
	for _, next := range slices.Backward(related) {
		switch {
		case next.Result == shell.CheckUnknown && next.covers(r):
			line.Mark = Odd
			line.Text += "; beckon could not tell how a later run ended"
			return line
		case next.check.Kind == shell.MixedCheck && r.check.Kind != shell.MixedCheck || !next.hasModesOf(r):
			// It may have run the same again, but its passing says too little to be named here.
		case next.Result == shell.CheckPassed && r.covers(next) && !next.hidesTools(r):
			line.Mark, line.namesPass = Odd, next.name()
			line.Text += "; a narrower run then passed: " + next.name()
			return line
		case next.Result == shell.CheckPassed:
			line.Mark, line.namesPass = Odd, next.name()
			line.Text += "; later, " + next.name() + " passed"
			return line
		}
	}
	return line
}

// isRelated reports whether r may have looked at some of what an earlier run did.
func (r run) isRelated(earlier run) bool {
	isSameKind := r.check.Kind == earlier.check.Kind || r.check.Kind == shell.MixedCheck
	isApart := r.reach.isApart(earlier.reach, r.check.Tool) && r.Dir == earlier.Dir
	isElsewhere := !encloses(r.Dir, earlier.Dir) && !encloses(earlier.Dir, r.Dir)
	bearsOnIt := r.mayBeAkin(earlier) && (isSameKind || r.compiles(earlier))
	return bearsOnIt && !isApart && !isElsewhere && !r.passesOver(earlier)
}

// hidesTools reports whether r is a task that may have run what an earlier tool did, and more.
func (r run) hidesTools(earlier run) bool {
	return shell.FamilyOf(r.check.Tool) == "" && r.check.Tool != earlier.check.Tool && len(earlier.families()) > 0
}

func encloses(dir, inner string) bool {
	return dir == unknownDir || strings.HasPrefix(inner+"/", dir+"/")
}

// passesOver reports whether r picks Go tests by name, and none of those that are known to have failed.
func (r run) passesOver(failed run) bool {
	if !strings.HasPrefix(failed.Detail, "Test") || strings.Contains(failed.Detail, " and ") {
		return false
	}
	return slices.ContainsFunc(r.reach.filters, func(filter string) bool {
		pattern, isByName := strings.CutPrefix(filter, "-run ")
		picks, err := regexp.Compile(pattern)
		isPlain := isByName && err == nil && !strings.ContainsAny(pattern, "/…")
		return isPlain && !slices.ContainsFunc(strings.Split(failed.Detail, ", "), picks.MatchString)
	})
}

func noVerdict(r run) Line {
	line := Line{Mark: Odd, Topic: OfFailure, Subject: r.name()}
	switch r.Result {
	case shell.CheckTimedOut:
		line.Text = r.name() + " ran out of time"
	case shell.CheckEmpty:
		line.Text = r.name() + " ran no test"
		if r.check.Kind != shell.TestCheck {
			line.Text = r.name() + " ran nothing"
		}
	default:
		line.Text = r.name() + " could not start"
	}
	return line
}
