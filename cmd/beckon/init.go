package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"beckon/cmd/beckon/internal/setup"
	"beckon/config"
	"beckon/internal/sys/git"
)

func initCommand() *cobra.Command {
	var (
		named     []string
		onlyPrint bool
	)
	cmd := &cobra.Command{
		Use:   "init [FILE...]",
		Short: "Teach an agent without hooks to check its scope and to ask, through AGENTS.md",
		Example: "  beckon init                   # AGENTS.md, at the repository's root\n" +
			"  beckon init CONVENTIONS.md    # for Aider",
		ValidArgsFunction: anyFile,
		RunE: func(cmd *cobra.Command, paths []string) error {
			if onlyPrint {
				_, err := fmt.Fprintln(cmd.OutOrStdout(), setup.Protocol)
				return err
			}
			paths = append(paths, named...)
			if len(paths) == 0 {
				repo, _ := git.Open(".") // Outside one, the file goes here.
				paths = []string{filepath.Join(repo.Root, "AGENTS.md")}
			}
			for _, file := range paths {
				changed, err := setup.WriteProtocol(file)
				if err != nil {
					return err
				}
				setup.NoteSection(config.Locate().State, file)
				if changed {
					fmt.Fprintln(cmd.OutOrStdout(), "Wrote beckon's section in", file)
				} else {
					fmt.Fprintln(cmd.OutOrStdout(), file, "is up to date.")
				}
			}
			return nil
		},
	}
	cmd.Flags().StringArrayVar(&named, "file", nil, "write to this `FILE`, as an argument does")
	completeFlag(cmd, "file", anyFile)
	cmd.Flags().BoolVar(&onlyPrint, "print", false, "print the section, and write nothing")
	return cmd
}
