package main

import (
	"context"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"beckon/bridge/agent"
	"beckon/bridge/agent/claude"
	"beckon/config"
)

func clientNamed(name string) agent.Client {
	if name == "claude" {
		return &claude.Client{}
	}
	return nil
}

func unknownAgent(name string) error {
	return fmt.Errorf("unknown agent %q; beckon works with: claude", name)
}

func runHook(client agent.Client) int {
	hook := agent.Hook{Client: client, Paths: config.Locate(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr}
	return hook.Run()
}

// hookCommand is for the help and for mistakes: run handles a real hook itself.
func hookCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "hook AGENT",
		Short:   "Handle one hook event from standard input (the agent's client runs this)",
		Example: "  beckon hook claude < payload.json",
		Args:    takes(1, 1),
		RunE:    func(_ *cobra.Command, args []string) error { return unknownAgent(args[0]) },
	}
}

func installCommand() *cobra.Command {
	return settingsCommand("install", "Add beckon's hooks to an agent's settings", func(ctx context.Context, i claude.Installer) error {
		if _, _, err := loadConfig(); err != nil {
			return err
		}
		return i.Install(ctx)
	})
}

func uninstallCommand() *cobra.Command {
	return settingsCommand("uninstall", "Remove beckon's hooks from an agent's settings", func(ctx context.Context, i claude.Installer) error {
		if err := agent.CurrentShell().OwnerOnly("switching beckon off"); err != nil {
			return err
		}
		return i.Uninstall(ctx)
	})
}

func settingsCommand(name, short string, change func(context.Context, claude.Installer) error) *cobra.Command {
	var (
		installer claude.Installer
		project   bool
	)
	cmd := &cobra.Command{
		Use:     name + " AGENT",
		Short:   short,
		Example: fmt.Sprintf("  beckon %[1]s claude          # show the change\n  beckon %[1]s claude --yes    # make it", name),
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			switch {
			case clientNamed(args[0]) == nil:
				return unknownAgent(args[0])
			case project:
				installer.Path = claude.ProjectSettings
			case installer.Path == "":
				if installer.Path, err = claude.UserSettings(); err != nil {
					return err
				}
			}
			installer.StateDir, installer.Out = config.Locate().State, cmd.OutOrStdout()
			return change(cmd.Context(), installer)
		},
	}
	cmd.Flags().BoolVarP(&installer.Apply, "yes", "y", false, "make the change, instead of only showing it")
	cmd.Flags().BoolVar(&project, "project", false, "use this folder's "+claude.ProjectSettings+" instead of your user settings")
	cmd.Flags().StringVar(&installer.Path, "settings", "", "use this settings `FILE`")
	cmd.MarkFlagsMutuallyExclusive("project", "settings")
	return cmd
}
