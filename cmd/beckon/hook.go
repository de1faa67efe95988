package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"beckon/bridge/agent/registry"
	"beckon/cmd/beckon/internal/earlyhook"
)

// hookCommand is for the help, for mistakes and for --watch: any other hook has ended before main begins.
func hookCommand() *cobra.Command {
	var watch bool
	cmd := &cobra.Command{
		Use:   "hook AGENT",
		Short: "Handle one hook event from standard input (the agent's client runs this)",
		Long:  "Handle one hook event from standard input. " + agentNames() + " For your own agent loop it is json.",
		Example: `  beckon hook claude < payload.json
  echo '{"event":"start","session":"run-1"}' | beckon hook json`,
		Args:      takes(1, 1),
		ValidArgs: append(registry.Names(), "json"),
		RunE: func(cmd *cobra.Command, args []string) error {
			h, err := earlyhook.For(args[0])
			if err != nil {
				return fmt.Errorf("%w; or json, for your own agent loop", err)
			}
			if !watch {
				return exitCode(h.Run())
			}
			return h.Watch(cmd.Context())
		},
	}
	cmd.Flags().BoolVar(&watch, "watch", false,
		"stay, and wake the event's session when it has mail (if its client needs that)")
	return cmd
}
