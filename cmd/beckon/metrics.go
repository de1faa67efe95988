package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"beckon/config"
	"beckon/internal/history"
	"beckon/internal/sys/text"
	"beckon/internal/turn"
)

func metricsCommand() *cobra.Command {
	var (
		asJSON bool
		days   = count(30)
		repo   string
	)
	cmd := &cobra.Command{
		Use:     "metrics",
		Short:   "Show where agents meet friction, whether hints help, and how often you are interrupted",
		Example: "  beckon metrics --days 7 --repo shop-api",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			m, err := history.Measure(config.Locate().State, repo, daysAgo(days))
			if err != nil {
				return err
			}
			return printAs(cmd.OutOrStdout(), asJSON, m, printMetrics)
		},
	}
	jsonFlag(cmd, &asJSON)
	cmd.Flags().Var(&days, "days", "cover the last `N` days")
	cmd.Flags().StringVar(&repo, "repo", "", "only the repository of this `NAME`")
	return cmd
}

func printMetrics(out io.Writer, m history.Metrics) error {
	if m.Turns+m.Interruptions+m.Waits+len(m.Hints)+m.Stopped+m.WouldStop == 0 {
		_, err := fmt.Fprintln(out,
			"Nothing was recorded in that time. The hooks record each turn; see `beckon install claude`.")
		return err
	}
	lasting := func(seconds float64) time.Duration { return time.Duration(seconds) * time.Second }
	w := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "Work\t%s in %v, %d with trouble\n", text.Count(m.Turns, "turn"), lasting(m.Hours*3600), m.Troubled)
	fmt.Fprintf(w, "Interruptions\t%d", m.Interruptions)
	if m.Hours >= 0.25 { // A rate from less would mislead.
		fmt.Fprintf(w, ", or %.1f for each hour of work", m.PerHour)
	}
	fmt.Fprintf(w, "\nWaiting on you\t%v over %s; the median was %v\n",
		lasting(m.Waited), text.Count(m.Waits, "card"), lasting(m.MedianWait))
	if m.Stopped > 0 {
		fmt.Fprintf(w, "Guard and rules\tstopped %s\n", text.Count(m.Stopped, "command"))
	}
	if m.WouldStop > 0 {
		fmt.Fprintf(w, "In shadow mode\twould have stopped %s\n", text.Count(m.WouldStop, "command"))
	}
	printFriction(w, "Day", m.ByDay)
	printFriction(w, "Context (estimated tokens)", m.ByContext)
	if len(m.Hints) > 0 {
		fmt.Fprintln(w, "\nHints\tTurns\tEnded without a card")
	}
	for _, h := range m.Hints {
		fmt.Fprintf(w, "%s\t%d\t%d%%\n", strings.ReplaceAll(h.Detector, "-", " "), h.Hinted, 100*h.Ended/h.Hinted)
	}
	if len(m.Stalls) > 0 {
		fmt.Fprintln(w, "\nWhere agents stall\tTurns")
	}
	for _, file := range m.Stalls {
		fmt.Fprintf(w, "%s in %s\t%d\n", turn.Show(file.Path), turn.Show(file.Repo), file.Turns)
	}
	return w.Flush()
}

func printFriction(w io.Writer, heading string, rows []history.Friction) {
	if len(rows) > 0 {
		fmt.Fprintln(w, "\n"+heading+"\tTurns\tFailed steps\tWords a reply\tTurns with trouble")
	}
	for _, f := range rows {
		share := 100 * f.Troubled / f.Turns
		fmt.Fprintf(w, "%s\t%d\t%d of %d\t%d\t%3d%% %s\n",
			f.Label, f.Turns, f.Failed, f.Steps, f.Words/f.Turns, share, strings.Repeat("█", (share+4)/5))
	}
}
