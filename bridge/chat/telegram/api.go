// Package telegram is the owner's DM on Telegram.
package telegram

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"beckon/bridge"
	"beckon/bridge/chat/internal/edits"
	"beckon/bridge/chat/internal/httpapi"
)

const (
	textLimit = 4096
	tapLife   = 150 * time.Second
)

// Chat is one bot's DM with its owner. It implements bridge.Chat, bridge.FileChat and bridge.TopicChat.
type Chat struct {
	token, apiURL string
	owner         int64
	log           *slog.Logger
	client        httpapi.Client
	edits         edits.Filter

	mu sync.Mutex
	// waiting holds the callers of CatchUp, and interrupt cuts short the long poll in flight.
	waiting   []chan struct{}
	interrupt context.CancelFunc
}

// New makes no request. The owner is 0 while the bot is being paired.
func New(token, apiURL string, owner int64, log *slog.Logger) (*Chat, error) {
	// The token becomes part of each URL.
	id, secret, ok := strings.Cut(token, ":")
	if !ok || secret == "" || !isNumber(id) || url.PathEscape(secret) != secret {
		return nil, errors.New("that is not a Telegram bot token, which looks like 123456789:AbC…; " +
			"copy it again from @BotFather")
	}
	return &Chat{
		token: token, apiURL: apiURL, owner: owner, log: log, client: httpapi.NewClient(), interrupt: func() {},
	}, nil
}

func isNumber(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// Info implements bridge.Chat.
func (c *Chat) Info() bridge.Info {
	bot, _, _ := strings.Cut(c.token, ":") // The bot's public id, which outlives a revoked token.
	info := bridge.Info{
		Name:        "Telegram",
		Address:     fmt.Sprintf("telegram:%s:%d", bot, c.owner),
		Limit:       textLimit,
		Fits:        fits,
		UploadLimit: uploadLimit,
		TapLife:     tapLife,
		Toasts:      true,
		Silence:     true,
	}
	if c.owner != 0 {
		info.Owner = strconv.FormatInt(c.owner, 10)
	}
	return info
}

// Check implements bridge.Chat. The name comes without its @.
func (c *Chat) Check(ctx context.Context) (string, error) {
	me, err := call[user](ctx, c, "getMe", nil, httpapi.Timeout)
	return me.Username, err
}

// transport adds what the library lacks: a context and the HTTP status.
type transport struct {
	ctx    context.Context
	client httpapi.Client
	status int
}

func (t *transport) Do(request *http.Request) (*http.Response, error) {
	response, err := t.client.Do(request.WithContext(t.ctx))
	if err == nil {
		t.status = response.StatusCode
	}
	return response, err
}

// call makes one request. Its error is built anew, because the library's contain the token.
func call[T any](
	ctx context.Context, c *Chat, method string, params tgbotapi.Params, timeout time.Duration,
	files ...tgbotapi.RequestFile,
) (result T, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	wire := &transport{ctx: ctx, client: c.client}
	bot := &tgbotapi.BotAPI{Token: c.token, Client: wire}
	bot.SetAPIEndpoint(strings.ReplaceAll(c.apiURL, "%", "%%") + "/bot%s/%s")

	response, err := request(bot, method, params, files)
	if err == nil && len(response.Result) > 0 {
		err = json.Unmarshal(response.Result, &result)
	}
	if err != nil {
		return result, fmt.Errorf("Telegram %s: %w", method, c.explain(err, wire.status))
	}
	return result, nil
}

func request(
	bot *tgbotapi.BotAPI, method string, params tgbotapi.Params, files []tgbotapi.RequestFile,
) (*tgbotapi.APIResponse, error) {
	if len(files) == 0 {
		return bot.MakeRequest(method, params)
	}
	response, err := bot.UploadFiles(method, params, files)
	if refusal, refused := errors.AsType[*tgbotapi.Error](err); refused {
		refusal.Code = response.ErrorCode // The library leaves it out for an upload.
	}
	return response, err
}

var (
	errNoTopic     = fmt.Errorf("%w: the topic is gone", bridge.ErrRejected)
	errNotModified = errors.New("message is not modified")
	errConflict    = errors.New("another request for updates has cut in")
)

func (c *Chat) secrets() []string {
	_, secret, _ := strings.Cut(c.token, ":")
	return []string{c.token, url.QueryEscape(c.token), secret}
}

func (c *Chat) explain(err error, status int) error {
	detail := httpapi.Detail(err, c.secrets()...)

	var api *tgbotapi.Error
	switch {
	case status == http.StatusRequestEntityTooLarge:
		return bridge.ErrTooLarge
	case !errors.As(err, &api) && status > http.StatusOK:
		return fmt.Errorf("HTTP %d", status)
	case api == nil:
		return errors.New(detail)
	case api.Code == 0 && detail == "":
		return errors.New("the response is not what Telegram would send")
	case api.Code == http.StatusTooManyRequests:
		return httpapi.RateLimited(float64(api.RetryAfter))
	case api.Code == http.StatusUnauthorized || api.Code == http.StatusNotFound:
		return fmt.Errorf("%w: the bot token was rejected (%d %s); "+
			"get the current one from @BotFather and run `beckon setup`",
			bridge.ErrFatal, api.Code, detail)
	case api.Code == http.StatusConflict && strings.Contains(detail, "webhook"):
		return fmt.Errorf("%w: this bot has a webhook, so its replies go elsewhere; "+
			"delete the webhook, or give beckon its own bot", bridge.ErrFatal)
	case api.Code == http.StatusConflict:
		return errConflict
	case api.Code == http.StatusForbidden || strings.Contains(detail, "chat not found"):
		return fmt.Errorf("%s; open the bot's chat in Telegram as its owner, and press Start or unblock it", detail)
	case strings.Contains(detail, "message is not modified"):
		return errNotModified
	case strings.Contains(detail, "message to edit not found") || strings.Contains(detail, "message can't be edited"):
		return bridge.ErrGone
	case strings.Contains(strings.ToLower(detail), "thread not found") || strings.Contains(detail, "TOPIC_"):
		return errNoTopic
	case strings.Contains(detail, "file is too big"):
		return fmt.Errorf("%w (Telegram lets a bot fetch at most 20 MB)", bridge.ErrTooLarge)
	case api.Code == http.StatusBadRequest && !strings.Contains(detail, "temporarily unavailable"):
		return fmt.Errorf("%w: %s", bridge.ErrRejected, detail)
	}
	return fmt.Errorf("%d %s", api.Code, detail)
}
