package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"beckon/bridge/agent"
	"beckon/bridge/agent/registry"
	"beckon/config"
)

func newHook(newClient func() agent.Client) *agent.Hook {
	return &agent.Hook{
		NewClient: newClient, Paths: config.Locate(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr,
	}
}

func runHook(newClient func() agent.Client) int { return newHook(newClient).Run() }

// hookCommand is for the help, for mistakes and for --watch: run handles any other hook itself.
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
			client := clientNamed(args[0])
			if client == nil {
				_, err := registry.Named(args[0])
				return fmt.Errorf("%w; or json, for your own agent loop", err)
			}
			if !watch {
				return exitCode(runHook(client))
			}
			return newHook(client).Watch(cmd.Context())
		},
	}
	cmd.Flags().BoolVar(&watch, "watch", false,
		"stay, and wake the event's session when it has mail (if its client needs that)")
	return cmd
}
