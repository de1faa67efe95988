package main

import (
	"bufio"
	"cmp"
	"strings"

	"github.com/spf13/cobra"

	"beckon/bridge/agent/registry"
	"beckon/internal/memory"
	"beckon/internal/memory/learn"
	"beckon/internal/memory/recall"
)

// changeMemory makes cmd the owner's alone, and prints what it changed.
func changeMemory(cmd *cobra.Command, change func(*memory.Store, []string) (recall.Answer, error)) *cobra.Command {
	return answerWith(cmd, wholeAnswer, func(store *memory.Store, words string) (recall.Answer, error) {
		if err := registry.CurrentShell().OwnerOnly("changing memory"); err != nil {
			return recall.Answer{}, err
		}
		return change(store, strings.Fields(words))
	})
}

func rememberCommand() *cobra.Command {
	var (
		reason          string
		about, rejected []string
	)
	cmd := changeMemory(&cobra.Command{
		Use:   "remember DECISION",
		Short: "Record a decision that agents in this repository must keep to",
		Example: "  beckon remember 'use pnpm, not npm'\n" +
			"  beckon remember 'keep amounts in cents' --because 'floats round' --file billing/",
		Args: takes(1, -1),
	}, func(store *memory.Store, words []string) (recall.Answer, error) {
		note := memory.FromNote(strings.Join(words, " "))
		note.Rationale, note.Rejected = cmp.Or(reason, note.Rationale), append(note.Rejected, rejected...)
		for _, file := range about {
			note.Files = append(note.Files, recall.Name(store, ".", file))
		}
		return recall.Remember(store, note)
	})
	cmd.Flags().StringVar(&reason, "because", "", "the `REASON` for it")
	cmd.Flags().StringArrayVar(&rejected, "not", nil, "an `OPTION` that this turns down; repeat for each")
	cmd.Flags().StringArrayVar(&about, "file", nil, "a `PATH` that it is about; repeat for each")
	completeFlag(cmd, "file", anyFile)
	return cmd
}

func forgetCommand() *cobra.Command {
	return changeMemory(&cobra.Command{
		Use:     "forget ID...",
		Short:   "Remove records for good, and restore the decisions that they superseded",
		Example: "  beckon forget 301d7297239d",
		Args:    takes(1, -1),
	}, func(store *memory.Store, ids []string) (recall.Answer, error) {
		paths, cfg, err := loadConfig()
		if err != nil {
			return recall.Answer{}, err
		}
		return learn.Lookup{StateDir: paths.State, Config: cfg}.Forget(store, ids)
	})
}

func memoryCommand() *cobra.Command {
	return parentCommand("memory", "List, export or adopt the memory of a repository",
		"  beckon memory list\n  beckon memory export > memory.jsonl",
		memoryListCommand(), memoryExportCommand(), memoryAdoptCommand())
}

func memoryAdoptCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "adopt FOLDER",
		Short:             "Give this repository the memory of the one that is, or was, in a folder",
		Example:           "  beckon memory adopt ~/src/shop\n  beckon memory adopt .",
		Args:              takes(1, 1),
		ValidArgsFunction: anyFile,
	}
	return answerWith(cmd, wholeAnswer, func(store *memory.Store, folder string) (recall.Answer, error) {
		if err := registry.CurrentShell().OwnerOnly("changing memory"); err != nil {
			return recall.Answer{}, err
		}
		return recall.Adopt(store, folder)
	})
}

func memoryListCommand() *cobra.Command {
	var (
		source string
		limit  = count(50)
	)
	cmd := answerWith(&cobra.Command{
		Use:     "list",
		Short:   "List the newest records, with the owner's decisions first",
		Example: "  beckon memory list\n  beckon memory list --source commit --limit 200",
		Args:    takes(0, 0),
	}, itemsOnly, func(store *memory.Store, _ string) (recall.Answer, error) {
		return recall.List(store, memory.Source(source), int(limit))
	})
	var sources []string
	for _, s := range memory.Sources() {
		sources = append(sources, string(s))
	}
	cmd.Flags().StringVar(&source, "source", "", "only records from one `SOURCE`: "+strings.Join(sources, ", "))
	completeFlag(cmd, "source", oneOf(sources...))
	cmd.Flags().Var(&limit, "limit", "list at most `N` records")
	return cmd
}

func memoryExportCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "export",
		Short:   "Print every record as a line of JSON",
		Example: "  beckon memory export > memory.jsonl",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			store, err := openMemory()
			if err != nil {
				return err
			}
			out := bufio.NewWriter(cmd.OutOrStdout())
			err = store.Each(func(r memory.Record) error {
				if err := printJSON(out, recall.Export(r)); err != nil {
					return err
				}
				return cmd.Context().Err()
			})
			flushErr := out.Flush() // What was read before a fault is still printed.
			if err == nil {
				return flushErr
			}
			return err
		},
	}
}
