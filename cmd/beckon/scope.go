package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"beckon/bridge/agent/registry"
	"beckon/cards"
	"beckon/config"
	"beckon/detect/report"
	"beckon/detect/scope"
	"beckon/internal/history"
	"beckon/internal/sys/console"
	"beckon/internal/turn"
)

const exitCodes = "It exits with 2 for risky drift, 1 for structural drift, 3 if something was not checked, " +
	"and otherwise 0."

// notChecked gives every failure of a scope command the exit code 3, since 1 means drift.
func notChecked(cmd *cobra.Command, err error) error {
	if _, done := errors.AsType[exitCode](err); err == nil || done {
		return err
	}
	printError(cmd.ErrOrStderr(), err)
	return exitCode(3)
}

// recovered makes an error of a panic, for which Go would exit with 2, the code for risky drift.
func recovered(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	return work()
}

func scopeCommand(cmd *cobra.Command, mostArgs int, run func(cmd *cobra.Command, args []string) error) *cobra.Command {
	cmd.Args = func(cmd *cobra.Command, args []string) error { return notChecked(cmd, takes(0, mostArgs)(cmd, args)) }
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		return notChecked(cmd, recovered(func() error { return run(cmd, args) }))
	}
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error { return notChecked(cmd, flagError(cmd, err)) })
	return cmd
}

func startCommand() *cobra.Command {
	var prompt string
	cmd := scopeCommand(&cobra.Command{
		Use:   "start",
		Short: "Begin a turn without hooks: note the request, and the files as they are now",
		Example: "  beckon start --prompt 'fix the retry backoff in the mail client'\n" +
			"  beckon start --prompt - < request.txt",
	}, 0, func(cmd *cobra.Command, _ []string) (err error) {
		if prompt == "-" {
			if prompt, err = readPrompt(cmd.InOrStdin()); err != nil {
				return fmt.Errorf("read the prompt: %w", err)
			}
		}
		paths, cfg, err := loadConfig()
		if err != nil {
			return err
		}
		repo, err := openRepo()
		if err != nil {
			return err
		}
		if _, err := turn.Hooked(paths.State, cfg, registry.CurrentShell().Session, repo); err == nil {
			return errors.New("this session's hooks take its baseline at each prompt, " +
				"and only the owner may reset it; skip this step")
		}
		_ = turn.Tidy(paths.State, cards.Open(paths.State)) // A baseline needs no store.
		t, err := turn.ForTree(paths.State, cfg, repo).Begin(cmd.Context(), repo.Root, prompt)
		switch {
		case err != nil:
			return err
		case t.Fault != "":
			return errors.New(t.Fault)
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(),
			"beckon scope: baseline taken, to judge against "+turn.Against(t.Request))
		return err
	})
	cmd.Flags().StringVar(&prompt, "prompt", "",
		"the request in the user's own words, or - to read it from standard input")
	return cmd
}

func readPrompt(r io.Reader) (string, error) {
	const most = 1 << 20
	data, err := io.ReadAll(io.LimitReader(r, most+1))
	if len(data) > most {
		return "", errors.New("it is over the limit of 1 MiB")
	}
	return string(data), err
}

// reportFlags are those of check and report.
type reportFlags struct {
	session      string
	asJSON, line bool
}

func (f *reportFlags) addTo(cmd *cobra.Command) *cobra.Command {
	jsonFlag(cmd, &f.asJSON)
	cmd.Flags().BoolVar(&f.line, "line", false, "print one line")
	cmd.Flags().StringVar(&f.session, "session", "",
		"use the turn of the hooked session with this `ID`, instead of the latest here")
	completeFlag(cmd, "session", stored(liveSessions))
	return cmd
}

// check never fails: a fault is a report that nothing was checked.
func (f *reportFlags) check(ctx context.Context, then func(*turn.Turn, *turn.Report, config.Paths) error) turn.Report {
	paths, cfg, err := loadConfig()
	var t *turn.Turn
	if err == nil {
		t, err = turn.Find(paths.State, cfg, f.session, registry.CurrentShell().Session)
	}
	var report turn.Report
	if err == nil {
		err = recovered(func() error { report = t.Check(ctx, t.Writes()); return nil })
	}
	if err != nil {
		return turn.Unchecked(err.Error())
	}
	if err := then(t, &report, paths); err != nil {
		report.NotChecked = append(report.NotChecked, err.Error())
	}
	return report
}

func (f *reportFlags) print(w io.Writer, report turn.Report, long string) (err error) {
	switch {
	case f.asJSON:
		err = printJSON(w, report.ForJSON())
	case f.line:
		_, err = fmt.Fprintln(w, paintReport(w, report, report.Line()))
	default:
		_, err = fmt.Fprintln(w, paintReport(w, report, long))
	}
	if err != nil {
		return err
	}
	return exitCode(report.ExitCode())
}

// paintReport colours each line's "beckon scope:" by the exit code.
func paintReport(w io.Writer, report turn.Report, lines string) string {
	const lead = "beckon scope:"
	paint := console.PaintFor(w)
	colour := [...]func(string) string{paint.Good, paint.Warn, paint.Bad, paint.Warn}[report.ExitCode()]
	return strings.ReplaceAll(lines, lead, colour(lead))
}

func reportCommand() *cobra.Command {
	var flags reportFlags
	return flags.addTo(scopeCommand(&cobra.Command{
		Use:     "report",
		Short:   "Judge every file that the turn has changed against its request",
		Long:    "Judge every file that the turn has changed against its request.\n" + exitCodes,
		Example: "  beckon report\n  beckon report --json",
	}, 0, func(cmd *cobra.Command, _ []string) error {
		report := flags.check(cmd.Context(), func(t *turn.Turn, r *turn.Report, paths config.Paths) error {
			entry := history.Check(t.Began, r.Files, len(r.NotChecked) > 0)
			entry.Repo = filepath.Base(t.Root)
			// The verdicts stand without it, as in a sandbox that cannot write there.
			_ = history.Record(paths.State, entry)
			if flags.asJSON {
				r.Facts = factsOf(cmd.Context(), t, *r, paths.State)
			}
			return nil
		})
		return flags.print(cmd.OutOrStdout(), report, report.Text(len(report.Files)))
	}))
}

// factsOf makes the turn's report as it stands now. It is nil for a turn in which nothing has happened.
func factsOf(ctx context.Context, t *turn.Turn, checked turn.Report, stateDir string) *cards.Report {
	seen := report.Turn{Tree: t.Tree(ctx, checked), Unwatched: !t.IsHooked()}
	if t.IsHooked() {
		seen.Deeds = history.Deeds(stateDir, t.Session(), t.Began)
	}
	if lines := seen.Lines(); len(lines) > 0 {
		return history.CardReport(lines)
	}
	return nil
}

func checkCommand() *cobra.Command {
	var flags reportFlags
	return flags.addTo(scopeCommand(&cobra.Command{
		Use:               "check [FILE...]",
		Short:             "In mid-turn, show the verdicts that are new, or those on some files",
		Long:              "In mid-turn, show the verdicts that are new, or those on some files.\n" + exitCodes,
		Example:           "  beckon check\n  beckon check package.json",
		ValidArgsFunction: anyFile,
	}, -1, func(cmd *cobra.Command, named []string) error {
		var news []scope.File
		report := flags.check(cmd.Context(), func(t *turn.Turn, r *turn.Report, _ config.Paths) error {
			if len(named) > 0 {
				t.Narrow(r, named)
				news = r.Files
				return nil
			}
			news = t.News(r.Files)
			if t.IsHooked() { // That turn is its hooks' to write.
				return nil
			}
			return t.Save()
		})
		var lines []string
		for _, f := range news {
			lines = append(lines, "beckon scope: "+turn.Row(f))
		}
		if len(news) == 0 || len(report.NotChecked) > 0 {
			lines = append(lines, report.Line())
		}
		return flags.print(cmd.OutOrStdout(), report, strings.Join(lines, "\n"))
	}))
}
