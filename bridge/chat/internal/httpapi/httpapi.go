// Package httpapi is how every platform's web API is called: within what limits, and how a failure is worded.
package httpapi

import (
	"errors"
	"net/http"
	"net/url"
	"time"

	"beckon/bridge"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

const (
	// Timeout is for a request that the platform should answer at once.
	Timeout = 15 * time.Second
	// MaxResponse is twice a full page of the longest messages.
	MaxResponse = 16 << 20
)

// Client is one chat's connections. It follows no redirect, which would take the token along.
type Client struct {
	transport *http.Transport
	clock     *clock
}

// NewClient speaks only HTTP/1, where a request that times out takes its connection with it.
// HTTP/2 would go on using one that died unseen, as on a change of network, for many minutes.
func NewClient() Client {
	var protocols http.Protocols
	protocols.SetHTTP1(true)
	transport := &http.Transport{
		Proxy: http.ProxyFromEnvironment, Protocols: &protocols, IdleConnTimeout: 90 * time.Second,
	}
	return Client{transport, &clock{}}
}

// Do makes one request, whose context must have a deadline. Reading past MaxResponse fails.
func (c Client) Do(request *http.Request) (*http.Response, error) {
	sent := time.Now()
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		c.Reset()
		return nil, err
	}
	c.clock.observe(response, sent, time.Now())
	response.Body = http.MaxBytesReader(nil, response.Body, MaxResponse)
	return response, nil
}

// Reset drops the idle connections, which after sleep or a failure may all be dead.
func (c Client) Reset() { c.transport.CloseIdleConnections() }

// Detail words an error on one short line, without its address or the secrets.
func Detail(err error, secrets ...string) string {
	if network, ok := errors.AsType[*url.Error](err); ok {
		err = network.Err
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return "the response is too large"
	}
	return text.Clip(text.Line(redact.Clean(err.Error(), secrets...)), 300)
}

// Pause reads a platform's figure for a pause. If it wants more than an hour, it will say so again.
func Pause(seconds float64) time.Duration {
	if seconds > 0 {
		return time.Duration(min(seconds, time.Hour.Seconds()) * float64(time.Second))
	}
	return 0
}

// RateLimited is for a platform that counts in whole seconds, and may give no figure.
func RateLimited(seconds float64) error {
	return &bridge.RateLimitError{RetryAfter: max(Pause(seconds), time.Second)}
}
