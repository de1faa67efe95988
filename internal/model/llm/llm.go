// Package llm is the optional model. It sums up turns, embeds records, judges steps, reviews
// turns and words answers. Everything that it sends is masked and counted against a daily budget,
// and every caller has a plain result to fall back on. Hooks never call it.
package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptrace"
	"sync/atomic"
	"time"

	"beckon/config"
	"beckon/internal/state"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

// ErrUnfit means that the model would not take this input, or did not answer as it was asked to.
// Asking again is not worth the tokens.
var ErrUnfit = errors.New("the model's answer cannot be used")

const (
	// requestTimeout allows for a local model that has to be loaded first.
	requestTimeout = 2 * time.Minute
	// maxReply is in tokens. A model that thinks past it gets maxThinkingReply from then on.
	maxReply         = 1500
	maxThinkingReply = 8000
)

// Model is a configured endpoint. It is safe for concurrent use, also by several processes.
type Model struct {
	settings config.Model
	secrets  []string
	budget   budget
	endpoint endpoint
	thinks   atomic.Bool
}

// New returns nil if no model is configured, or only the user's own client, whose plan is spent on reviews alone.
func New(stateDir string, cfg config.Config) (*Model, error) {
	if !cfg.Model.On() || cfg.Model.Provider == config.Claude {
		return nil, nil
	}
	return open(stateDir, cfg)
}

// ForReview returns nil if the reviewer is off.
func ForReview(stateDir string, cfg config.Config) (*Model, error) {
	if !cfg.Model.Reviews() {
		return nil, nil
	}
	return open(stateDir, cfg)
}

func open(stateDir string, cfg config.Config) (*Model, error) {
	key, err := cfg.Model.Key.Reveal()
	if err != nil && cfg.Model.Key.IsSet() {
		return nil, err
	}
	return &Model{
		settings: cfg.Model, secrets: cfg.Secrets(), endpoint: newEndpoint(cfg, key),
		budget: budget{state.Dir(stateDir).Budget(), cfg.Model.DailyTokens},
	}, nil
}

func (m *Model) mask(s string) string { return redact.Clean(s, m.secrets...) }

// call runs one request within the budget and the timeout.
// The request returns the tokens that it used, or 0 if unknown.
func (m *Model) call(ctx context.Context, estimate int, request func(context.Context) (int, error)) error {
	if err := m.budget.spend(estimate, time.Now()); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	var connected atomic.Bool // Nothing is sent until the lookup, any proxy and the handshake have all succeeded.
	used, err := request(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(httptrace.GotConnInfo) { connected.Store(true) },
	}))
	mayBeSent := connected.Load() || errors.Is(err, errUncounted)
	if used > 0 || !mayBeSent || wasRefused(err) {
		err = errors.Join(err, m.budget.correct(used-estimate, time.Now()))
	}
	if isAboutInput(err) {
		return fmt.Errorf("%w: the input is too long for it, or was stopped by its filter", ErrUnfit)
	}
	if err != nil && !errors.Is(err, ErrUnfit) {
		// A server may echo the key.
		return fmt.Errorf("the model failed: %s", text.Clip(text.Line(m.mask(err.Error())), 300))
	}
	return err
}

// tokensIn errs on the high side, so that the budget holds.
func tokensIn(s string) int { return len(s)/2 + 1 }

// Embedder names the embedding model, or is empty if there is none.
func (m *Model) Embedder() string { return m.settings.Embeddings }

// Embed returns a vector for each text. It needs an Embedder.
func (m *Model) Embed(ctx context.Context, texts ...string) (vectors [][]float32, err error) {
	const longest = 1000 // Small embedding models take 512 tokens.
	masked, estimate := make([]string, len(texts)), 0
	for i, t := range texts {
		masked[i] = text.Clip(m.mask(t), longest)
		estimate += tokensIn(masked[i])
	}
	err = m.call(ctx, estimate, func(ctx context.Context) (used int, err error) {
		vectors, used, err = m.endpoint.embed(ctx, masked)
		return used, err
	})
	return vectors, err
}
