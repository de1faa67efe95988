package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"beckon/bridge/recall"
	"beckon/detect/memory"
)

// openMemory returns the memory of the repository around the working folder.
func openMemory() (*memory.Store, error) {
	paths, cfg, err := loadConfig()
	return memory.For(paths.State, ".", cfg.Secrets()...), err
}

// answerWith makes cmd print an answer from memory, as text or as the part of it that forJSON gives.
func answerWith[T any](cmd *cobra.Command, forJSON func(recall.Answer) T, ask func(*memory.Store, string) (recall.Answer, error)) *cobra.Command {
	var asJSON bool
	jsonFlag(cmd, &asJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		store, err := openMemory()
		if err != nil {
			return err
		}
		answer, err := ask(store, strings.Join(args, " "))
		switch {
		case err != nil:
			return err
		case asJSON:
			return printJSON(cmd.OutOrStdout(), forJSON(answer))
		}
		_, err = fmt.Fprintln(cmd.OutOrStdout(), answer.Text())
		return err
	}
	return cmd
}

func wholeAnswer(a recall.Answer) recall.Answer { return a }

func byQuery(ask func(*memory.Store, memory.Query) (recall.Answer, error)) func(*memory.Store, string) (recall.Answer, error) {
	return func(store *memory.Store, words string) (recall.Answer, error) {
		return ask(store, recall.Query(store, ".", words))
	}
}

func recallCommand() *cobra.Command {
	return answerWith(&cobra.Command{
		Use:     "recall QUERY",
		Short:   "Search this repository's memory by words, a file or a symbol",
		Example: "  beckon recall retry backoff\n  beckon recall mail/retry.go --json",
		Args:    takes(1, -1),
	}, recall.Answer.Items, byQuery(recall.Recall))
}

func briefCommand() *cobra.Command {
	return answerWith(&cobra.Command{
		Use:     "brief [PATH]",
		Short:   "Show what to know before working here: decisions, setbacks and recent work",
		Example: "  beckon brief\n  beckon brief billing/",
		Args:    takes(0, 1),
	}, wholeAnswer, func(store *memory.Store, path string) (recall.Answer, error) {
		if path != "" {
			path = recall.Name(store, ".", path)
		}
		return recall.Brief(store, path)
	})
}

func traceCommand() *cobra.Command {
	return answerWith(&cobra.Command{
		Use:     "trace QUERY",
		Short:   "Show the decisions and changes that led to something, in order",
		Example: "  beckon trace 'why is the timeout 30 seconds?'\n  beckon trace mail/retry.go",
		Args:    takes(1, -1),
	}, wholeAnswer, byQuery(recall.Trace))
}

func challengeCommand() *cobra.Command {
	return answerWith(&cobra.Command{
		Use:     "challenge QUERY",
		Short:   "Show the evidence for and against a past choice",
		Example: "  beckon challenge 'was SQLite the right call?'",
		Args:    takes(1, -1),
	}, wholeAnswer, byQuery(recall.Challenge))
}

func exploreCommand() *cobra.Command {
	return answerWith(&cobra.Command{
		Use:     "explore QUERY",
		Short:   "Show what memory says about a path that you might take",
		Example: "  beckon explore 'should we move sessions to Redis?'",
		Args:    takes(1, -1),
	}, wholeAnswer, byQuery(recall.Explore))
}
