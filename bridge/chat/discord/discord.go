// Package discord is the owner's DM on Discord.
package discord

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"beckon/bridge"
	"beckon/bridge/chat/internal/edits"
	"beckon/bridge/chat/internal/httpapi"
	"beckon/bridge/chat/internal/live"
	"beckon/internal/sys/text"
)

const textLimit = 2000

// Chat is one bot's DM with its owner. It implements bridge.Chat and bridge.FileChat.
type Chat struct {
	token, apiURL string
	owner         snowflake
	log           *slog.Logger
	client        httpapi.Client
	listener      *live.Listener
	edits         edits.Filter
	// missedEdits is set from the start of a session until history has been searched for edits.
	missedEdits atomic.Bool

	pace                       pace
	logins                     budget
	openTimeout, answerTimeout time.Duration

	mu sync.Mutex
	// self is the bot's id. It is empty until the Gateway tells it, if the token does not.
	self snowflake
	// pinned is the id of the DM with the owner, once it has been opened.
	pinned snowflake
}

// New makes no request. The owner is empty while the bot is being paired.
func New(token, apiURL, owner string, log *slog.Logger) (*Chat, error) {
	token = strings.TrimPrefix(strings.TrimSpace(token), "Bot ")
	if token == "" || strings.ContainsFunc(token, func(r rune) bool { return r < ' ' || r > '~' }) {
		return nil, errors.New("that is not a Discord bot token; " + getToken)
	}
	c := &Chat{
		token:         token,
		apiURL:        strings.TrimRight(apiURL, "/"),
		owner:         snowflake(owner),
		log:           log,
		client:        httpapi.NewClient(),
		self:          botOf(token),
		logins:        budget{burst: loginBurst},
		openTimeout:   openTimeout,
		answerTimeout: answerTimeout,
	}
	c.listener = live.New(source{c})
	return c, nil
}

// botOf reads the bot's public id, which starts each of its tokens and so outlives a reset.
func botOf(token string) snowflake {
	first, _, dotted := strings.Cut(token, ".")
	id, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(first, "="))
	if _, notNumber := strconv.ParseUint(string(id), 10, 64); !dotted || err != nil || notNumber != nil {
		return ""
	}
	return snowflake(id)
}

func digest(s string, length int) string {
	sum := sha256.Sum256([]byte(s))
	return hex.EncodeToString(sum[:])[:length]
}

// Info implements bridge.Chat. A tap is lost as soon as the socket is down.
func (c *Chat) Info() bridge.Info {
	bot := string(botOf(c.token))
	if bot == "" {
		bot = digest(c.token, 8)
	}
	return bridge.Info{
		Name:        "Discord",
		Address:     fmt.Sprintf("discord:%s:%s", bot, c.owner),
		Owner:       string(c.owner),
		Limit:       textLimit,
		Size:        func(s string) int { return text.Len(escape(s, "")) },
		Fits:        func(m bridge.Message) bool { return text.Len(markdown(m)) <= textLimit },
		UploadLimit: uploadLimit,
		TapLife:     time.Second,
		Silence:     true,
		History:     true,
	}
}

// Check implements bridge.Chat.
func (c *Chat) Check(ctx context.Context) (string, error) {
	me, err := call[user](ctx, c, request{action: "check the token", method: http.MethodGet, path: "users/@me"})
	return me.Username, err
}

// InviteURL returns the link that adds the bot to a server, with no permissions there.
// Discord allows a DM only between those who share a server.
func (c *Chat) InviteURL(ctx context.Context) (string, error) {
	app, err := call[object](ctx, c, request{
		action: "find the application", method: http.MethodGet, path: "applications/@me",
	})
	if err != nil {
		return "", err
	}
	return "https://discord.com/oauth2/authorize?client_id=" + url.QueryEscape(string(app.ID)) +
		"&scope=bot&permissions=0", nil
}

// Listen implements bridge.Chat.
func (c *Chat) Listen(ctx context.Context, inbox bridge.Inbox) error {
	c.client.Reset()
	return c.listener.Listen(ctx, inbox)
}

// CatchUp implements bridge.Chat.
func (c *Chat) CatchUp(ctx context.Context) error { return c.listener.CatchUp(ctx) }

// source implements live.Source, which is no part of Chat's own API.
type source struct{ *Chat }

func (c *Chat) isSelf(u user) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.self != "" {
		return u.ID == c.self
	}
	return u.Bot && u.ID != c.owner
}

func (c *Chat) setSelf(id snowflake) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.self = id
}
