package setup

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"slices"
	"strconv"
	"strings"

	"github.com/mdp/qrterminal/v3"

	"beckon/bridge"
	"beckon/bridge/chat/discord"
	"beckon/bridge/chat/slack"
	"beckon/bridge/chat/telegram"
	"beckon/config"
)

// A platform is one chat's table in the config, and all that differs in setting it up.
type platform struct {
	name          string
	tokens        []token
	owner, apiURL string
	// guide says how to get the tokens.
	guide string
	open  func(tokens []string, apiURL, owner string, log *slog.Logger) (bridge.Chat, error)
	// invite shows how to reach the bot, and returns the text that then proves who the owner is.
	invite func(ctx context.Context, out io.Writer, b bot, code string) (phrase string, err error)
}

type token struct {
	key, label string
	secret     config.Secret
}

func platformsOf(cfg config.Config) []platform {
	telegramOwner := ""
	if cfg.Telegram.Owner != 0 {
		telegramOwner = strconv.FormatInt(cfg.Telegram.Owner, 10)
	}
	return []platform{{
		name: "Telegram", owner: telegramOwner, apiURL: cfg.Telegram.APIURL,
		tokens: []token{{"token", "token", cfg.Telegram.Token}},
		guide:  "In Telegram, send /newbot to @BotFather (https://t.me/BotFather). It answers with a token.",
		open:   openTelegram, invite: inviteToTelegram,
	}, {
		name: "Discord", owner: cfg.Discord.Owner, apiURL: cfg.Discord.APIURL,
		tokens: []token{{"token", "token", cfg.Discord.Token}},
		guide: `1. At https://discord.com/developers/applications, choose New Application.
2. On its Installation page, set Install Link to None. On its Bot page, switch Public Bot off.
3. On the Bot page, press Reset Token. It needs no intents, and no Interactions Endpoint URL.`,
		open: func(tokens []string, apiURL, owner string, log *slog.Logger) (bridge.Chat, error) {
			return discord.New(tokens[0], apiURL, owner, log)
		},
		invite: inviteToDiscord,
	}, {
		name: "Slack", owner: cfg.Slack.Owner, apiURL: cfg.Slack.APIURL,
		tokens: []token{{"bot_token", "bot token (xoxb-…)", cfg.Slack.BotToken}, {"app_token", "app-level token (xapp-…)", cfg.Slack.AppToken}},
		guide: "1. At https://api.slack.com/apps, choose Create New App, then From a manifest, and paste this:\n\n" + slack.Manifest + `
2. Under Install App, install it to your workspace. That gives the bot token.
3. Under Basic Information, generate an app-level token with the scope connections:write.`,
		open: func(tokens []string, apiURL, owner string, log *slog.Logger) (bridge.Chat, error) {
			return slack.New(tokens[0], tokens[1], apiURL, owner, log)
		},
		invite: inviteToSlack,
	}}
}

func (p platform) table() string { return strings.ToLower(p.name) }

func (p platform) hasToken() bool {
	return slices.ContainsFunc(p.tokens, func(t token) bool { return t.secret.IsSet() })
}

func (p platform) reveal() (tokens []string, err error) {
	for _, t := range p.tokens {
		secret, err := t.secret.Reveal()
		if err != nil {
			return nil, err
		}
		tokens = append(tokens, secret)
	}
	return tokens, nil
}

// chat opens the platform as it is configured. It makes no request.
func (p platform) chat(log *slog.Logger) (bridge.Chat, error) {
	tokens, err := p.reveal()
	if err != nil {
		return nil, err
	}
	return p.open(tokens, p.apiURL, p.owner, log)
}

func openTelegram(tokens []string, apiURL, owner string, log *slog.Logger) (bridge.Chat, error) {
	id, _ := strconv.ParseInt(owner, 10, 64) // It is a number, or empty for none.
	return telegram.New(tokens[0], apiURL, id, log)
}

func inviteToTelegram(_ context.Context, out io.Writer, b bot, code string) (string, error) {
	link := fmt.Sprintf("https://t.me/%s?start=%s", b.name, code)
	fmt.Fprint(out, "Scan this with your phone, or open the link, and press Start.\n\n")
	qrterminal.GenerateHalfBlock(link, qrterminal.L, out)
	fmt.Fprintf(out, "\n%s\n", link)
	return "/start " + code, nil
}

func inviteToDiscord(ctx context.Context, out io.Writer, b bot, code string) (string, error) {
	link, err := b.unpaired.(*discord.Chat).InviteURL(ctx)
	if err != nil {
		return "", err
	}
	fmt.Fprintf(out, "A bot can write only to people who share a server with it. Add it to one of yours:\n\n%s\n\n"+
		"Then click %s in that server's member list, and send it this code as a direct message: %s\n", link, b.name, code)
	return code, nil
}

func inviteToSlack(_ context.Context, out io.Writer, b bot, code string) (string, error) {
	fmt.Fprintf(out, "In Slack, open %s under Apps, and send this code in its Messages tab: %s\n", b.name, code)
	return code, nil
}
