package main

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"beckon/bridge"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/console"
	"beckon/internal/sys/text"
)

type shownStatus struct {
	bridge.Status
	// Outdated says, with the fix, that `serve` is not this build.
	Outdated string `json:"outdated,omitempty"`
}

func statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show the bridge, the chats and each running session",
		Example: "  beckon status --json",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			var (
				status shownStatus
				build  string
			)
			err := withStore(func(store *cards.Store, cfg config.Config, tx *cards.Tx) (err error) {
				status.Status, err = bridge.StatusOf(store, tx, cfg)
				build = bridge.Extend(tx).ServerBuild()
				return err
			})
			if err != nil {
				return err
			}
			if status.Serving {
				status.Outdated = bridge.WhyOutdated(build)
			}
			return printAs(cmd.OutOrStdout(), asJSON, status, printStatus)
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func printStatus(w io.Writer, s shownStatus) error {
	table, paint := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0), console.PaintFor(w)
	fmt.Fprintf(table, "Bridge\t%s\n", health(paint, s.Problem, "running"))
	if s.Outdated != "" {
		fmt.Fprintf(table, "Version\t%s\n", paint.Warn(s.Outdated))
	}
	fmt.Fprintf(table, "Mode\t%s\n", s.Mode)
	for _, chat := range s.Chats {
		fmt.Fprintf(table, "%s\t%s\n", chat.Name, health(paint, chat.Problem, "receiving"))
	}
	if s.Relay != nil {
		printRelay(table, paint, *s.Relay)
	}
	if !s.MutedUntil.IsZero() {
		fmt.Fprintf(table, "Muted\tuntil %s\n", s.MutedUntil.Local().Format(time.DateTime))
	}
	if where := describePauses(s.Off); where != "" {
		fmt.Fprintf(table, "Off\t%s\n", paint.Warn(where))
	}
	fmt.Fprintf(table, "Open cards\t%d\n\n", s.OpenCards)
	if len(s.Sessions) == 0 {
		fmt.Fprintln(table, "No session is running.")
	} else {
		fmt.Fprintln(table, "SESSION\tREPO\tSTATE\tLAST ACTIVE\tTASK")
	}
	for _, session := range s.Sessions {
		fmt.Fprintf(table, "%s\t%s\t%s\t%v ago\t%s\n",
			session.ID, session.Repo, session.State, time.Since(session.LastActive).Round(time.Second),
			text.Clip(session.Task, 60))
	}
	return table.Flush()
}

func health(paint console.Paint, problem, otherwise string) string {
	if problem != "" {
		return paint.Bad(problem)
	}
	return paint.Good(otherwise)
}

func describePauses(p cards.Pauses) string {
	switch {
	case p.Everywhere:
		return "everywhere"
	case len(p.Folders) > 0:
		return "in " + text.Line(text.Clean(strings.Join(p.Folders, ", ")))
	}
	return ""
}

func printRelay(table io.Writer, paint console.Paint, s bridge.RelayStatus) {
	fmt.Fprintf(table, "Relay\t%s\n", health(paint, s.Problem, s.Describe()))
	if s.Pending > 0 {
		fmt.Fprintf(table, "Not yet at the hub\t%d\n", s.Pending)
	}
	for _, m := range s.Machines {
		fmt.Fprintf(table, "  %s\t%s\n", m.Name, m.Describe(time.Now()))
	}
}
