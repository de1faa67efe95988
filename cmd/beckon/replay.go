package main

import (
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"beckon/cmd/beckon/internal/scan"
	"beckon/internal/sys/text"
)

func replayCommand() *cobra.Command {
	var (
		key    string
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:   "replay [FILE]",
		Short: "Run the detectors over a recorded session, or learn from past work",
		Example: `  beckon replay session.jsonl    # one session, step by step
  beckon replay claude           # remember what this repository's sessions decided
  beckon replay git              # and what its commits say`,
		Args:              takes(0, 1),
		ValidArgsFunction: anyFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cmd.Help()
			}
			return replaySession(cmd, args[0], key, asJSON)
		},
	}
	cmd.Flags().StringVar(&key, "session", "", "the `ID` of the session, in a file that holds several")
	jsonFlag(cmd, &asJSON)
	cmd.AddCommand(append(seedCommands(), replayGitCommand(), replayStepsCommand())...)
	return cmd
}

func replayStepsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "steps FILE",
		Short:             "Show where each recorded session would get its first loop hint",
		Example:           "  beckon replay steps sessions.jsonl.gz --json",
		Args:              takes(1, 1),
		ValidArgsFunction: anyFile,
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			err = scan.Steps(file, func(hint scan.FirstHint) error {
				if err := printFirstHint(cmd.OutOrStdout(), hint, asJSON); err != nil {
					return err
				}
				return cmd.Context().Err()
			})
			if err != nil {
				return fmt.Errorf("%s: %w", args[0], err)
			}
			return nil
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func printFirstHint(out io.Writer, hint scan.FirstHint, asJSON bool) error {
	if asJSON {
		return printJSON(out, hint)
	}
	found := "no loop"
	if hint.Step != nil {
		found = fmt.Sprintf("step %d: %s", *hint.Step, hint.Evidence)
	}
	_, err := fmt.Fprintf(out, "%s: %s\n", text.Clean(string(hint.ID)), found)
	return err
}
