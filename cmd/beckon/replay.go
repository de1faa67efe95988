package main

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"beckon/detect/replay"
	"beckon/internal/text"
)

func replayCommand() *cobra.Command {
	return parentCommand("replay", "Learn from recorded work, or run the detectors over it", "  beckon replay git\n  beckon replay steps sessions.jsonl.gz",
		replayGitCommand(), replayStepsCommand())
}

func replayStepsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "steps FILE",
		Short:   "Show where each recorded session would get its first loop hint",
		Example: "  beckon replay steps sessions.jsonl.gz --json",
		Args:    takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := os.Open(args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			out := cmd.OutOrStdout()
			err = replay.Steps(file, func(r replay.Result) (err error) {
				switch id := text.Clean(string(r.ID)); {
				case asJSON:
					err = printJSON(out, r)
				case r.FirstAlarm == nil:
					_, err = fmt.Fprintf(out, "%s: no loop\n", id)
				default:
					_, err = fmt.Fprintf(out, "%s: step %d: %s\n", id, *r.FirstAlarm, r.Evidence)
				}
				return cmp.Or(err, cmd.Context().Err())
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
