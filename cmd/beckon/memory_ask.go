package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"beckon/bridge/agent/registry"
	"beckon/internal/memory"
	"beckon/internal/memory/learn"
	"beckon/internal/memory/recall"
	"beckon/internal/model/consult"
	"beckon/internal/model/llm"
	"beckon/internal/sys/progress"
)

// openMemory returns the memory of the repository around the working folder.
func openMemory() (*memory.Store, error) {
	paths, cfg, err := loadConfig()
	return learn.Lookup{StateDir: paths.State, Config: cfg}.Open("."), err
}

// A narrated answer has the optional model's account of it.
type narrated struct {
	recall.Answer
	Narrative string `json:"narrative,omitempty"`
}

func (n narrated) Text() string {
	if n.Narrative == "" {
		return n.Answer.Text()
	}
	return "A model's account of the records below:\n" + n.Narrative + "\n\n" + n.Answer.Text()
}

// The shapes of an answer in JSON.
type shape bool

const (
	wholeAnswer shape = true
	itemsOnly   shape = false
)

func (s shape) print(w io.Writer, answer narrated, asJSON bool) error {
	switch {
	case asJSON && s == itemsOnly:
		return printJSON(w, answer.Items())
	case asJSON:
		return printJSON(w, answer)
	}
	_, err := fmt.Fprintln(w, answer.Text())
	return err
}

// answerWith makes cmd print an answer from memory.
func answerWith(cmd *cobra.Command, s shape, ask func(*memory.Store, string) (recall.Answer, error)) *cobra.Command {
	var asJSON bool
	jsonFlag(cmd, &asJSON)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		store, err := openMemory()
		if err != nil {
			return err
		}
		answer, err := ask(store, strings.Join(args, " "))
		if err != nil {
			return err
		}
		return s.print(cmd.OutOrStdout(), narrated{Answer: answer}, asJSON)
	}
	return cmd
}

// askMemory makes cmd ask memory, with the model's help if there is one and a person is asking.
func askMemory(
	cmd *cobra.Command, s shape, ask func(*memory.Store, memory.Query) (recall.Answer, error),
) *cobra.Command {
	var asJSON, plain bool
	cmd.ValidArgsFunction = anyFile
	jsonFlag(cmd, &asJSON)
	cmd.Flags().BoolVar(&plain, "plain", false, "do not use the optional model")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths, cfg, err := loadConfig()
		if err != nil {
			return err
		}
		if plain || registry.CurrentShell().Agent != "" {
			cfg.Model.Provider = ""
		}
		store, words := learn.Lookup{StateDir: paths.State, Config: cfg}.Open("."), strings.Join(args, " ")
		query := recall.Query(store, ".", words)
		model, modelErr := llm.New(paths.State, cfg)
		done := func() {}
		if model != nil {
			done = progress.Wait(cmd.ErrOrStderr(), "Asking the model")
		}
		defer done()
		if err := consult.Embed(cmd.Context(), model, &query); err != nil && modelErr == nil {
			modelErr = err
		}
		var answer narrated
		if answer.Answer, err = ask(store, query); err != nil {
			return err
		}
		if modelErr == nil && (!asJSON || s == wholeAnswer) {
			answer.Narrative, modelErr = consult.Narrate(cmd.Context(), model, store,
				cmd.Short+": "+words, answer.Answer)
		}
		done()
		if modelErr != nil {
			printError(cmd.ErrOrStderr(), fmt.Errorf("this is the plain answer: %w", modelErr))
		}
		return s.print(cmd.OutOrStdout(), answer, asJSON)
	}
	return cmd
}

func recallCommand() *cobra.Command {
	return askMemory(&cobra.Command{
		Use:     "recall QUERY",
		Short:   "Search this repository's memory by words, a file or a symbol",
		Example: "  beckon recall retry backoff\n  beckon recall mail/retry.go --json",
		Args:    takes(1, -1),
	}, itemsOnly, recall.Recall)
}

func briefCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "brief [PATH]",
		Short:   "Show what to know before working here: decisions, setbacks and recent work",
		Example: "  beckon brief\n  beckon brief billing/",
		Args:    takes(0, 1),
	}
	return askMemory(cmd, wholeAnswer, func(store *memory.Store, _ memory.Query) (recall.Answer, error) {
		return recall.Brief(store, recall.Name(store, ".", cmp.Or(cmd.Flags().Arg(0), store.Root())))
	})
}

func traceCommand() *cobra.Command {
	return askMemory(&cobra.Command{
		Use:     "trace QUERY",
		Short:   "Show the decisions and changes that led to something, in order",
		Example: "  beckon trace 'why is the timeout 30 seconds?'\n  beckon trace mail/retry.go",
		Args:    takes(1, -1),
	}, wholeAnswer, recall.Trace)
}

func challengeCommand() *cobra.Command {
	return askMemory(&cobra.Command{
		Use:     "challenge QUERY",
		Short:   "Show the evidence for and against a past choice",
		Example: "  beckon challenge 'was SQLite the right call?'",
		Args:    takes(1, -1),
	}, wholeAnswer, recall.Challenge)
}

func exploreCommand() *cobra.Command {
	return askMemory(&cobra.Command{
		Use:     "explore QUERY",
		Short:   "Show what memory says about a path that you might take",
		Example: "  beckon explore 'should we move sessions to Redis?'",
		Args:    takes(1, -1),
	}, wholeAnswer, recall.Explore)
}
