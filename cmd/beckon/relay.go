package main

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"beckon/bridge/agent/registry"
	"beckon/cards"
	"beckon/cmd/beckon/internal/serve"
	"beckon/config"
	"beckon/internal/sys/progress"
)

func relayCommand() *cobra.Command {
	return parentCommand("relay", "Work with the relay that joins several machines to one bot",
		"  beckon relay wait\n  beckon relay forget old-laptop", relayWaitCommand(), relayForgetCommand())
}

func relayWaitCommand() *cobra.Command {
	timeout := durationFlag(30 * time.Second)
	cmd := &cobra.Command{
		Use:     "wait",
		Short:   "Wait until this machine's `serve` can reach your DM through the relay",
		Example: "  beckon relay wait --timeout 10s",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			paths, cfg, err := loadConfig()
			if err != nil {
				return err
			}
			defer progress.Wait(cmd.ErrOrStderr(), "Waiting for the relay")()
			return serve.AwaitRelay(cmd.Context(), paths, cfg, time.Duration(timeout))
		},
	}
	cmd.Flags().Var(&timeout, "timeout", "fail after this long")
	return cmd
}

func relayForgetCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "forget NAME",
		Short:             "On the hub, close the cards of an offline machine that will not be back",
		Example:           "  beckon relay forget old-laptop",
		Args:              takes(1, 1),
		ValidArgsFunction: stored(offlineMachines),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := registry.CurrentShell().OwnerOnly("forgetting a machine"); err != nil {
				return err
			}
			err := withStore(func(_ *cards.Store, _ config.Config, tx *cards.Tx) error {
				return serve.ForgetMachine(tx, args[0])
			})
			if err == nil {
				_, err = fmt.Fprintf(cmd.OutOrStdout(),
					"Forgot %s. If it does come back, its open cards are sent again.\n", args[0])
			}
			return err
		},
	}
}
