package main

import (
	"errors"
	"fmt"
	"io"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"beckon/bridge/agent/install"
	"beckon/bridge/agent/registry"
	"beckon/bridge/chat"
	"beckon/cmd/beckon/internal/setup"
	"beckon/config"
	"beckon/internal/sys/console"
	"beckon/internal/sys/progress"
)

func doctorCommand() *cobra.Command {
	var asJSON, live bool
	wait := durationFlag(2 * time.Minute)
	cmd := &cobra.Command{
		Use:   "doctor [AGENT | --live [CHAT]]",
		Short: "Check the whole path from the hooks to your DM; exits 1 if anything is wrong",
		Example: `  beckon doctor
  beckon doctor codex     # also fail if Codex has no hooks
  beckon doctor --live    # try your own bot, and print a result for a bug report`,
		Args: takes(0, 1),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			switch {
			case len(args) > 0:
				return nil, cobra.ShellCompDirectiveNoFileComp
			case live:
				return chat.TableNames(), cobra.ShellCompDirectiveNoFileComp
			}
			return registry.Names(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if live {
				return runLive(cmd, args, time.Duration(wait), asJSON)
			}
			if cmd.Flags().Changed("wait") {
				return errors.New("--wait goes with --live")
			}
			required := make([]install.Target, len(args))
			for i, name := range args {
				client, err := registry.Named(name)
				if err != nil {
					return err
				}
				required[i] = client.Target
			}
			done := progress.Wait(cmd.ErrOrStderr(), "Checking")
			diagnosis := setup.Diagnose(cmd.Context(), config.Locate(), required...)
			done()
			if err := printAs(cmd.OutOrStdout(), asJSON, diagnosis, printDiagnosis); err != nil || diagnosis.OK {
				return err
			}
			return exitCode(1)
		},
	}
	jsonFlag(cmd, &asJSON)
	cmd.Flags().BoolVar(&live, "live", false, "send test messages to each paired chat, and ask you to act on them")
	cmd.Flags().Var(&wait, "wait", "with --live, how long each step waits for you")
	return cmd
}

func printDiagnosis(w io.Writer, d setup.Diagnosis) error {
	table, paint := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0), console.PaintFor(w)
	for _, c := range d.Checks {
		if c.OK {
			fmt.Fprintf(table, "%s\t%s\t%s\n", paint.Good("ok"), c.Name, c.Detail)
		} else {
			fmt.Fprintf(table, "%s\t%s\t%s\n%s\t\t%s %s\n",
				paint.Bad("FAIL"), c.Name, c.Detail, paint.Bad(""), paint.Bold("Fix:"), c.Fix)
		}
	}
	return table.Flush()
}
