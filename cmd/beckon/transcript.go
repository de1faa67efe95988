package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"beckon/bridge/scan"
	"beckon/bridge/transcript"
	"beckon/internal/text"
)

// withTranscripts adds `replay FILE` and `replay AGENT` to the replay command.
func withTranscripts(replay *cobra.Command) *cobra.Command {
	var (
		key    string
		asJSON bool
	)
	replay.Use, replay.Args = "replay [FILE]", takes(0, 1)
	replay.Example = "  beckon replay session.jsonl    # one session, step by step\n  beckon replay claude\n" + replay.Example
	replay.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return cmd.Help()
		}
		session, err := transcript.Open(args[0], key)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return fmt.Errorf("%s is neither a file nor a command; see `%s --help`", args[0], cmd.CommandPath())
		case errors.Is(err, transcript.ErrWhich):
			return fmt.Errorf("%w; choose one with --session ID", err)
		case err != nil:
			return err
		}
		_, cfg, err := loadConfig()
		if err != nil {
			return err
		}
		out, show := bufio.NewWriter(cmd.OutOrStdout()), printSession
		if asJSON {
			show = printSessionJSON
		}
		return cmp.Or(show(cmd, out, scan.Scanner{Secrets: cfg.Secrets()}, session), out.Flush())
	}
	replay.Flags().StringVar(&key, "session", "", "the `ID` of the session, in a file that holds several")
	jsonFlag(replay, &asJSON)
	replay.AddCommand(seedCommands()...)
	return replay
}

// printSessionJSON writes one object, a moment at a time. The writer keeps its first error for Flush.
func printSessionJSON(cmd *cobra.Command, out *bufio.Writer, scanner scan.Scanner, session transcript.Session) error {
	fmt.Fprint(out, `{"transcript":`)
	if err := printJSON(out, scanner.Describe(session)); err != nil {
		return err
	}
	fmt.Fprint(out, `,"moments":[`)
	separator := ""
	totals, err := scanner.Replay(cmd.Context(), session, func(m scan.Moment) error {
		fmt.Fprint(out, separator)
		separator = ","
		return printJSON(out, m)
	})
	if err != nil {
		return err
	}
	fmt.Fprint(out, `],"totals":`)
	defer fmt.Fprintln(out, "}")
	return printJSON(out, totals)
}

func printSession(cmd *cobra.Command, out *bufio.Writer, scanner scan.Scanner, session transcript.Session) error {
	about := scanner.Describe(session)
	fmt.Fprintf(out, "%s session %s, in %s\n", about.Client, about.ID, cmp.Or(about.Dir, "an unknown folder"))
	totals, err := scanner.Replay(cmd.Context(), session, func(m scan.Moment) error {
		_, err := out.WriteString(describeMoment(m))
		return err
	})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "\n%s and %s. beckon would have given %s and sent %s.\n%s", text.Count(totals.Steps, "step"),
		describeTokens(totals.Tokens), text.Count(totals.Hints, "hint"), text.Count(totals.Cards, "card"), describeSkipped(totals.Skipped))
	return err
}

func describeMoment(m scan.Moment) string {
	const width = 100
	var out strings.Builder
	line := func(margin, label, words string) {
		if m.Subagent != "" {
			words = "(subagent) " + words
		}
		out.WriteString(strings.TrimRight(fmt.Sprintf("%5s  %-8s %s", margin, label, words), " ") + "\n")
	}
	switch m.Kind {
	case transcript.Prompt, transcript.Task:
		out.WriteString("\n")
		line(m.Time.Local().Format("15:04"), string(m.Kind), text.Clip(m.Text, 2*width))
	case transcript.Calls:
		for _, step := range m.Steps {
			words := text.Clip(step.Input, width)
			if step.Failed {
				words += "  → failed: " + text.Clip(step.Output, width/2)
			}
			line(fmt.Sprint(step.Number), string(step.Tool), strings.TrimSuffix(words, ": "))
		}
	default:
		line("", string(m.Kind), text.Clip(strings.TrimSpace(m.Question+" "+m.Text), 2*width))
	}
	for _, s := range m.Signals {
		switch s.Action {
		case scan.Hint, scan.Reminder:
			line(">>", strings.ToUpper(string(s.Action)), fmt.Sprintf("%s: %s. %s", s.Detector, strings.TrimSuffix(s.Evidence, "."), s.Advice))
		case scan.Card:
			line(">>", "CARD", fmt.Sprintf("%s: %s. %s", s.Detector, s.Title, s.Evidence))
		default:
			line(">", string(s.Action), strings.TrimSuffix(s.Detector+": "+s.Title, ": "))
		}
	}
	return out.String()
}
