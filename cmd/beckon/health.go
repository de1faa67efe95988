package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"beckon/bridge"
	"beckon/bridge/agent/install"
	"beckon/bridge/setup"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/text"
)

func statusCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show the bridge, the chats and each running session",
		Example: "  beckon status --json",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			var status bridge.Status
			err := withStore(func(store *cards.Store, cfg config.Config, tx *cards.Tx) (err error) {
				status, err = bridge.StatusOf(store, tx, cfg)
				return err
			})
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(cmd.OutOrStdout(), status)
			}
			return printStatus(cmd.OutOrStdout(), status)
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func printStatus(w io.Writer, s bridge.Status) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Bridge\t%s\nMode\t%s\n", cmp.Or(s.Problem, "running"), s.Mode)
	for _, chat := range s.Chats {
		fmt.Fprintf(table, "%s\t%s\n", chat.Name, cmp.Or(chat.Problem, "receiving"))
	}
	if s.Relay != nil {
		printRelay(table, *s.Relay)
	}
	if !s.MutedUntil.IsZero() {
		fmt.Fprintf(table, "Muted\tuntil %s\n", s.MutedUntil.Local().Format(time.DateTime))
	}
	if where := describePauses(s.Off); where != "" {
		fmt.Fprintf(table, "Off\t%s\n", where)
	}
	fmt.Fprintf(table, "Open cards\t%d\n\n", s.OpenCards)
	if len(s.Sessions) == 0 {
		fmt.Fprintln(table, "No session is running.")
	} else {
		fmt.Fprintln(table, "SESSION\tREPO\tSTATE\tLAST ACTIVE\tTASK")
	}
	for _, session := range s.Sessions {
		fmt.Fprintf(table, "%s\t%s\t%s\t%v ago\t%s\n",
			session.ID, session.Repo, session.State, time.Since(session.LastActive).Round(time.Second), text.Clip(session.Task, 60))
	}
	return table.Flush()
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

func doctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "doctor [AGENT]",
		Short:   "Check the whole path from the hooks to your DM; exits 1 if anything is wrong",
		Example: "  beckon doctor\n  beckon doctor codex    # also fail if Codex has no hooks",
		Args:    takes(0, 1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			required := make([]install.Target, len(args))
			for i, name := range args {
				if required[i], err = setup.TargetNamed(name); err != nil {
					return err
				}
			}
			diagnosis := setup.Diagnose(cmd.Context(), config.Locate(), required...)
			if asJSON {
				err = printJSON(cmd.OutOrStdout(), diagnosis)
			} else {
				err = printDiagnosis(cmd.OutOrStdout(), diagnosis)
			}
			if err == nil && !diagnosis.OK {
				return exitCode(1)
			}
			return err
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func printDiagnosis(w io.Writer, d setup.Diagnosis) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, c := range d.Checks {
		if c.OK {
			fmt.Fprintf(table, "ok\t%s\t%s\n", c.Name, c.Detail)
		} else {
			fmt.Fprintf(table, "FAIL\t%s\t%s\n\t\tFix: %s\n", c.Name, c.Detail, c.Fix)
		}
	}
	return table.Flush()
}
