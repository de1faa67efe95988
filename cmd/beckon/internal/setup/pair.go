package setup

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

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

// awaitOwner makes the owner whoever sends a one-time code that only this terminal shows.
// It also returns the ids of the events up to then.
func (w Wizard) awaitOwner(ctx context.Context, p chat.Platform, b bot) (owner string, seen []string, err error) {
	const codeLen = 10 // 50 bits, and short enough to type on a phone.
	w.Console.Printf("\n")
	phrase, err := p.Invite(ctx, w.Console, b.Bot, rand.Text()[:codeLen])
	if err != nil {
		return "", nil, err
	}
	w.Console.Printf("\nWhoever does so becomes the owner, so do not share it. Waiting…\n")

	listening, stop := context.WithTimeout(ctx, phoneTimeout)
	defer stop()
	var mu sync.Mutex
	err = b.Chat.Listen(listening, bridge.InboxFunc(func(in bridge.Inbound) (toast string, err error) {
		mu.Lock()
		defer mu.Unlock()
		if owner != "" {
			return "", nil
		}
		seen = append(seen, in.ID)
		if bridge.Pairs(in, phrase) {
			owner = in.Sender
			stop()
		}
		return "", nil
	}))
	switch {
	case owner != "":
		return owner, seen, nil
	case err != nil:
		return "", nil, err
	case ctx.Err() != nil:
		return "", nil, ctx.Err()
	}
	return "", nil, fmt.Errorf("nobody sent the code in time; run `beckon setup %s` for a new one", p.Table.Name)
}
