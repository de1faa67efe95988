package main

import (
	"log/slog"

	"github.com/spf13/cobra"

	"beckon/cmd/beckon/internal/serve"
)

func serveCommand() *cobra.Command {
	var ephemeral bool
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Send cards to your DM and take your answers, until interrupted",
		Example: "  beckon serve",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			paths, cfg, err := loadConfig()
			if err != nil {
				return err
			}
			return serve.Run(cmd.Context(), paths, cfg, logger(slog.LevelInfo), ephemeral)
		},
	}
	cmd.Flags().BoolVar(&ephemeral, "ephemeral", false,
		"for a CI job on a relay: when stopped, close the open cards, deliver what is pending and leave for good")
	return cmd
}
