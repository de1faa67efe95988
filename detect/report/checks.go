package report

import (
	"path"
	"slices"
	"strings"

	"beckon/detect/files"
	"beckon/detect/shell"
	"beckon/internal/sys/text"
)

// A run is one of the turn's checks.
type run struct {
	Deed
	check shell.Check
	reach reach
	// at is its index among the deeds, and stale means that an edit came after it.
	at    int
	stale bool
}

// runsOf leaves out those that ran while the turn's work was stashed, or in a folder for trying things out.
func runsOf(deeds []Deed) (runs []run) {
	const most = 300 // Each is compared with each.
	lastEdit, stashedAt := lastEditOf(deeds), -1
	for i, d := range deeds {
		switch d.Kind {
		case Stashed:
			stashedAt = i
		case Unstashed:
			runs = slices.DeleteFunc(runs, func(r run) bool { return stashedAt >= 0 && r.at > stashedAt })
			stashedAt = -1
		case Checked:
			r := run{Deed: d, at: i, stale: i < lastEdit}
			if commands := shell.Parse(d.Text).Commands; len(commands) > 0 {
				r.check, _ = commands[0].Check()
			}
			r.reach = reachOf(r.check)
			runs = append(runs, r)
		}
	}
	return runs[max(0, len(runs)-most):]
}

// lastEditOf passes over documents, and over files that are gone again.
func lastEditOf(deeds []Deed) int {
	edited := editedFiles(deeds)
	for i, d := range slices.Backward(deeds) {
		if d.Kind == Edited && slices.Contains(edited, d.Text) && !files.Of(d.Text).IsDoc() {
			return i
		}
	}
	return -1
}

func (r run) name() string {
	const longest = 70
	words := strings.Fields(r.Text)
	for i, word := range words {
		if parts := strings.Split(strings.TrimSuffix(word, "/"), "/"); len(r.Text) > longest && len(parts) > 3 {
			words[i] = "…/" + strings.Trim(strings.Join(parts[len(parts)-2:], "/"), "'")
		}
	}
	name := text.ClipMiddle(strings.Join(words, " "), longest)
	if r.Dir != "" && r.Dir != "." && !strings.Contains(r.Dir, "$") {
		name += " (in " + path.Base(r.Dir) + ")"
	}
	return name
}

func (r run) failed() bool { return r.Result == shell.CheckFailed || r.Result == shell.ChainFailed }

// checkLines gives the latest word on each check: the failures, and then the rest by how they ended.
func checkLines(deeds []Deed) (lines []Line) {
	const mostFailures = 4
	runs := runsOf(deeds)
	var passed, stale, unknown []string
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
		default:
			passed = append(passed, r.name())
		}
	}
	if more := len(lines) - mostFailures; more > 0 {
		rest := Line{Mark: Bad, Topic: OfFailure, Text: text.Count(more, "earlier check") + " did not pass either"}
		lines = append(lines[more:], rest)
	}
	add := func(line Line, names []string, before, after string) {
		slices.Reverse(names) // The latest say most.
		if len(names) > 0 {
			line.Text = before + list(slices.Compact(names), "check") + after
			lines = append(lines, line)
		}
	}
	add(Line{Mark: Good, Topic: OfChecks}, passed, "", " passed")
	add(Line{Mark: Odd, Topic: OfUnchecked}, stale, "", " passed, but before the last edit")
	add(Line{Topic: OfChecks}, unknown, "beckon could not tell the result of ", "")
	return lines
}

// isSaid reports whether the line about an earlier run of the same check leaves nothing to add about this one.
func isSaid(r run, earlier []run) bool {
	for _, before := range slices.Backward(earlier) {
		if before.Text == r.Text && before.Dir == r.Dir && before.Result != shell.CheckUnknown {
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
		return next.covers(r) || hasVerdict && next.check.Kind == r.check.Kind && next.akin(r)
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
	line := Line{Mark: Bad, Topic: OfFailure, Subject: r.Text, Text: strings.Join(names, " && ") + " failed"}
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
		case next.Result == shell.CheckPassed && r.covers(next) && (r.Dir == next.Dir || r.Dir == "" || r.Dir == "."):
			line.Mark = Odd
			line.Text += "; a narrower run then passed: " + next.name()
			return line
		case next.Result == shell.CheckPassed:
			line.Mark = Odd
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
	return r.akin(earlier) && !isApart && (isSameKind || r.compiles(earlier))
}

func noVerdict(r run) Line {
	line := Line{Mark: Odd, Topic: OfFailure, Subject: r.Text}
	switch r.Result {
	case shell.CheckTimedOut:
		line.Text = r.name() + " ran out of time"
	case shell.CheckEmpty:
		line.Text = r.name() + " found no test to run"
	default:
		line.Text = r.name() + " could not start"
	}
	return line
}
