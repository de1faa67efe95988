package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"beckon/bridge/agent/registry"
	"beckon/bridge/agent/transcript"
	"beckon/cmd/beckon/internal/scan"
	"beckon/internal/sys/console"
	"beckon/internal/sys/text"
)

func replaySession(cmd *cobra.Command, path, key string, asJSON bool) error {
	session, err := registry.OpenSession(path, key)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s is neither a file nor a command; see `%s --help`", path, cmd.CommandPath())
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
	err = show(cmd, out, scan.Scanner{Secrets: cfg.Secrets()}, session)
	flushErr := out.Flush()
	return cmp.Or(err, flushErr)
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
	about, paint := scanner.Describe(session), console.PaintFor(cmd.OutOrStdout())
	fmt.Fprintf(out, "%s session %s, in %s\n", about.Client, about.ID, cmp.Or(about.Dir, "an unknown folder"))
	totals, err := scanner.Replay(cmd.Context(), session, func(m scan.Moment) error {
		_, err := out.WriteString(describeMoment(m, paint))
		return err
	})
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "\n%s and %s. beckon would have given %s and sent %s.%s\n%s",
		text.Count(totals.Steps, "step"), describeTokens(totals.Tokens),
		text.Count(totals.Hints, "hint"), text.Count(totals.Cards, "card"),
		totals.DescribeRefusals(), describeSkipped(totals.Skipped))
	return err
}

func describeMoment(m scan.Moment, paint console.Paint) string {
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
	case transcript.Wait:
		waited := describeSeconds(m.Seconds)
		line("", string(m.Kind), fmt.Sprintf("%s for you, at a %s", waited, m.Dialog))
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
			said := fmt.Sprintf("%s: %s. %s", s.Detector, strings.TrimSuffix(s.Evidence, "."), s.Advice)
			line(">>", strings.ToUpper(string(s.Action)), paint.Warn(said))
		case scan.Refusal:
			line(">>", "REFUSAL", paint.Warn(fmt.Sprintf("%s: %s. %s", s.Detector, s.Title, s.Evidence)))
		case scan.Fact:
			if s.Detector == scan.ReportTopic {
				line("", scan.ReportTopic, strings.TrimSpace(s.Mark+" "+s.Evidence))
			} else {
				line(">", string(s.Action), s.Detector+": "+s.Evidence)
			}
		case scan.Card:
			line(">>", "CARD", paint.Bad(fmt.Sprintf("%s: %s. %s", s.Detector, s.Title, s.Evidence)))
		default:
			line(">", string(s.Action), strings.TrimSuffix(s.Detector+": "+s.Title, ": "))
		}
	}
	return out.String()
}
