package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"beckon/bridge/agent/registry"
	"beckon/bridge/web"
	"beckon/cmd/beckon/internal/serve"
)

func openCommand() *cobra.Command {
	var onlyPrint, signOut bool
	cmd := &cobra.Command{
		Use:     "open",
		Short:   "Print a one-time link to the page, and open it if there is a browser",
		Example: "  beckon open\n  beckon open --print    # for another device",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := registry.CurrentShell().OwnerOnly("opening the page"); err != nil {
				return err
			}
			paths, cfg, err := loadConfig()
			switch {
			case err != nil:
				return err
			case signOut:
				if err = web.SignOutAll(paths.State); err == nil {
					_, err = fmt.Fprintln(cmd.OutOrStdout(), "Every browser is signed out, and every link is void.")
				}
				return err
			case !cfg.Web.On():
				return fmt.Errorf("the page is off; add this to %s, and restart `beckon serve`:\n[web]\n"+
					"listen = \"127.0.0.1:8084\"", paths.Config)
			}
			link, err := web.NewLink(paths.State, cfg.Web)
			if err != nil {
				return err
			}
			if _, err := fmt.Fprintln(cmd.OutOrStdout(), link); err != nil {
				return err
			}
			if why := serve.WhyNoPage(paths.State, cfg); why != "" {
				cmd.PrintErrf("beckon: the link will not work yet: %s.\n", why)
				return nil
			}
			if onlyPrint {
				return nil
			}
			return serve.Browse(link)
		},
	}
	cmd.Flags().BoolVar(&onlyPrint, "print", false, "open no browser, which would use the link up")
	cmd.Flags().BoolVar(&signOut, "sign-out", false, "sign every browser out and void every link, instead")
	return cmd
}
