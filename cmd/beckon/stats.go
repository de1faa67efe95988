package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"beckon/config"
	"beckon/detect"
	"beckon/internal/history"
	"beckon/internal/sys/text"
	"beckon/internal/turn"
)

func statsCommand() *cobra.Command {
	var (
		asJSON bool
		days   = count(30)
	)
	cmd := &cobra.Command{
		Use:     "stats",
		Short:   "Sum up the verdicts of recent turns",
		Example: "  beckon stats --days 7",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			summary, err := history.Summarise(config.Locate().State, daysAgo(days))
			if err != nil {
				return err
			}
			return printAs(cmd.OutOrStdout(), asJSON, summary, printStats)
		},
	}
	jsonFlag(cmd, &asJSON)
	cmd.Flags().Var(&days, "days", "cover the last `N` days")
	return cmd
}

func printStats(w io.Writer, s history.Summary) error {
	if s.Since.IsZero() {
		_, err := fmt.Fprintln(w, "No verdicts in that time. The hooks record them, and so does `beckon report`.")
		return err
	}
	drift, loops := s.Actions[history.Scope], s.Actions[history.Loop]
	lines := []string{
		"Since " + s.Since.Local().Format(time.DateOnly),
		fmt.Sprintf("Turns   %d with changes, %d with drift, %d not checked in full",
			s.Turns, s.WithDrift, s.NotChecked),
		fmt.Sprintf("Files   %d in scope, %d derived, %d unverified; drift: %d risky, %d structural, %d cosmetic",
			s.Files["in_scope"], s.Files["derived"], s.Files["unverified"], s.Files["risky"], s.Files["structural"],
			s.Files["cosmetic"]),
		fmt.Sprintf("Risks   %d sent back, %d raised with you, %d undone, %d kept",
			drift[detect.Hint], drift[detect.Block], drift[history.Undone], drift[history.Kept]),
		fmt.Sprintf("Loops   %s, %d raised with you", text.Count(loops[detect.Hint], "hint"), loops[detect.Block]),
	}
	for _, file := range s.Often {
		lines = append(lines, fmt.Sprintf("Drift   %s in %s: %s",
			turn.Show(file.Path), turn.Show(file.Repo), text.Count(file.Turns, "turn")))
	}
	_, err := fmt.Fprintln(w, strings.Join(lines, "\n"))
	return err
}
