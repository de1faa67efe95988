package main

import (
	"log/slog"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"beckon/bridge/agent/registry"
	"beckon/bridge/chat"
	"beckon/cmd/beckon/internal/demo"
	"beckon/cmd/beckon/internal/setup"
	"beckon/internal/sys/console"
)

func setupCommand() *cobra.Command {
	var wizard setup.Wizard
	names := chat.TableNames()
	cmd := &cobra.Command{
		Use:       "setup [" + strings.Join(names, "|") + "]",
		Short:     "Pair a bot with your account, send a test card, and install the hooks and the service",
		Example:   "  beckon setup\n  beckon setup " + names[len(names)-1] + "    # add another chat",
		Args:      takes(0, 1),
		ValidArgs: names,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) > 0 {
				wizard.Platform = args[0]
			}
			if err := registry.CurrentShell().OwnerOnly("pairing"); err != nil {
				return err
			}
			if wizard.Paths, wizard.Config, err = loadConfig(); err != nil {
				return err
			}
			wizard.Console, wizard.Log = console.New(os.Stdin, cmd.OutOrStdout()), logger(slog.LevelWarn)
			// It may pause the service, which must start again if the terminal is closed.
			ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGHUP)
			defer stop()
			return wizard.Run(ctx)
		},
	}
	cmd.Flags().StringVar(&wizard.APIURL, "api-url", "",
		"a `URL` in place of the platform's own, such as your own Bot API server")
	return cmd
}

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "demo",
		Short:   "Watch a scripted agent get stuck and steer it, with no account, config or network",
		Example: "  beckon demo",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return demo.Run(cmd.Context(), console.New(os.Stdin, cmd.OutOrStdout()))
		},
	}
}
