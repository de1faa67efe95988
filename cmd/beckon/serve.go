package main

import (
	"log/slog"

	"github.com/spf13/cobra"

	"beckon/cmd/beckon/internal/serve"
)

func serveCommand() *cobra.Command {
	var ephemeral, underLaunchd bool
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Send cards to your DM and take your answers, until interrupted",
		Example: "  beckon serve",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			paths, cfg, err := loadConfig()
			if underLaunchd {
				_ = serve.TrimLog(paths.State) // Here too, for one that never gets as far as its chores.
			}
			if err != nil {
				return err
			}
			log := logger(slog.LevelInfo)
			err = serve.Run(cmd.Context(), paths, cfg, log, ephemeral)
			if underLaunchd {
				return serve.EndUnderLaunchd(err, log)
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&ephemeral, "ephemeral", false,
		"for a CI job on a relay: when stopped, close the open cards, deliver what is pending and leave for good")
	cmd.Flags().BoolVar(&underLaunchd, "launchd", false, "exit with 0 after a failure that a restart cannot mend")
	cmd.Flag("launchd").Hidden = true // Only the service's own file gives it.
	return cmd
}
