package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"beckon/bridge/agent/registry"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/gitdir"
)

func offCommand() *cobra.Command {
	return switchCommand("off", "Pause hints, cards, mail, the guard and the rules, here or everywhere",
		func(p *cards.Pauses, root string) error {
			if err := registry.CurrentShell().OwnerOnly("switching beckon off"); err != nil {
				return err
			}
			p.Add(root)
			return nil
		})
}

func onCommand() *cobra.Command {
	return switchCommand("on", "End a pause; what was held back is then delivered", (*cards.Pauses).Remove)
}

// switchCommand gives change the repository's root, or "" for everywhere.
func switchCommand(name, short string, change func(p *cards.Pauses, root string) error) *cobra.Command {
	var all bool
	cmd := &cobra.Command{
		Use:   name,
		Short: short,
		Example: fmt.Sprintf("  beckon %[1]s          # in this repository\n  beckon %[1]s --all    # everywhere",
			name),
		Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			root := ""
			if !all {
				dir, err := os.Getwd()
				if err != nil {
					return err
				}
				root = gitdir.Root(dir)
			}
			// A broken config must not stand in the way of switching off.
			pauses, err := cards.Open(config.Locate().State).EditPauses(func(p *cards.Pauses) error {
				return change(p, root)
			})
			if err != nil {
				return err
			}
			state := "on everywhere"
			if where := describePauses(pauses); where != "" {
				state = "off " + where
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "beckon is %s.\n", state)
			return err
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "everywhere, which is also the default outside a repository")
	return cmd
}
