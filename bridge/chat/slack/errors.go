package slack

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	slackapi "github.com/slack-go/slack"

	"beckon/bridge"
	"beckon/bridge/chat/internal/httpapi"
)

const (
	findBotToken = "copy the Bot User OAuth Token from the app's OAuth & Permissions page"
	findAppToken = "generate an app-level token with the scope connections:write on the app's Basic Information page"
)

var (
	// errIncomplete covers `ok` false with no reason, which the library takes for success.
	errIncomplete = errors.New("the response is not what Slack would send")
	errNoDM       = errors.New("the bot cannot have a DM with that member")
)

// explain builds the error anew, so that nothing in its chain holds a token or a socket's address.
func (c *Chat) explain(method string, err error) error {
	if err == nil {
		return nil
	}
	limit, limited := errors.AsType[*slackapi.RateLimitedError](err)
	status, _ := errors.AsType[slackapi.StatusCodeError](err)
	refusal, refused := errors.AsType[slackapi.SlackErrorResponse](err)
	switch {
	case limited:
		err = httpapi.RateLimited(limit.RetryAfter.Seconds())
	case status.Code == http.StatusTooManyRequests:
		err = httpapi.RateLimited(0)
	case status.Code == http.StatusRequestEntityTooLarge:
		err = fmt.Errorf("%w: %w", bridge.ErrRejected, bridge.ErrTooLarge)
	case status.Code != 0:
		err = fmt.Errorf("HTTP %d", status.Code)
	case refused:
		err = meaning(method, httpapi.Detail(refusal, c.botToken, c.appToken))
	default:
		err = errors.New(httpapi.Detail(err, c.botToken, c.appToken))
	}
	return fmt.Errorf("Slack %s: %w", method, err)
}

// meaning says what follows from one of Slack's error codes.
func meaning(method, code string) error {
	if err := fileMeaning(code); err != nil && strings.HasPrefix(method, "files.") {
		return err
	}
	token, fix := "bot token", findBotToken
	if method == openSocket {
		token, fix = "app token", findAppToken
	} else if code == "missing_scope" {
		fix = "give the bot the scopes chat:write, im:write and im:history, reinstall the app"
	}
	switch code {
	case "invalid_auth", "not_authed", "token_revoked", "token_expired", "account_inactive",
		"not_allowed_token_type", "missing_scope":
		return fmt.Errorf("%w: the %s was rejected (%s); %s, and run `beckon setup slack`",
			bridge.ErrFatal, token, code, fix)
	case "messages_tab_disabled":
		return fmt.Errorf("%w: the app's DM is switched off (%s); "+
			"on its App Home page, turn on the Messages Tab and let users send messages", bridge.ErrFatal, code)
	case "channel_not_found":
		return fmt.Errorf("%w: the DM with the owner cannot be found (%s); run `beckon setup slack` to pair again",
			bridge.ErrFatal, code)
	case "user_not_found", "user_not_visible", "user_disabled", "cannot_dm_bot":
		return fmt.Errorf("%w (%s)", errNoDM, code)
	case "message_not_found", "thread_not_found", "cant_update_message", "edit_window_closed":
		return bridge.ErrGone
	case "invalid_blocks", "invalid_blocks_format", "msg_too_long", "msg_blocks_too_long", "no_text":
		return fmt.Errorf("%w: %s", bridge.ErrRejected, code)
	case "ratelimited", "rate_limited":
		return httpapi.RateLimited(0)
	}
	return errors.New(code)
}
