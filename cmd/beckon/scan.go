package main

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"beckon/bridge/agent"
	"beckon/bridge/agent/registry"
	"beckon/bridge/agent/transcript"
	"beckon/cmd/beckon/internal/scan"
	"beckon/internal/sys/console"
	"beckon/internal/sys/progress"
	"beckon/internal/sys/text"
)

// shownFindings is about what fits on a screen.
const shownFindings = 8

func scanCommand() *cobra.Command {
	var (
		days        = count(30)
		all, asJSON bool
	)
	cmd := &cobra.Command{
		Use:       "scan [AGENT]",
		Short:     "Show where beckon would have spoken in your recent sessions; it changes nothing",
		Example:   "  beckon scan\n  beckon scan claude --days 7",
		Args:      takes(0, 1),
		ValidArgs: registry.Names(),
		RunE: func(cmd *cobra.Command, clients []string) error {
			if len(clients) == 0 {
				clients = registry.Names()
			}
			_, cfg, err := loadConfig()
			if err != nil {
				return err
			}
			bar := progress.New(cmd.ErrOrStderr(), "Reading sessions")
			scanner := scan.Scanner{Secrets: cfg.Secrets()}
			report, err := scanner.Scan(cmd.Context(), clients, daysAgo(days), bar.Set)
			bar.Close()
			if err != nil {
				return err
			}
			printProblems(cmd.ErrOrStderr(), report.Problems)
			if asJSON {
				return printJSON(cmd.OutOrStdout(), report)
			}
			out := cmd.OutOrStdout()
			_, err = io.WriteString(out, describeScan(report, int(days), all, console.PaintFor(out)))
			return err
		},
	}
	cmd.Flags().Var(&days, "days", "read the sessions that changed in the last `N` days")
	cmd.Flags().BoolVar(&all, "all", false, fmt.Sprintf("show every finding, not only the worst %d", shownFindings))
	jsonFlag(cmd, &asJSON)
	return cmd
}

func describeScan(r scan.Report, days int, all bool, paint console.Paint) string {
	var (
		out             strings.Builder
		sessions, steps int
		tokens          transcript.Tokens
	)
	fmt.Fprintf(&out, "Sessions of the last %s:\n", text.Count(days, "day"))
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, place := range r.Looked {
		sessions += place.Sessions
		fmt.Fprintf(table, "  %s\t%d\tin %s\n", place.Client, place.Sessions, text.Clean(place.Folder))
	}
	table.Flush()
	out.WriteString(describeSkipped(r.Skipped))
	for i, f := range r.Findings {
		steps += f.StepsAfter
		tokens.Add(f.TokensAfter)
		if all || i < shownFindings {
			fmt.Fprintf(&out, "\n%d. %s", i+1, describeFinding(f, paint))
		}
	}
	switch {
	case sessions == 0:
		out.WriteString("\nFound no session. Try more --days, or give a transcript to `beckon replay FILE`.\n")
	case len(r.Findings) == 0:
		fmt.Fprintf(&out, "\nbeckon would have stayed quiet through all %s.\n", text.Count(r.Steps, "step"))
	default:
		if !all && len(r.Findings) > shownFindings {
			fmt.Fprintf(&out, "\n--all shows %d more.\n", len(r.Findings)-shownFindings)
		}
		fmt.Fprintf(&out, "\nbeckon would have spoken in %s: %s to the agent, and %s to you.\n",
			text.Count(len(r.Findings), "turn"), text.Count(r.Hints, "hint"), text.Count(r.Cards, "card"))
		fmt.Fprintf(&out, "After its first hint, %d of %s and %s of %s followed.\n",
			steps, text.Count(r.Steps, "step"), roughly(tokens.Total), describeTokens(r.Tokens))
	}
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
	after := fmt.Sprintf("After  %s and %s", text.Count(f.StepsAfter, "more step"), describeTokens(f.TokensAfter))
	lines = append(lines, after, see)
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
	case n >= 1e6:
		return fmt.Sprintf("%.1fM", float64(n)/1e6)
	case n >= 1e4:
		return fmt.Sprintf("%dk", n/1e3)
	}
	return fmt.Sprint(n)
}

func printProblems(w io.Writer, problems []string) {
	for _, problem := range problems {
		printError(w, errors.New("not read: "+problem))
	}
}

func describeSkipped(s transcript.Skipped) string {
	if s == (transcript.Skipped{}) {
		return ""
	}
	rows := text.Count(s.Unknown+s.Broken, "row")
	return fmt.Sprintf("Skipped %s: %d unknown, %d cut off or unreadable.\n", rows, s.Unknown, s.Broken)
}
