package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"beckon/bridge/agent/registry"
	"beckon/cmd/beckon/internal/scan"
	"beckon/internal/memory/recall"
	"beckon/internal/sys/progress"
	"beckon/internal/sys/text"
)

// seedCommands returns `replay AGENT` for each client whose sessions can be read.
func seedCommands() (commands []*cobra.Command) {
	for _, client := range registry.Names() {
		var asJSON bool
		cmd := &cobra.Command{
			Use:     client,
			Short:   "Remember what was decided in this repository's " + client + " sessions",
			Example: "  beckon replay " + client,
			Args:    takes(0, 0),
			RunE:    func(cmd *cobra.Command, _ []string) error { return seed(cmd, client, asJSON) },
		}
		jsonFlag(cmd, &asJSON)
		commands = append(commands, cmd)
	}
	return commands
}

func seed(cmd *cobra.Command, client string, asJSON bool) error {
	if err := registry.CurrentShell().OwnerOnly("changing memory"); err != nil {
		return err
	}
	paths, cfg, err := loadConfig()
	if err != nil {
		return err
	}
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	bar := progress.New(cmd.ErrOrStderr(), "Reading sessions")
	seeder := scan.Seeder{StateDir: paths.State, Dir: dir, Secrets: cfg.Secrets(), Progress: bar.Set}
	seeded, err := seeder.Seed(cmd.Context(), client)
	bar.Close()
	if err != nil {
		return err
	}
	printProblems(cmd.ErrOrStderr(), seeded.Problems)
	if asJSON {
		return printJSON(cmd.OutOrStdout(), seeded)
	}
	summary := fmt.Sprintf("Added %s from %s (%d unchanged since the last run).",
		text.Count(seeded.Added, "record"), text.Count(seeded.Read, "session"), seeded.Unchanged)
	if seeded.Read+seeded.Unchanged == 0 {
		summary = fmt.Sprintf("Found no %s session of this repository in %s.", client, text.Clean(seeded.Folder))
	}
	_, err = fmt.Fprint(cmd.OutOrStdout(), summary, "\n", describeSkipped(seeded.Skipped))
	return err
}

func replayGitCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "git",
		Short:   "Add this repository's commits and changelogs to memory; a rerun adds only what is new",
		Example: "  beckon replay git",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			repo, err := openRepo()
			if err != nil {
				return err
			}
			store, err := openMemory()
			if err != nil {
				return err
			}
			bar := progress.New(cmd.ErrOrStderr(), "Reading commits")
			r, err := recall.ReplayGit(cmd.Context(), store, repo, bar.Set)
			bar.Close()
			switch {
			case err != nil:
				return err
			case asJSON:
				return printJSON(cmd.OutOrStdout(), r)
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Added %s and %s, and passed over %s.\n",
				text.Count(r.Commits, "commit"), text.Count(r.Entries, "changelog item"),
				text.Count(r.Known, "known commit"))
			return err
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}
