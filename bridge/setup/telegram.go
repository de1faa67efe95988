package setup

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/mdp/qrterminal/v3"

	"beckon/bridge"
	"beckon/bridge/chat/telegram"
	"beckon/cards"
	"beckon/config"
)

// bot is a token that Telegram has accepted.
type bot struct {
	token, username string
	// pasted is set if the token is not in the config yet.
	pasted bool
}

func (w Wizard) telegram(ctx context.Context, store *cards.Store) (bridge.Chat, error) {
	apiURL := cmp.Or(w.APIURL, w.Config.Telegram.APIURL)
	b, err := w.checkedBot(ctx, apiURL)
	if err != nil {
		return nil, err
	}
	w.Console.Printf("The token works: this is @%s.\n", b.username)

	owner, seen := w.Config.Telegram.Owner, []string(nil)
	if owner != 0 && !b.pasted {
		w.Console.Printf("It is already paired. To pair again, remove `owner` from %s.\n", w.Paths.Config)
	} else if owner, seen, err = w.pair(ctx, b, apiURL); err != nil {
		return nil, err
	}
	var settings []config.Setting
	if b.pasted {
		settings = append(settings, config.Setting{Key: "token", Value: b.token})
	}
	settings = append(settings, config.Setting{Key: "owner", Value: strconv.FormatInt(owner, 10)})
	if w.APIURL != "" {
		settings = append(settings, config.Setting{Key: "api_url", Value: w.APIURL})
	}
	if err := config.Save(w.Paths.Config, "telegram", settings...); err != nil {
		return nil, err
	}
	w.Console.Printf("Only Telegram user %d can answer. Saved in %s.\n", owner, w.Paths.Config)

	chat, err := telegram.New(b.token, apiURL, owner, w.Log)
	if err != nil {
		return nil, err
	}
	// Telegram will hand the last of these over again, and none of them is a reply.
	return chat, store.Update(func(tx *cards.Tx) error {
		for _, event := range seen {
			tx.FirstSight(chat.Info().Address, event)
		}
		return nil
	})
}

// checkedBot tries the configured token, and asks for one until Telegram accepts it.
func (w Wizard) checkedBot(ctx context.Context, apiURL string) (b bot, err error) {
	check := func() (retry bool, err error) {
		chat, err := telegram.New(b.token, apiURL, 0, w.Log)
		if err != nil {
			return true, err
		}
		b.username, err = chat.Check(ctx)
		return errors.Is(err, bridge.ErrFatal), err
	}
	var problem error
	if configured := w.Config.Telegram.Token; configured.IsSet() {
		if b.token, err = configured.Reveal(); err != nil {
			return b, err
		}
		var retry bool
		if retry, problem = check(); !retry || !configured.IsInline() {
			return b, problem
		}
		w.Console.Printf("The token in %s does not work.\n", w.Paths.Config)
	}

	w.Console.Printf("In Telegram, send /newbot to @BotFather (https://t.me/BotFather). It answers with a token.\n")
	for b.pasted = true; ; {
		if b.token, err = w.Console.AskSecret(ctx, "Paste the token: "); errors.Is(err, io.EOF) {
			return b, cmp.Or(problem, errors.New("no token was given"))
		} else if err != nil {
			return b, err
		}
		var retry bool
		if retry, problem = check(); !retry {
			return b, problem
		}
		w.Console.Printf("That token does not work. Copy all of it from @BotFather; it looks like 123456789:AbC…\n")
	}
}

// pair makes the owner whoever sends a one-time code that only this terminal shows.
// It also returns the ids of the events up to then.
func (w Wizard) pair(ctx context.Context, b bot, apiURL string) (owner int64, seen []string, err error) {
	chat, err := telegram.New(b.token, apiURL, 0, w.Log)
	if err != nil {
		return 0, nil, err
	}
	code := rand.Text()
	link := fmt.Sprintf("https://t.me/%s?start=%s", b.username, code)
	w.Console.Printf("\nScan this with your phone, or open the link, and press Start.\nWhoever does so becomes the owner, so do not share it.\n\n")
	qrterminal.GenerateHalfBlock(link, qrterminal.L, w.Console)
	w.Console.Printf("\n%s\n\nWaiting…\n", link)

	listening, stop := context.WithTimeout(ctx, patience)
	defer stop()
	err = chat.Listen(listening, bridge.InboxFunc(func(in bridge.Inbound) (toast string, err error) {
		if owner != 0 {
			return "", nil
		}
		seen = append(seen, in.ID)
		if bridge.Pairs(in, "/start "+code) {
			owner, err = strconv.ParseInt(in.Sender, 10, 64)
			stop()
		}
		return "", err
	}))
	if owner == 0 {
		return 0, nil, cmp.Or(err, ctx.Err(), errors.New("nobody opened the link in time; run `beckon setup` for a new one"))
	}
	return owner, seen, nil
}
