package slack

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	slackapi "github.com/slack-go/slack"

	"beckon/bridge"
	"beckon/bridge/chat/internal/httpapi"
)

const openSocket = "apps.connections.open"

// doer is an HTTP client, as the library sees one.
type doer func(*http.Request) (*http.Response, error)

func (d doer) Do(request *http.Request) (*http.Response, error) { return d(request) }

// timed reads each response within a time limit, since the library's requests have none.
func timed(client httpapi.Client, timeout time.Duration) doer {
	return func(request *http.Request) (*http.Response, error) {
		ctx, cancel := context.WithTimeout(request.Context(), timeout)
		defer cancel()
		response, err := client.Do(request.WithContext(ctx))
		if err != nil {
			return nil, err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if err != nil {
			return nil, err
		}
		whole := *response
		whole.Body = io.NopCloser(bytes.NewReader(body))
		return &whole, nil
	}
}

func (c *Chat) client(web doer) *slackapi.Client {
	return slackapi.New(c.botToken, slackapi.OptionAppLevelToken(c.appToken), slackapi.OptionAPIURL(c.apiURL),
		slackapi.OptionHTTPClient(web))
}

// call is for results that hold messages. The library's types lack fields
// that say who really sent one, and let one odd message spoil a whole page.
func call[T any](ctx context.Context, c *Chat, method string, params url.Values) (result T, err error) {
	body, err := c.post(ctx, method, params)
	if err == nil {
		err = json.Unmarshal(body, &result)
	}
	return result, c.explain(method, err)
}

// post fails with the same errors as the library does.
func (c *Chat) post(ctx context.Context, method string, params url.Values) ([]byte, error) {
	params.Set("token", c.botToken)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.apiURL+method,
		strings.NewReader(params.Encode()))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := c.web(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)

	var outcome slackapi.SlackResponse
	switch {
	case response.StatusCode == http.StatusTooManyRequests:
		seconds, _ := strconv.Atoi(response.Header.Get("Retry-After")) // Without one, the shortest pause applies.
		return nil, &slackapi.RateLimitedError{RetryAfter: time.Duration(seconds) * time.Second}
	case response.StatusCode != http.StatusOK:
		return nil, slackapi.StatusCodeError{Code: response.StatusCode}
	case err != nil:
		return nil, err
	case json.Unmarshal(body, &outcome) != nil || !outcome.Ok && outcome.Err() == nil:
		return nil, errIncomplete
	}
	return body, outcome.Err()
}

// A requestQueue lets requests through one at a time, and none during a rate limit.
type requestQueue struct {
	turn chan struct{}
	// opens belongs to whoever has the turn.
	opens time.Time
}

// pass waits out a rate limit and repeats the request. If it gave up, a
// reading that needs more requests than the limit allows would never finish.
func (t *requestQueue) pass(ctx context.Context, request func() error) error {
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for {
		select {
		case <-time.After(time.Until(t.opens)):
		case <-ctx.Done():
			return ctx.Err()
		}
		err := request()
		limit, limited := errors.AsType[*bridge.RateLimitError](err)
		if !limited {
			return err
		}
		t.opens = time.Now().Add(limit.RetryAfter)
	}
}
