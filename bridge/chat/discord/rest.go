package discord

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/bwmarrin/discordgo"

	"beckon/bridge/chat/internal/httpapi"
)

// A request is one call of the REST API.
type request struct {
	// action names it in errors. Requests with the same action share a rate limit.
	action       string
	method, path string
	// body is sent as JSON, unless it is nil.
	body any
	// file, if set, is sent beside the body.
	file *discordgo.File
	// secret is a token in the path.
	secret string
}

// call makes one request. Its error is built anew, because the library's can contain a token.
func call[T any](ctx context.Context, c *Chat, r request) (result T, err error) {
	data, err := c.perform(ctx, r)
	if err == nil && len(data) > 0 {
		err = json.Unmarshal(data, &result)
	}
	if err != nil {
		return result, fmt.Errorf("Discord: %s: %w", r.action, c.explain(err, r.secret))
	}
	return result, nil
}

func (c *Chat) perform(ctx context.Context, r request) ([]byte, error) {
	address := discordgo.EndpointAPI + r.path
	if r.file == nil {
		ctx, cancel := context.WithTimeout(ctx, httpapi.Timeout)
		defer cancel()
		return c.session(ctx, r.action).Request(r.method, address, r.body)
	}
	kind, form, err := discordgo.MultipartBodyWithJSON(r.body, []*discordgo.File{r.file})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, httpapi.TransferTime(int64(len(form))))
	defer cancel()
	s := c.session(ctx, r.action)
	return s.RequestWithLockedBucket(r.method, address, kind, form, s.Ratelimiter.LockBucket(address), 0)
}

// session is for one request or one connection. A shared one would sleep through
// rate limits whatever the context says, and would keep a record for each tap.
func (c *Chat) session(ctx context.Context, action string) *discordgo.Session {
	s, _ := discordgo.New("Bot " + c.token) // It never fails.
	s.Client = &http.Client{Transport: transport{ctx: ctx, chat: c, action: action}}
	s.MaxRestRetries, s.ShouldRetryOnRateLimit, s.ShouldReconnectOnError = 0, false, false
	s.StateEnabled, s.Compress, s.SyncEvents = false, false, true
	s.LogLevel = discordgo.LogError - 1 // It would write to stderr.
	s.Identify.Intents = discordgo.IntentDirectMessages
	return s
}

// transport adds what the library lacks: another address, a context, and one type of error for every refusal.
type transport struct {
	ctx    context.Context
	chat   *Chat
	action string
}

func (t transport) RoundTrip(original *http.Request) (*http.Response, error) {
	route := strings.TrimPrefix(original.URL.String(), discordgo.EndpointDiscord+"api")
	address, err := url.Parse(t.chat.apiURL + route)
	if err != nil {
		return nil, err
	}
	if err := t.chat.pace.wait(t.ctx, t.action); err != nil {
		return nil, err
	}
	moved := original.Clone(t.ctx)
	moved.URL, moved.Host = address, address.Host
	response, err := t.chat.client.Do(moved)
	if err != nil {
		return nil, err
	}
	if response.Header.Get("X-RateLimit-Remaining") == "0" {
		t.chat.pace.hold(t.action, headerSeconds(response, "X-RateLimit-Reset-After"))
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response, nil
	}
	defer response.Body.Close()
	refused := readRefusal(response)
	t.chat.pace.hold(t.action, refused.pause)
	if refused.Global {
		t.chat.pace.hold(anyAction, refused.pause)
	}
	return nil, refused
}
