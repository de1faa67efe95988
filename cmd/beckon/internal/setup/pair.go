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
	"beckon/cards"
	"beckon/config"
)

// bot is a set of tokens that the platform has accepted.
type bot struct {
	tokens   []string
	name     string
	unpaired bridge.Chat
	// pasted has the tokens that are not in the config yet.
	pasted []config.Setting
}

// pair leaves the platform's table in the config with working tokens and an owner.
func (w Wizard) pair(ctx context.Context, store *cards.Store, p platform) error {
	p.apiURL = cmp.Or(w.APIURL, p.apiURL)
	b, err := w.checkedBot(ctx, p)
	if err != nil {
		return err
	}
	w.Console.Printf("That works: this is %s.\n", b.name)

	owner, seen := p.owner, []string(nil)
	if owner != "" && (len(b.pasted) == 0 || w.wasServed(store, p, b)) {
		// Listening for a code would use up the replies that the platform holds for this bot.
		w.Console.Printf("It is already paired. To pair again, remove `owner` from %s.\n", w.Paths.Config)
	} else if owner, seen, err = w.awaitOwner(ctx, p, b); err != nil {
		return err
	}
	settings := append(slices.Clone(b.pasted), config.Setting{Key: "owner", Value: owner})
	if w.APIURL != "" {
		settings = append(settings, config.Setting{Key: "api_url", Value: w.APIURL})
	}
	if err := config.Save(w.Paths.Config, p.table(), settings...); err != nil {
		return err
	}
	w.Console.Printf("Only %s user %s can answer. Saved in %s.\n", p.name, owner, w.Paths.Config)

	chat, err := p.open(b.tokens, p.apiURL, owner, w.Log)
	if err != nil {
		return err
	}
	// The platform will hand some of these over again, and none of them is a reply.
	return store.Update(func(tx *cards.Tx) error {
		for _, event := range seen {
			tx.FirstSight(chat.Info().Address, event)
		}
		return nil
	})
}

// wasServed reports whether new tokens are for the bot that was already in use.
func (w Wizard) wasServed(store *cards.Store, p platform, b bot) (served bool) {
	if chat, err := p.open(b.tokens, p.apiURL, p.owner, w.Log); err == nil {
		_ = store.View(func(tx *cards.Tx) error { // A fault in the store shows at the next step.
			served = !tx.Link(chat.Info().Address).Since.IsZero()
			return nil
		})
	}
	return served
}

// checkedBot tries the configured tokens, and asks for others until the platform accepts them.
func (w Wizard) checkedBot(ctx context.Context, p platform) (b bot, err error) {
	check := func() (retry bool, err error) {
		if b.unpaired, err = p.open(b.tokens, p.apiURL, "", w.Log); err != nil {
			return true, err
		}
		b.name, err = b.unpaired.Check(ctx)
		return errors.Is(err, bridge.ErrFatal), err
	}
	keptElsewhere := func(t token) bool { return t.secret.IsSet() && !t.secret.IsInline() }
	var (
		retry   bool
		problem error
	)
	if b.tokens, err = p.reveal(); err == nil {
		if retry, problem = check(); !retry || slices.ContainsFunc(p.tokens, keptElsewhere) {
			return b, problem
		}
		w.Console.Printf("The token in %s does not work.\n", w.Paths.Config)
	} else if slices.ContainsFunc(p.tokens, keptElsewhere) {
		return b, err
	}

	w.Console.Printf("%s\n", p.guide)
	for {
		b = bot{}
		for _, t := range p.tokens {
			secret, err := w.Console.AskSecret(ctx, "Paste the "+t.label+": ")
			if errors.Is(err, io.EOF) {
				return b, cmp.Or(problem, fmt.Errorf("no token was given; run `beckon setup %s` in a terminal, and paste it", p.table()))
			} else if err != nil {
				return b, err
			}
			b.tokens, b.pasted = append(b.tokens, secret), append(b.pasted, config.Setting{Key: t.key, Value: secret})
		}
		if retry, problem = check(); !retry {
			return b, problem
		}
		w.Console.Printf("That does not work: %v\n", problem)
	}
}

// awaitOwner makes the owner whoever sends a one-time code that only this terminal shows.
// It also returns the ids of the events up to then.
func (w Wizard) awaitOwner(ctx context.Context, p platform, b bot) (owner string, seen []string, err error) {
	const codeLen = 10 // 50 bits, and short enough to type on a phone.
	w.Console.Printf("\n")
	phrase, err := p.invite(ctx, w.Console, b, rand.Text()[:codeLen])
	if err != nil {
		return "", nil, err
	}
	w.Console.Printf("\nWhoever does so becomes the owner, so do not share it. Waiting…\n")

	listening, stop := context.WithTimeout(ctx, patience)
	defer stop()
	var mu sync.Mutex
	err = b.unpaired.Listen(listening, bridge.InboxFunc(func(in bridge.Inbound) (toast string, err error) {
		mu.Lock()
		defer mu.Unlock()
		if owner != "" {
			return "", nil
		}
		if seen = append(seen, in.ID); bridge.Pairs(in, phrase) {
			owner = in.Sender
			stop()
		}
		return "", nil
	}))
	if owner == "" {
		return "", nil, cmp.Or(err, ctx.Err(), fmt.Errorf("nobody sent the code in time; run `beckon setup %s` for a new one", p.table()))
	}
	return owner, seen, nil
}
