package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/sashabaranov/go-openai"

	"beckon/config"
	"beckon/internal/sys/privacy"
)

// An endpoint's methods also return the tokens that the server counted.
type endpoint interface {
	complete(ctx context.Context, q question) (reply string, used int, err error)
	embed(ctx context.Context, texts []string) (vectors [][]float32, used int, err error)
}

func newEndpoint(cfg config.Config, key string) endpoint {
	m := cfg.Model
	if m.Provider == config.Claude {
		return newOwnClient(cfg)
	}
	// A redirect would take the key and the text to another host.
	refuseRedirect := func(*http.Request, []*http.Request) error { return errors.New("it redirects") }
	client := &http.Client{Transport: bounded{}, CheckRedirect: refuseRedirect}
	if m.Provider == config.Anthropic {
		return anthropicAPI{Model: m, key: key, client: client}
	}
	return newOpenAI(m, key, client)
}

// bounded keeps a broken server from filling our memory.
type bounded struct{}

func (bounded) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(r)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, 8<<20)
	}
	return response, privacy.ExplainDial(err)
}

// wasRefused reports whether the server answered with an error, which costs nothing.
func wasRefused(err error) bool {
	return is[*anthropicError](err) || is[*openai.APIError](err) || is[*openai.RequestError](err)
}

func is[E error](err error) bool {
	_, ok := errors.AsType[E](err)
	return ok
}

var (
	// ErrCutOff is an ErrUnfit that the user can mend, and so must be told of.
	ErrCutOff = fmt.Errorf("%w: it ran out of room, as one that thinks at length does; "+
		"choose a model that thinks less, or give a local server a longer context", ErrUnfit)
	errStopped = fmt.Errorf("%w: it did not finish", ErrUnfit)
	// errNoReply is the server's fault and not the input's: any JSON with a 200 decodes as a reply.
	errNoReply = errors.New("the response holds no reply; check model.api_url and model.name")
)
