package setup

import (
	"context"
	"fmt"
	"log/slog"

	"beckon/bridge"
	"beckon/bridge/chat/telegram"
	"beckon/cards"
	"beckon/config"
)

// Serve runs the router on the configured chats until ctx ends.
func Serve(ctx context.Context, paths config.Paths, cfg config.Config, log *slog.Logger) error {
	if cfg.Telegram.Token.IsInline() {
		if wasOpen, err := config.MakePrivate(paths.Config); err != nil {
			log.Warn("other users can read the config, which holds a token", "error", err)
		} else if wasOpen {
			log.Warn("other users could read the config, which holds a token; now only you can", "path", paths.Config)
		}
	}
	chats, err := chatsOf(cfg, log)
	if err != nil {
		return fmt.Errorf("%s: %w", paths.Config, err)
	}
	store := cards.Open(paths.State, cfg.Secrets()...)
	release, err := store.Claim()
	if err != nil {
		return err
	}
	defer release()

	if len(chats) == 0 {
		log.Warn("no chat is paired, so nothing is sent or accepted; run `beckon setup`")
	}
	log.Info("serving", "state", paths.State, "chats", len(chats))
	return (&bridge.Router{Store: store, Chats: chats, Notify: cfg.Notify, Log: log}).Run(ctx)
}

// chatsOf leaves out a platform that has no owner.
func chatsOf(cfg config.Config, log *slog.Logger) ([]bridge.Chat, error) {
	if cfg.Telegram.Owner == 0 {
		return nil, nil
	}
	token, err := cfg.Telegram.Token.Reveal()
	if err != nil {
		return nil, err
	}
	chat, err := telegram.New(token, cfg.Telegram.APIURL, cfg.Telegram.Owner, log)
	return []bridge.Chat{chat}, err
}
