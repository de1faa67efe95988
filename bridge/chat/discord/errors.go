package discord

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"

	"beckon/bridge"
	"beckon/bridge/chat/internal/httpapi"
)

const getToken = "get a new one with Reset Token on the application's Bot page at " +
	"https://discord.com/developers/applications"

// The codes that the library has no name for.
const (
	codeEditCap        = 30046
	codeLargeRequest   = 40005
	codeInvalidUser    = 50033
	codeLargeFile      = 50045
	codeNoSharedServer = 50278
)

var (
	errNoChannel    = errors.New("the DM's channel is gone, and will be opened again")
	errNoMessage    = errors.New("there is no such message")
	errAcknowledged = errors.New("the tap was already acknowledged")
	// errUnreachable is not fatal: the owner mends it in Discord, and then needs no restart.
	errUnreachable = errors.New("the bot may not write to its owner")
)

// A refusal is a response that is no success.
type refusal struct {
	Code       int     `json:"code"`
	Message    string  `json:"message"`
	RetryAfter float64 `json:"retry_after"`
	// Global means that the pause is for every action.
	Global bool `json:"global"`

	status int
	// pause is set for a rate limit.
	pause time.Duration
}

func (r *refusal) Error() string {
	if r.Message == "" {
		return fmt.Sprintf("HTTP %d", r.status)
	}
	return fmt.Sprintf("HTTP %d, code %d: %s", r.status, r.Code, r.Message)
}

func readRefusal(response *http.Response) *refusal {
	r := &refusal{status: response.StatusCode}
	// The proxy in front of Discord answers in HTML, and limits the whole address.
	r.Global = json.NewDecoder(response.Body).Decode(r) != nil || r.Global
	if r.status == http.StatusTooManyRequests {
		r.pause = cmp.Or(httpapi.Pause(r.RetryAfter), headerSeconds(response, "Retry-After"), 5*time.Second)
	}
	return r
}

func headerSeconds(response *http.Response, name string) time.Duration {
	n, _ := strconv.ParseFloat(response.Header.Get(name), 64) // Without it there is no pause.
	return httpapi.Pause(n)
}

// explain says what an error of the library's means for the router and for the owner.
// It wraps none of them, since they hold the request and so its tokens.
func (c *Chat) explain(err error, secrets ...string) error {
	detail := httpapi.Detail(err, append(secrets, c.token)...)
	if limit, ok := errors.AsType[*bridge.RateLimitError](err); ok {
		return limit
	}
	if closed, ok := errors.AsType[*websocket.CloseError](err); ok {
		return explainClose(closed.Code, detail)
	}
	if refused, ok := errors.AsType[*refusal](err); ok {
		if refused.Code == discordgo.ErrCodeUnknownChannel {
			c.pin("")
		}
		return refused.explain(detail)
	}
	return errors.New(detail)
}

func (r *refusal) explain(detail string) error {
	switch r.status {
	case http.StatusTooManyRequests:
		return &bridge.RateLimitError{RetryAfter: r.pause}
	case http.StatusUnauthorized:
		return tokenRejected(detail)
	}
	switch r.Code {
	case discordgo.ErrCodeCannotSendMessagesToThisUser, codeNoSharedServer, discordgo.ErrCodeMissingAccess:
		return fmt.Errorf("%w (%s); add it to a server that you are in, "+
			"allow direct messages from that server's members, and unblock it", errUnreachable, detail)
	case discordgo.ErrCodeUnknownUser, codeInvalidUser:
		return fatal("discord.owner is not the id of a person", detail, "run `beckon setup`")
	case discordgo.ErrCodeUnknownChannel:
		return errNoChannel
	case discordgo.ErrCodeUnknownMessage, discordgo.ErrCodeCannotEditFromAnotherUser:
		return errNoMessage
	case discordgo.ErrCodeInteractionHasAlreadyBeenAcknowledged:
		return errAcknowledged
	case discordgo.ErrCodeOpeningDirectMessagesTooFast, codeEditCap:
		return errors.New(detail)
	}
	if r.status == http.StatusRequestEntityTooLarge || r.Code == codeLargeRequest || r.Code == codeLargeFile {
		return fmt.Errorf("%w: %w (%s)", bridge.ErrRejected, bridge.ErrTooLarge, detail)
	}
	if r.status == http.StatusBadRequest {
		return fmt.Errorf("%w: %s", bridge.ErrRejected, detail)
	}
	return errors.New(detail)
}

func explainClose(code int, detail string) error {
	switch code {
	case 4004:
		return tokenRejected(detail)
	case 4010, 4011:
		return fatal("the bot is in too many servers for one connection", detail, "give beckon its own bot")
	case 4012, 4013:
		return fatal("Discord no longer accepts the way that beckon connects", detail, "update beckon")
	case 4014:
		return fatal("the bot may not receive direct messages", detail,
			"check the intents on the application's Bot page at https://discord.com/developers/applications, "+
				"or give beckon a new bot")
	}
	return errors.New(detail)
}

func tokenRejected(detail string) error {
	return fatal("the bot token was rejected", detail, getToken+", and run `beckon setup`")
}

func fatal(problem, detail, fix string) error {
	return fmt.Errorf("%w: %s (%s); %s", bridge.ErrFatal, problem, detail, fix)
}
