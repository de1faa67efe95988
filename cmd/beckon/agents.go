package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"beckon/bridge/agent"
	"beckon/bridge/agent/claude"
	"beckon/bridge/agent/codex"
	"beckon/bridge/agent/custom"
	"beckon/bridge/agent/gemini"
	"beckon/bridge/agent/install"
	"beckon/bridge/agent/opencode"
	"beckon/bridge/setup"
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
		Args: takes(1, 1),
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

func installCommand() *cobra.Command {
	return settingsCommand("install", "Add beckon's hooks to an agent's settings", func(ctx context.Context, t install.Target, r install.Request) error {
		if _, _, err := loadConfig(); err != nil {
			return err
		}
		return t.Install(ctx, r)
	})
}

func uninstallCommand() *cobra.Command {
	return settingsCommand("uninstall", "Remove beckon's hooks from an agent's settings", func(ctx context.Context, t install.Target, r install.Request) error {
		if err := agent.CurrentShell().OwnerOnly("switching beckon off"); err != nil {
			return err
		}
		return t.Uninstall(ctx, r)
	})
}

func settingsCommand(name, short string, change func(context.Context, install.Target, install.Request) error) *cobra.Command {
	var (
		request install.Request
		project bool
	)
	cmd := &cobra.Command{
		Use:     name + " AGENT",
		Short:   short,
		Long:    short + ". " + agentNames,
		Example: fmt.Sprintf("  beckon %[1]s claude          # show the change\n  beckon %[1]s claude --yes    # make it", name),
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			target, err := setup.TargetNamed(args[0])
			switch {
			case err != nil:
				return err
			case project:
				request.Path = target.ProjectSettings
			case request.Path == "":
				if request.Path, err = target.UserSettings(); err != nil {
					return err
				}
			}
			request.StateDir, request.Out = config.Locate().State, cmd.OutOrStdout()
			return change(cmd.Context(), target, request)
		},
	}
	cmd.Flags().BoolVarP(&request.Apply, "yes", "y", false, "make the change, instead of only showing it")
	cmd.Flags().BoolVar(&project, "project", false, "use this folder's settings instead of your user settings")
	cmd.Flags().StringVar(&request.Path, "settings", "", "use this settings `FILE`")
	cmd.MarkFlagsMutuallyExclusive("project", "settings")
	return cmd
}
