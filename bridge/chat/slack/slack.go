// Package slack is the owner's DM on Slack, reached through the Web API and Socket Mode.
package slack

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/slack-go/slack/slackutilsx"

	"beckon/bridge"
	"beckon/bridge/chat/internal/edits"
	"beckon/bridge/chat/internal/httpapi"
	"beckon/bridge/chat/internal/live"
)

// Chat is one app's DM with its owner. It implements bridge.Chat and bridge.FileChat.
type Chat struct {
	botToken, appToken string
	apiURL, owner      string
	log                *slog.Logger
	connections        httpapi.Client
	web                doer
	listener           *live.Listener
	reads              requestQueue
	edits              edits.Filter

	mu  sync.Mutex
	bot identity
	// dms has the channel of the DM with each member that it was opened for.
	dms map[string]string
	// hungUp is when our own latest connections ended.
	hungUp []time.Time
}

// New makes no request. The owner is "" while the app is being paired.
func New(botToken, appToken, apiURL, owner string, log *slog.Logger) (*Chat, error) {
	switch {
	case isToken(botToken, "xapp-") && isToken(appToken, "xoxb-"):
		return nil, errors.New("the Slack tokens are swapped: " +
			"the bot token starts with xoxb-, and the app token with xapp-")
	case !isToken(botToken, "xoxb-"):
		return nil, errors.New("that is not a Slack bot token, which starts with xoxb-; " + findBotToken)
	case !isToken(appToken, "xapp-"):
		return nil, errors.New("that is not a Slack app token, which starts with xapp-; " + findAppToken)
	}
	c := &Chat{
		botToken: botToken, appToken: appToken, apiURL: strings.TrimRight(apiURL, "/") + "/", owner: owner, log: log,
		connections: httpapi.NewClient(), reads: requestQueue{turn: make(chan struct{}, 1)}, dms: map[string]string{},
	}
	c.web, c.listener = timed(c.connections, httpapi.Timeout), live.New(source{c})
	return c, nil
}

func isToken(s, prefix string) bool {
	secret, ok := strings.CutPrefix(s, prefix)
	return ok && secret != "" && url.QueryEscape(secret) == secret
}

// Info implements bridge.Chat.
func (c *Chat) Info() bridge.Info {
	return bridge.Info{
		Name:        "Slack",
		Address:     "slack:" + c.appID() + ":" + c.owner,
		Owner:       c.owner,
		Limit:       textLimit,
		Size:        func(s string) int { return len(slackutilsx.EscapeMessage(s)) },
		Fits:        fits,
		UploadLimit: uploadLimit,
		TapLife:     time.Second,
		History:     true,
	}
}

// appID prefers the app's public id, as in xapp-1-A0123-4567-secret, since that outlives a revoked token.
func (c *Chat) appID() string {
	if parts := strings.Split(c.appToken, "-"); len(parts) == 5 && strings.HasPrefix(parts[2], "A") {
		return parts[2]
	}
	sum := sha256.Sum256([]byte(c.botToken))
	return fmt.Sprintf("%x", sum[:6])
}

// Check implements bridge.Chat. It asks for a socket's address, and leaves it unused.
func (c *Chat) Check(ctx context.Context) (string, error) {
	bot, err := c.identify(ctx)
	if err != nil {
		return "", err
	}
	_, address, err := c.client(c.web).StartSocketModeContext(ctx)
	if err == nil && address == "" {
		err = errIncomplete
	}
	if err != nil {
		return "", c.explain(openSocket, err)
	}
	return bot.name, nil
}

// Listen implements bridge.Chat.
func (c *Chat) Listen(ctx context.Context, inbox bridge.Inbox) error {
	c.connections.Reset()
	return c.listener.Listen(ctx, inbox)
}

// CatchUp implements bridge.Chat.
func (c *Chat) CatchUp(ctx context.Context) error { return c.listener.CatchUp(ctx) }

// source keeps the methods of live.Source out of Chat's own API.
type source struct{ *Chat }
