package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"beckon/bridge/agent"
	"beckon/bridge/agent/claude"
	"beckon/bridge/agent/codex"
	"beckon/bridge/agent/custom"
	"beckon/bridge/agent/gemini"
	"beckon/bridge/agent/opencode"
	"beckon/cmd/beckon/internal/setup"
	"beckon/config"
)

const agentNames = "AGENT is claude, codex, gemini or opencode."

func clientNamed(name string) agent.Client {
	switch name {
	case "claude":
		return &claude.Client{StateDir: config.Locate().State}
	case "codex":
		return &codex.Client{}
	case "gemini":
		return &gemini.Client{}
	case "opencode":
		return opencode.Client{}
	case "json":
		return custom.Hook{}
	}
	return nil
}

func newHook(client agent.Client) *agent.Hook {
	return &agent.Hook{Client: client, Paths: config.Locate(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
}

func runHook(client agent.Client) int { return newHook(client).Run() }

// hookCommand is for the help, for mistakes and for --watch: run handles any other hook itself.
func hookCommand() *cobra.Command {
	var watch bool
	cmd := &cobra.Command{
		Use:   "hook AGENT",
		Short: "Handle one hook event from standard input (the agent's client runs this)",
		Long:  "Handle one hook event from standard input. " + agentNames + " For your own agent loop it is json.",
		Example: `  beckon hook claude < payload.json
  echo '{"event":"start","session":"run-1"}' | beckon hook json`,
		Args:      takes(1, 1),
		ValidArgs: append(setup.AgentNames(), "json"),
		RunE: func(cmd *cobra.Command, args []string) error {
			client := clientNamed(args[0])
			if client == nil {
				_, err := setup.TargetNamed(args[0])
				return fmt.Errorf("%w; or json, for your own agent loop", err)
			}
			if !watch {
				return exitCode(runHook(client))
			}
			return newHook(client).Watch(cmd.Context())
		},
	}
	cmd.Flags().BoolVar(&watch, "watch", false, "stay, and wake the event's session when it has mail (codex only)")
	return cmd
}
