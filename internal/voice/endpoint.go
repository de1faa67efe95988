package voice

import (
	"bytes"
	"context"
	"errors"
	"net/http"

	"github.com/sashabaranov/go-openai"

	"beckon/config"
	"beckon/internal/sys/privacy"
	"beckon/internal/sys/redact"
)

func byEndpoint(ctx context.Context, cfg config.Voice, name string, audio []byte) (words string, err error) {
	var key string
	if cfg.Key.IsSet() {
		key, err = cfg.Key.Reveal()
		if err != nil {
			return "", err
		}
	}
	// A redirect would take the key and the recording to another host.
	refuseRedirect := func(*http.Request, []*http.Request) error { return errors.New("it redirects") }
	settings := openai.DefaultConfig(key)
	settings.BaseURL = cfg.APIURL
	settings.HTTPClient = &http.Client{Transport: bounded{}, CheckRedirect: refuseRedirect}
	request := openai.AudioRequest{Model: cfg.Model, FilePath: name, Reader: bytes.NewReader(audio)}
	response, err := openai.NewClientWithConfig(settings).CreateTranscription(ctx, request)
	if err != nil {
		return "", errors.New(redact.Mask(err.Error(), key)) // A server may repeat the key that it refuses.
	}
	return response.Text, nil
}

type bounded struct{}

func (bounded) RoundTrip(r *http.Request) (*http.Response, error) {
	response, err := http.DefaultTransport.RoundTrip(r)
	if err == nil {
		response.Body = http.MaxBytesReader(nil, response.Body, mostOutput)
	}
	return response, privacy.ExplainDial(err)
}
