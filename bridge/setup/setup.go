// Package setup takes a new user from a bot's token to an answered card, and wires up `beckon serve`.
package setup

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"golang.org/x/sync/errgroup"

	"beckon/bridge"
	"beckon/bridge/agent"
	"beckon/bridge/agent/claude"
	"beckon/cards"
	"beckon/config"
	"beckon/internal/console"
)

// patience is how long setup waits for the person's phone. A pairing link dies with it.
const patience = 10 * time.Minute

// Wizard is one run of `beckon setup`.
type Wizard struct {
	Paths  config.Paths
	Config config.Config
	// APIURL, if set, replaces the platform's address and is saved.
	APIURL  string
	Console *console.Console
	Log     *slog.Logger
}

// Run pairs the bot if it is not yet paired, proves the path with a card, and offers the hooks.
func (w Wizard) Run(ctx context.Context) error {
	store := cards.Open(w.Paths.State, w.Config.Secrets()...)
	release, err := store.Claim() // A second listener would take the pairing message.
	if err != nil {
		return err
	}
	defer release()

	chat, err := w.telegram(ctx, store)
	if err != nil {
		return err
	}
	if err := w.testCard(ctx, store, chat); err != nil {
		return err
	}
	if err := w.offerHooks(ctx); err != nil {
		return err
	}
	w.Console.Printf("\nAll set. Keep `beckon serve` running, and your agents can reach you.\n")
	return nil
}

func (w Wizard) testCard(ctx context.Context, store *cards.Store, chat bridge.Chat) error {
	dir, _ := os.Getwd()
	card, err := store.Raise(cards.Card{
		Title:   "This is a test card. Can you see it?",
		Summary: "Your agents' questions will look like this.",
		Options: []cards.Option{{Key: "yes", Label: "It works", Consequence: "setup goes on"}},
		Default: "yes",
		Origin:  agent.Here(dir),
	})
	if err != nil {
		return err
	}
	w.Console.Printf("\nSending a test card to %s. Tap its button.\n", chat.Info().Name)

	running, stop := context.WithTimeout(ctx, patience)
	defer stop()
	group, running := errgroup.WithContext(running)
	group.Go(func() error {
		return (&bridge.Router{Store: store, Chats: []bridge.Chat{chat}, Log: w.Log}).Run(running)
	})
	group.Go(func() (err error) {
		defer stop()
		if card, err = store.Await(running, card.ID); err == nil {
			bridge.Flush(running, store, chat, 5*time.Second) // So that the message shows the answer.
		}
		return err
	})
	err = group.Wait()
	if card.Status == cards.StatusAnswered {
		w.Console.Printf("Your answer came through.\n")
		return nil
	}
	_ = store.Update(func(tx *cards.Tx) error { // At worst, a stale test card stays open.
		_, err := tx.Cancel(card.ID, "Setup was not finished.", "")
		return err
	})
	if err == nil || errors.Is(err, context.DeadlineExceeded) {
		return errors.New("the test card was not answered; run `beckon setup` to try again")
	}
	return err
}

func (w Wizard) offerHooks(ctx context.Context) error {
	path, err := claude.UserSettings()
	if err != nil {
		return err
	}
	if !w.Console.Confirm(ctx, fmt.Sprintf("\nInstall beckon's hooks for Claude Code, in %s?", path)) {
		w.Console.Printf("\nRun `beckon install claude --yes` when you are ready.\n")
		return nil
	}
	if err := (claude.Installer{Path: path, Apply: true, Out: w.Console}).Install(ctx); err != nil {
		return fmt.Errorf("the bot is paired, but the hooks are not installed: %w", err)
	}
	return nil
}
