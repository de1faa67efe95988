package main

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"beckon/bridge/agent/registry"
	"beckon/bridge/agent/transcript"
	"beckon/cmd/beckon/internal/scan"
	"beckon/internal/sys/console"
	"beckon/internal/sys/progress"
	"beckon/internal/sys/text"
)

func scanCommand() *cobra.Command {
	var (
		days        = count(30)
		all, asJSON bool
	)
	cmd := &cobra.Command{
		Use:       "scan [AGENT]",
		Short:     "Show how long your agents waited for you, and where beckon would have spoken",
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
			collectLessOften()
			bar := progress.New(cmd.ErrOrStderr(), "Reading sessions")
			bar.Set(0, 0)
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

// collectLessOften is for a small heap that gigabytes pass through. The limit takes over if rows are very long.
func collectLessOften() {
	debug.SetGCPercent(800)
	debug.SetMemoryLimit(256 << 20)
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
