// Package setup takes a new user from a bot's token to an answered card, and keeps
// the bridge running: it has the wizard, the service, the doctor and the purge.
package setup

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"beckon/bridge"
	"beckon/bridge/agent"
	"beckon/bridge/chat"
	"beckon/cards"
	"beckon/cmd/beckon/internal/serve"
	"beckon/config"
	"beckon/internal/sys/console"
)

// phoneTimeout is how long setup waits for the person's phone. A pairing code dies with it.
const phoneTimeout = 10 * time.Minute

// Wizard is one run of `beckon setup`.
type Wizard struct {
	Paths  config.Paths
	Config config.Config
	// Platform names the chat to set up. If it is empty, the config or the person decides.
	Platform string
	// APIURL, if set, replaces the platform's address and is saved.
	APIURL  string
	Console *console.Console
	Log     *slog.Logger
}

// Run pairs the bot if it is not yet paired, proves the path with a card, and offers the hooks and the service.
func (w Wizard) Run(ctx context.Context) error {
	p, err := w.choose(ctx)
	if err != nil {
		return err
	}
	service, _ := LocateService() // On a system that has none, it is never running.
	connect := func() error { return w.connect(ctx, p) }
	if err := service.whileStopped(ctx, w.Paths.State, w.Console, connect); err != nil {
		return err
	}
	hooked, err := w.offerHooks(ctx)
	if err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	w.Console.Printf("\nIn a repository, `beckon rules` offers to hold agents to its CLAUDE.md and AGENTS.md.\n")
	if err := w.offerService(ctx); err != nil {
		return err
	}
	if hooked {
		w.Console.Printf("All set. `beckon doctor` checks the whole path.\n")
	} else {
		w.Console.Printf("The bot is paired, but setup gave no agent the hooks. `beckon doctor` says what is left.\n")
	}
	return nil
}

// choose takes the chat that was named, or the one that the config has begun, or else asks.
func (w Wizard) choose(ctx context.Context) (chat.Platform, error) {
	all := chat.Platforms()
	var begun []chat.Platform
	var titles []string
	for _, p := range all {
		titles = append(titles, p.Name)
		if settings := w.Config.Chat(p.Table); settings.HasToken() || settings.APIURL != p.Table.APIURL {
			begun = append(begun, p)
		}
	}
	name := w.Platform
	switch {
	case name != "":
	case len(begun) != 1 && w.Console.IsTerminal():
		last := len(titles) - 1
		choices := strings.Join(titles[:last], ", ") + " or " + titles[last]
		answer, err := w.Console.Ask(ctx, fmt.Sprintf("Which chat do you use: %s? [%s] ", choices, titles[0]))
		if err != nil {
			return chat.Platform{}, err
		}
		name = answer
	case len(begun) > 0:
		unpaired := slices.IndexFunc(begun, func(p chat.Platform) bool { return !w.Config.Chat(p.Table).IsPaired() })
		return begun[max(unpaired, 0)], nil
	}
	for _, p := range all {
		if strings.HasPrefix(p.Table.Name, strings.ToLower(name)) {
			return p, nil
		}
	}
	known := strings.Join(chat.TableNames(), ", ")
	return chat.Platform{}, fmt.Errorf("unknown chat %q; beckon works with: %s", name, known)
}

func (w Wizard) connect(ctx context.Context, p chat.Platform) error {
	store := cards.Open(w.Paths.State, w.Config.Secrets()...)
	release, err := store.Claim() // A second listener would take the pairing message.
	if err != nil {
		return err
	}
	defer release()
	if err := w.pair(ctx, store, p); err != nil {
		return err
	}

	// Every paired chat is served meanwhile: one that is left out would lose its place in its history.
	cfg, err := config.Load(w.Paths.Config)
	if err != nil {
		return err
	}
	router, err := serve.NewRouter(w.Paths, cfg, w.Log)
	if err != nil {
		return err
	}
	running, stop := context.WithTimeout(ctx, phoneTimeout)
	defer stop()
	group, running := errgroup.WithContext(running)
	group.Go(func() error { return router.Run(running) })
	group.Go(func() error {
		defer stop()
		return w.testCard(running, router, p)
	})
	err = group.Wait()
	switch {
	case ctx.Err() != nil:
		w.Console.Printf("\nThe pairing is saved. `beckon setup %s` goes on from here.\n", p.Table.Name)
	case errors.Is(err, context.DeadlineExceeded):
		return fmt.Errorf("the test card was not answered; run `beckon setup %s` to try again", p.Table.Name)
	}
	return err
}

func (w Wizard) testCard(ctx context.Context, router *bridge.Router, p chat.Platform) error {
	dir, _ := os.Getwd()
	for {
		card, err := router.Store.Raise(cards.Card{
			Title:     "This is a test card. Can you see it in " + p.Name + "?",
			Summary:   "Your agents' questions will look like this.",
			Options:   []cards.Option{{Key: "yes", Label: "It works", Consequence: "setup goes on"}},
			Default:   "yes",
			Origin:    agent.Here(dir),
			Solicited: true,
		})
		if err != nil {
			return err
		}
		w.Console.Printf("\nSending a test card. Tap its button in %s.\n", p.Name)
		closed, err := router.Store.Await(ctx, card.ID)
		switch {
		case err != nil:
			_ = router.Store.Update(func(tx *cards.Tx) error { // At worst, a stale test card stays open.
				_, err := tx.Cancel(card.ID, "Setup was not finished.", "")
				return err
			})
			return err
		case closed.Answer != nil && closed.Answer.Via == p.Name:
			for _, served := range router.Chats {
				bridge.Flush(ctx, router.Store, served, 5*time.Second) // So that the message shows the answer.
			}
			w.Console.Printf("Your answer came through.\n")
			return nil
		}
		w.Console.Printf("That card was closed elsewhere, which proves nothing about %s.\n", p.Name)
	}
}

func (w Wizard) offerService(ctx context.Context) error {
	service, err := LocateService()
	if service.isFor(w.Paths) && service.Status(ctx).Running {
		w.Console.Printf("\nThe service is running.\n")
		return nil
	}
	if err != nil || !service.available() ||
		!w.Console.Confirm(ctx, "\nKeep the bridge running as a service, from each login?") {
		w.Console.Printf("\nKeep `beckon serve` running, or no card is sent.\n")
		return nil
	}
	if err := service.Install(ctx, w.Paths, w.Config, w.Console); err != nil {
		return fmt.Errorf("the bot is paired, but the service is not running: %w", err)
	}
	w.Console.Printf("\n")
	return nil
}
