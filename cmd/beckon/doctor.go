package main

import (
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"beckon/bridge/agent/install"
	"beckon/bridge/agent/registry"
	"beckon/cmd/beckon/internal/setup"
	"beckon/config"
	"beckon/internal/sys/console"
	"beckon/internal/sys/progress"
)

func doctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:       "doctor [AGENT]",
		Short:     "Check the whole path from the hooks to your DM; exits 1 if anything is wrong",
		Example:   "  beckon doctor\n  beckon doctor codex    # also fail if Codex has no hooks",
		Args:      takes(0, 1),
		ValidArgs: registry.Names(),
		RunE: func(cmd *cobra.Command, args []string) error {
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
