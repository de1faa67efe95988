package main

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"beckon/bridge/bench"
	"beckon/bridge/stats"
	"beckon/bridge/turn"
	"beckon/config"
	"beckon/detect"
	"beckon/internal/git"
	"beckon/internal/progress"
	"beckon/internal/text"
)

func statsCommand() *cobra.Command {
	var (
		asJSON bool
		days   int
	)
	cmd := &cobra.Command{
		Use:     "stats",
		Short:   "Sum up the verdicts of recent turns",
		Example: "  beckon stats --days 7",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if days < 1 {
				return errors.New("--days must be 1 or more")
			}
			summary, err := stats.Summarise(config.Locate().State, time.Now().AddDate(0, 0, -days))
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), summary)
			}
			return printStats(cmd.OutOrStdout(), summary)
		},
	}
	jsonFlag(cmd, &asJSON)
	cmd.Flags().IntVar(&days, "days", 30, "how far back to look")
	return cmd
}

func printStats(w io.Writer, s stats.Summary) error {
	if s.Since.IsZero() {
		_, err := fmt.Fprintln(w, "No verdicts in that time. The hooks record them, and so does `beckon report`.")
		return err
	}
	drift, loops := s.Actions[stats.Scope], s.Actions[stats.Loop]
	lines := []string{
		"Since " + s.Since.Local().Format(time.DateOnly),
		fmt.Sprintf("Turns   %d with changes, %d with drift, %d not checked in full", s.Turns, s.WithDrift, s.NotChecked),
		fmt.Sprintf("Files   %d in scope, %d derived, %d unverified; drift: %d risky, %d structural, %d cosmetic",
			s.Files["in_scope"], s.Files["derived"], s.Files["unverified"], s.Files["risky"], s.Files["structural"], s.Files["cosmetic"]),
		fmt.Sprintf("Risks   %d sent back, %d raised with you, %d undone, %d kept", drift[detect.Hint], drift[detect.Block], drift[stats.Undone], drift[stats.Kept]),
		fmt.Sprintf("Loops   %s, %d raised with you", text.Count(loops[detect.Hint], "hint"), loops[detect.Block]),
	}
	for _, file := range s.Often {
		lines = append(lines, fmt.Sprintf("Drift   %s in %s: %s", turn.Show(file.Path), turn.Show(file.Repo), text.Count(file.Turns, "turn")))
	}
	_, err := fmt.Fprintln(w, strings.Join(lines, "\n"))
	return err
}

func benchCommand() *cobra.Command {
	var (
		asJSON  bool
		commits int
	)
	cmd := &cobra.Command{
		Use:     "scope",
		Short:   "Measure the scope check on this repository's own history",
		Example: "  beckon bench scope --commits 200",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if commits < 1 {
				return errors.New("--commits must be 1 or more")
			}
			repo, err := git.Open(".")
			if err != nil {
				return err
			}
			bar := progress.New(cmd.ErrOrStderr(), "Judging")
			r, err := bench.Scope(cmd.Context(), repo, commits, bar.Set)
			switch bar.Close(); {
			case err != nil:
				return err
			case asJSON:
				return printJSON(cmd.OutOrStdout(), r)
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), r)
			return err
		},
	}
	jsonFlag(cmd, &asJSON)
	cmd.Flags().IntVar(&commits, "commits", 100, "how many commits to use")
	return parentCommand("bench", "Measure a detector on your own work", "  beckon bench scope", cmd)
}
