package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"beckon/bridge"
	"beckon/bridge/chat"
	"beckon/cards"
	"beckon/config"
)

// bot is a set of tokens that the platform has accepted.
type bot struct {
	chat.Bot
	tokens []string
	apiURL string
	// pasted has the tokens that are not in the config yet.
	pasted []config.Setting
}

func (b bot) login(owner string) chat.Login {
	return chat.Login{Tokens: b.tokens, APIURL: b.apiURL, Owner: owner}
}

// pair leaves the platform's table in the config with working tokens and an owner.
func (w Wizard) pair(ctx context.Context, store *cards.Store, p chat.Platform) error {
	b, err := w.checkedBot(ctx, p)
	if err != nil {
		return err
	}
	w.Console.Printf("That works: this is %s.\n", b.Name)

	owner := w.Config.Chat(p.Table).Owner
	var seen []string
	if owner != "" && (len(b.pasted) == 0 || w.wasServed(store, p, b.login(owner))) {
		// Listening for a code would use up the replies that the platform holds for this bot.
		w.Console.Printf("It is already paired. To pair again, remove `owner` from %s.\n", w.Paths.Config)
	} else {
		owner, seen, err = w.awaitOwner(ctx, p, b)
		if err != nil {
			return err
		}
	}
	settings := append(slices.Clone(b.pasted), config.Setting{Key: "owner", Value: owner})
	if w.APIURL != "" {
		settings = append(settings, config.Setting{Key: "api_url", Value: w.APIURL})
	}
	if err := config.Save(w.Paths.Config, p.Table.Name, settings...); err != nil {
		return err
	}
	w.Console.Printf("Only %s user %s can answer. Saved in %s.\n", p.Name, owner, w.Paths.Config)

	paired, err := p.Open(b.login(owner), w.Log)
	if err != nil {
		return err
	}
	// The platform will hand some of these over again, and none of them is a reply.
	return store.Update(func(tx *cards.Tx) error {
		for _, event := range seen {
			bridge.Extend(tx).FirstSight(paired.Info().Address, event)
		}
		return nil
	})
}

// wasServed reports whether new tokens are for the bot that was already in use.
func (w Wizard) wasServed(store *cards.Store, p chat.Platform, login chat.Login) (served bool) {
	if paired, err := p.Open(login, w.Log); err == nil {
		_ = store.View(func(tx *cards.Tx) error { // A fault in the store shows at the next step.
			served = !bridge.Extend(tx).Link(paired.Info().Address).Since.IsZero()
			return nil
		})
	}
	return served
}

// checkedBot tries the configured tokens, and asks for others until the platform accepts them.
func (w Wizard) checkedBot(ctx context.Context, p chat.Platform) (bot, error) {
	settings := w.Config.Chat(p.Table)
	b := bot{apiURL: cmp.Or(w.APIURL, settings.APIURL)}
	// Pasting cannot mend a token that is in a variable or a file.
	keptElsewhere := slices.ContainsFunc(settings.Tokens, func(s config.Secret) bool {
		return s.IsSet() && !s.IsInline()
	})
	tokens, err := settings.Reveal()
	if err != nil && keptElsewhere {
		return b, err
	}
	var refusal error
	if err == nil {
		b.tokens = tokens
		refused, err := w.check(ctx, p, &b)
		if !refused || keptElsewhere {
			return b, err
		}
		refusal = err
		w.Console.Printf("The token in %s does not work.\n", w.Paths.Config)
	}

	w.Console.Printf("%s\n", p.Guide)
	for {
		err := w.askTokens(ctx, p, &b)
		switch {
		case errors.Is(err, io.EOF) && refusal != nil:
			return b, refusal
		case errors.Is(err, io.EOF):
			return b, fmt.Errorf("no token was given; run `beckon setup %s` in a terminal, and paste it", p.Table.Name)
		case err != nil:
			return b, err
		}
		refused, err := w.check(ctx, p, &b)
		if !refused {
			return b, err
		}
		refusal = err
		w.Console.Printf("That does not work: %v\n", refusal)
	}
}

// askTokens replaces the bot's tokens with those that the person pastes.
func (w Wizard) askTokens(ctx context.Context, p chat.Platform, b *bot) error {
	b.tokens, b.pasted = nil, nil
	for _, key := range p.Table.Tokens {
		token, err := w.Console.AskSecret(ctx, "Paste the "+key.Label+": ")
		if err != nil {
			return err
		}
		b.tokens = append(b.tokens, token)
		b.pasted = append(b.pasted, config.Setting{Key: key.Key, Value: token})
	}
	return nil
}

// check opens the bot and learns its name. Refused means that the error is the tokens', so others may work.
func (w Wizard) check(ctx context.Context, p chat.Platform, b *bot) (refused bool, err error) {
	b.Chat, err = p.Open(b.login(""), w.Log)
	if err != nil {
		return true, err
	}
	b.Name, err = b.Chat.Check(ctx)
	return errors.Is(err, bridge.ErrFatal), err
}
