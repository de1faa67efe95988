package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"beckon/bridge/agent/registry"
	"beckon/cmd/beckon/internal/trial"
	"beckon/internal/sys/console"
)

// runLive talks on standard error, so that standard output has only the result, which is safe to share.
func runLive(cmd *cobra.Command, chats []string, wait time.Duration, asJSON bool) error {
	if wait <= 0 {
		return errors.New("--wait must be more than zero, such as 2m")
	}
	if err := registry.CurrentShell().OwnerOnly("the live test"); err != nil {
		return err
	}
	paths, cfg, err := loadConfig()
	if err != nil {
		return err
	}
	result, err := trial.Run(cmd.Context(), trial.Options{
		Paths: paths, Config: cfg, Chats: chats, Wait: wait, Console: console.New(os.Stdin, cmd.ErrOrStderr()),
	})
	if err != nil {
		return err
	}
	if err := printAs(cmd.OutOrStdout(), asJSON, result, printTrial); err != nil {
		return err
	}
	switch {
	case result.Interrupted:
		return cmd.Context().Err()
	case !result.OK:
		return exitCode(1)
	}
	return nil
}

func printTrial(w io.Writer, r trial.Result) error {
	table, paint := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0), console.PaintFor(w)
	fmt.Fprintf(table, "beckon %s (%s, %s), doctor --live\n", r.Version, r.Go, r.System)
	for _, c := range r.Chats {
		server := ""
		if c.OwnServer {
			server = ", through an api_url of your own"
		}
		fmt.Fprintf(table, "\n%s (%s)%s\n", c.Name, c.Library, server)
		for _, step := range c.Steps {
			outcome := paint.Warn(string(step.Outcome))
			switch step.Outcome {
			case trial.Passed:
				outcome = paint.Good("ok")
			case trial.Failed:
				outcome = paint.Bad("FAIL")
			}
			fmt.Fprintf(table, "  %s\t%s\t%s\n", outcome, step.Name, step.Detail)
		}
	}
	switch {
	case r.Interrupted:
		fmt.Fprintln(table, "\nThe test was interrupted.")
	case !r.OK:
		fmt.Fprintln(table, "\nNot passed: a step failed or went unanswered, or the buttons or the reply were skipped.")
	}
	return table.Flush()
}
