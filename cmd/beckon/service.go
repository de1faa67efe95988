package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"beckon/bridge/agent/registry"
	"beckon/cmd/beckon/internal/setup"
)

func serviceCommand() *cobra.Command {
	var asJSON bool
	status := serviceAction("status", "Show whether the service is installed and running",
		func(cmd *cobra.Command, s setup.Service) error {
			return printAs(cmd.OutOrStdout(), asJSON, s.Status(cmd.Context()), printService)
		})
	jsonFlag(status, &asJSON)

	return parentCommand("service", "Keep `beckon serve` running, with systemd or launchd", "  beckon service install",
		serviceAction("install", "Start the service now and at each login, or restart it",
			func(cmd *cobra.Command, s setup.Service) error {
				paths, cfg, err := loadConfig()
				if err != nil {
					return err
				}
				return s.Install(cmd.Context(), paths, cfg, cmd.OutOrStdout())
			}),
		serviceAction("uninstall", "Stop the service and remove it", func(cmd *cobra.Command, s setup.Service) error {
			if err := registry.CurrentShell().OwnerOnly("switching beckon off"); err != nil {
				return err
			}
			return s.Uninstall(cmd.Context(), cmd.OutOrStdout())
		}),
		status,
	)
}

func printService(w io.Writer, status setup.ServiceStatus) (err error) {
	switch {
	case status.Running:
		_, err = fmt.Fprintf(w, "The service is running, from %s.\n", status.File)
	case status.Installed:
		_, err = fmt.Fprintf(w, "The service is installed in %s, but is not running. "+
			"Try `beckon doctor`, then `beckon service install`.\n", status.File)
	default:
		_, err = fmt.Fprintln(w, "The service is not installed. Run `beckon service install`.")
	}
	return err
}

func serviceAction(name, short string, act func(*cobra.Command, setup.Service) error) *cobra.Command {
	return &cobra.Command{
		Use:     name,
		Short:   short,
		Example: "  beckon service " + name,
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			service, err := setup.LocateService()
			if err != nil {
				return err
			}
			return act(cmd, service)
		},
	}
}
