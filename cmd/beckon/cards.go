package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"beckon/bridge"
	"beckon/bridge/agent"
	"beckon/bridge/agent/registry"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/memory/learn"
)

// withStore first does what `serve` would have done by now, so that commands tell the truth without it.
func withStore(do func(*cards.Store, config.Config, *cards.Tx) error) error {
	paths, cfg, err := loadConfig()
	if err != nil {
		return err
	}
	store := cards.Open(paths.State, cfg.Secrets()...)
	if err := store.Update(func(tx *cards.Tx) error { tx.Settle(); return nil }); err != nil {
		return err
	}
	return store.Update(func(tx *cards.Tx) error { return do(store, cfg, tx) })
}

// withCard gets a card from the store, ready to print.
func withCard(get func(*cards.Tx) (cards.Card, error)) (shown shownCard, err error) {
	err = withStore(func(store *cards.Store, cfg config.Config, tx *cards.Tx) (err error) {
		if shown.Card, err = get(tx); err == nil {
			shown.Held = bridge.Unsent(store, tx, cfg, shown.Card)
		}
		return err
	})
	return shown, err
}

func listCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the open cards",
		Example: "  beckon list --json",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			var open []cards.Card
			err := withStore(func(_ *cards.Store, _ config.Config, tx *cards.Tx) error {
				open = tx.OpenCards()
				return nil
			})
			if err != nil {
				return err
			}
			return printAs(cmd.OutOrStdout(), asJSON, open, printList)
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func showCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:               "show ID",
		Short:             "Show one card in full, with where it was sent and all that was said on it",
		Example:           "  beckon show k7f2",
		Args:              takes(1, 1),
		ValidArgsFunction: stored(openCards),
		RunE: func(cmd *cobra.Command, args []string) error {
			card, err := withCard(func(tx *cards.Tx) (cards.Card, error) {
				return registry.CurrentShell().Show(tx, args[0])
			})
			if err != nil {
				return err
			}
			return printAs(cmd.OutOrStdout(), asJSON, card, printCard)
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

// changeCommand completes a command whose arguments are a card's id and perhaps some words.
func changeCommand(
	cmd *cobra.Command, change func(agent.Shell, *cards.Tx, cards.Card, string) (cards.Card, error),
) *cobra.Command {
	var asJSON bool
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		shell := registry.CurrentShell()
		card, err := withCard(func(tx *cards.Tx) (cards.Card, error) {
			card, err := tx.Card(args[0])
			if err != nil {
				return card, err
			}
			return change(shell, tx, card, strings.Join(args[1:], " "))
		})
		if err != nil {
			return err
		}
		if paths, cfg, err := loadConfig(); err == nil {
			if err := learn.Cards(paths.State, cfg); err != nil {
				printError(cmd.ErrOrStderr(), fmt.Errorf("the answer stands, but is not yet in memory: %w", err))
			}
		}
		return printAs(cmd.OutOrStdout(), asJSON, card, printCard)
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func answerCommand() *cobra.Command {
	return changeCommand(&cobra.Command{
		Use:               "answer ID KEY",
		Short:             "Answer a card with an option's key, or a free-text question with words",
		Example:           "  beckon answer k7f2 hold",
		Args:              takes(2, -1),
		ValidArgsFunction: stored(cardsThenKeys),
	}, agent.Shell.Answer)
}

func steerCommand() *cobra.Command {
	return changeCommand(&cobra.Command{
		Use:               "steer ID TEXT",
		Short:             "Send your own words to a card's session; a card with options stays open",
		Example:           `  beckon steer k7f2 "check the foreign keys first"`,
		Args:              takes(2, -1),
		ValidArgsFunction: stored(openCards),
	}, agent.Shell.Steer)
}

func cancelCommand() *cobra.Command {
	return changeCommand(&cobra.Command{
		Use:               "cancel ID",
		Short:             "Close a card without an answer; an agent may cancel only what it asked",
		Example:           "  beckon cancel k7f2",
		Args:              takes(1, 1),
		ValidArgsFunction: stored(openCards),
	}, func(shell agent.Shell, tx *cards.Tx, card cards.Card, _ string) (cards.Card, error) {
		return shell.Cancel(tx, card)
	})
}
