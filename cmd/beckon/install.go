package main

import (
	"errors"

	"github.com/spf13/cobra"

	"beckon/bridge/agent/registry"
	"beckon/cmd/beckon/internal/setup"
	"beckon/config"
)

// settingsFlags say which of an agent's settings files to edit.
type settingsFlags struct {
	path           string
	apply, project bool
}

func (f *settingsFlags) addTo(cmd *cobra.Command) *cobra.Command {
	cmd.ValidArgs = registry.Names()
	cmd.Flags().BoolVarP(&f.apply, "yes", "y", false, "make the change, instead of only showing it")
	cmd.Flags().BoolVar(&f.project, "project", false, "use this folder's settings instead of your user settings")
	cmd.Flags().StringVar(&f.path, "settings", "", "use this settings `FILE`")
	completeFlag(cmd, "settings", anyFile)
	return cmd
}

func (f *settingsFlags) hooksOf(name string) (setup.Hooks, error) {
	client, err := registry.Named(name)
	h := setup.Hooks{Target: client.Target, Path: f.path}
	switch {
	case err != nil:
	case f.project && f.path != "":
		err = errors.New("give either --project or --settings, not both")
	case f.project:
		h.Path = h.Target.ProjectSettings
	case f.path == "":
		h.Path, err = h.Target.UserSettings()
	}
	return h, err
}

func installCommand() *cobra.Command {
	var flags settingsFlags
	return flags.addTo(&cobra.Command{
		Use:     "install AGENT",
		Short:   "Add beckon's hooks to an agent's settings",
		Long:    "Add beckon's hooks to an agent's settings. " + agentNames(),
		Example: "  beckon install claude          # show the change\n  beckon install claude --yes    # make it",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			hooks, err := flags.hooksOf(args[0])
			if err != nil {
				return err
			}
			paths, _, err := loadConfig()
			if err != nil {
				return err
			}
			return hooks.Install(cmd.Context(), paths.State, flags.apply, cmd.OutOrStdout())
		},
	})
}

func uninstallCommand() *cobra.Command {
	var (
		flags settingsFlags
		purge bool
	)
	cmd := &cobra.Command{
		Use:   "uninstall [AGENT]",
		Short: "Remove beckon's hooks from an agent's settings, or with --purge, all that beckon has made",
		Long: "Remove beckon's hooks from an agent's settings. " + agentNames() +
			"\nWith --purge, remove them from every agent, with the service, the backups, the config, and all " +
			"cards and memory.",
		Example: `  beckon uninstall claude --yes     # only these hooks
  beckon uninstall --purge          # list all that would go
  beckon uninstall --purge --yes    # remove it`,
		Args: func(cmd *cobra.Command, args []string) error {
			if purge && !flags.project && flags.path == "" {
				return takes(0, 1)(cmd, args)
			}
			return takes(1, 1)(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if err := registry.CurrentShell().OwnerOnly("switching beckon off"); err != nil {
				return err
			}
			named := make([]setup.Hooks, len(args))
			for i, name := range args {
				if named[i], err = flags.hooksOf(name); err != nil {
					return err
				}
			}
			if purge {
				return setup.Purge(cmd.Context(), config.Locate(), flags.apply, cmd.OutOrStdout(), named...)
			}
			return named[0].Uninstall(cmd.Context(), config.Locate().State, flags.apply, cmd.OutOrStdout())
		},
	}
	cmd.Flags().BoolVar(&purge, "purge", false, "remove everything, for every agent")
	return flags.addTo(cmd)
}
