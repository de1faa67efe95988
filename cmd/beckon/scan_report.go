package main

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"beckon/bridge/agent"
	"beckon/bridge/agent/transcript"
	"beckon/cmd/beckon/internal/scan"
	"beckon/internal/sys/console"
	"beckon/internal/sys/text"
)

// shownFindings leaves the first line on the screen.
const shownFindings = 3

// describeScan leads with what the owner would have gained, and ends with what was read.
func describeScan(r scan.Report, days int, all bool, paint console.Paint) string {
	sessions, period := 0, "the last "+text.Count(days, "day")
	for _, place := range r.Looked {
		sessions += place.Sessions
	}
	if sessions == 0 {
		return fmt.Sprintf("Found no session of %s.\n%s\n", period, describePlaces(r.Looked)) +
			"Try more --days, or give a transcript to `beckon replay FILE`. `beckon demo` needs no session.\n"
	}
	read := fmt.Sprintf("Read %s of %s, with %s and %s.\n",
		text.Count(sessions, "session"), period, text.Count(r.Steps, "step"), describeTokens(r.Tokens))
	return strings.Join([]string{
		describeWaiting(r.Waiting, paint),
		describeFindings(r, all, paint),
		read + describePlaces(r.Looked) + describeSkipped(r.Skipped),
	}, "\n")
}

func describeWaiting(w scan.Waiting, paint console.Paint) string {
	const uncounted = "  Not counted: time between turns, and the permissions that a transcript does not show, " +
		"as for commands.\n"
	long := describeSeconds(int(scan.LongWait.Seconds()))
	if w.Seconds == 0 {
		return paint.Bold("No question or plan approval waited over "+long+" for you.") + "\n" + uncounted
	}
	var dialogs []string
	if late := w.Questions + w.Plans; late > 0 {
		dialogs = append(dialogs, fmt.Sprintf("%d of %d questions and plan approvals", late, w.Asked))
	}
	if w.Permissions > 0 {
		dialogs = append(dialogs, text.Count(w.Permissions, "permission"))
	}
	counted := strings.Join(dialogs, ", and ")
	return paint.Bold("Your agents waited "+describeSeconds(w.Seconds)+" for you.") +
		" beckon can tell you in chat when they wait.\n" +
		fmt.Sprintf("  Counted: waits of over %s, up to an hour each, at %s.\n", long, counted) + uncounted
}

func describeSeconds(seconds int) string {
	minutes := int(math.Round(float64(seconds) / 60))
	if minutes < 120 {
		return text.Count(minutes, "minute")
	}
	return text.Count(int(math.Round(float64(minutes)/60)), "hour")
}

func describeFindings(r scan.Report, all bool, paint console.Paint) string {
	if len(r.Findings) == 0 && r.Refusals > 0 {
		return "beckon saw no loop, false claim or broken rule." + r.DescribeRefusals() + "\n"
	}
	if len(r.Findings) == 0 {
		return "beckon saw no loop, false claim or broken rule, so it would have stayed quiet.\n"
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s It would have given %s to the agent, and %s to you.%s\n",
		paint.Bold("beckon saw trouble in "+text.Count(len(r.Findings), "turn")+"."),
		text.Count(r.Hints, "hint"), text.Count(r.Cards, "card"), r.DescribeRefusals())
	for i, f := range r.Findings {
		if i == shownFindings && !all {
			fmt.Fprintf(&out, "\n--all shows %d more.\n", len(r.Findings)-shownFindings)
			break
		}
		fmt.Fprintf(&out, "\n%d. %s", i+1, describeFinding(f, paint))
	}
	return out.String()
}

func describePlaces(places []scan.Place) string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, place := range places {
		fmt.Fprintf(table, "  %s\t%d\tin %s\n", place.Client, place.Sessions, text.Clean(place.Folder))
	}
	table.Flush()
	return out.String()
}

func describeFinding(f scan.FlaggedTurn, paint console.Paint) string {
	where := []string{f.Client, filepath.Base(f.Dir), f.First.Time.Local().Format("2 Jan 15:04")}
	if f.Dir == "" {
		where = []string{where[0], where[2]}
	}
	if f.Subagent != "" {
		where = append(where, "a subagent")
	}
	heading := paint.Bold(f.First.Detector + ": " + f.First.Title)
	lines := []string{fmt.Sprintf("%s (%s)", heading, strings.Join(where, ", "))}
	if f.Task != "" {
		lines = append(lines, "Task   "+text.Clip(f.Task, 100))
	}
	lines = append(lines, fmt.Sprintf("Hint   at step %d: %s", f.First.Step, f.First.Evidence))
	if f.Card != nil {
		lines = append(lines, fmt.Sprintf("Card   at step %d: %s", f.Card.Step, f.Card.Title))
	}
	see := "See    beckon replay " + agent.Quote(f.Path)
	if f.Shared {
		see += " --session " + agent.Quote(f.Key())
	}
	if f.StepsAfter > 0 {
		after := fmt.Sprintf("After  %s and %s", text.Count(f.StepsAfter, "more step"), describeTokens(f.TokensAfter))
		lines = append(lines, after)
	}
	lines = append(lines, see)
	return strings.Join(lines, "\n   ") + "\n"
}

func describeTokens(t transcript.Tokens) string {
	if t.Cached > 0 {
		return fmt.Sprintf("%s tokens (%s cached)", roughly(t.Total), roughly(t.Cached))
	}
	return roughly(t.Total) + " tokens"
}

func roughly(n int64) string {
	switch {
	case n >= 1e9:
		return fmt.Sprintf("%.1fB", float64(n)/1e9)
	case n >= 1e6:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	case n >= 1e4:
		return fmt.Sprintf("%dk", n/1e3)
	}
	return fmt.Sprint(n)
}
