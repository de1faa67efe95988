package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"beckon/cmd/beckon/internal/bench"
	"beckon/internal/sys/progress"
)

func benchCommand() *cobra.Command {
	var (
		asJSON  bool
		commits = count(100)
	)
	cmd := &cobra.Command{
		Use:     "scope",
		Short:   "Measure the scope check on this repository's own history",
		Example: "  beckon bench scope --commits 200",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			repo, err := openRepo()
			if err != nil {
				return err
			}
			bar := progress.New(cmd.ErrOrStderr(), "Judging")
			r, err := bench.Scope(cmd.Context(), repo, int(commits), bar.Set)
			bar.Close()
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(cmd.OutOrStdout(), r)
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), r)
			return err
		},
	}
	jsonFlag(cmd, &asJSON)
	cmd.Flags().Var(&commits, "commits", "use `N` commits")
	return parentCommand("bench", "Measure a detector on your own work", "  beckon bench scope", cmd)
}
