package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"beckon/config"
)

// anthropicVersion is that of the Messages API whose shapes these types have.
const anthropicVersion = "2026-10-21"

type anthropicAPI struct {
	config.Model
	key    string
	client *http.Client
}

type anthropicRequest struct {
	Model     string             `json:"model"`
	MaxTokens int                `json:"max_tokens"`
	System    []anthropicBlock   `json:"system"`
	Messages  []anthropicMessage `json:"messages"`
}

type anthropicMessage struct {
	Role    string           `json:"role"`
	Content []anthropicBlock `json:"content"`
}

type anthropicBlock struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

type anthropicReply struct {
	Content    []anthropicBlock `json:"content"`
	StopReason string           `json:"stop_reason"`
	Usage      anthropicUsage   `json:"usage"`
}

type anthropicUsage struct {
	Input      int `json:"input_tokens"`
	CacheWrite int `json:"cache_creation_input_tokens"`
	CacheRead  int `json:"cache_read_input_tokens"`
	Output     int `json:"output_tokens"`
}

func (u anthropicUsage) total() int { return u.Input + u.CacheWrite + u.CacheRead + u.Output }

// anthropicError is the server's refusal of a request.
type anthropicError struct{ status, body string }

func (e *anthropicError) Error() string { return e.status + " " + e.body }

func (a anthropicAPI) complete(ctx context.Context, q question) (reply string, used int, err error) {
	message, err := a.post(ctx, anthropicRequest{
		Model:     a.Name,
		MaxTokens: q.room,
		System:    []anthropicBlock{{Type: "text", Text: q.instruction}},
		Messages:  []anthropicMessage{{Role: "user", Content: []anthropicBlock{{Type: "text", Text: q.input}}}},
	})
	if err != nil {
		return "", 0, err
	}
	if message.StopReason == "" && len(message.Content) == 0 {
		return "", 0, errNoReply
	}
	for _, block := range message.Content {
		reply += block.Text
	}
	switch message.StopReason {
	case "end_turn":
	case "max_tokens":
		err = ErrCutOff
	default:
		err = errStopped
	}
	return reply, message.Usage.total(), err
}

// post tries once, since a retry would be spent outside the budget.
func (a anthropicAPI) post(ctx context.Context, content anthropicRequest) (reply anthropicReply, err error) {
	body, err := json.Marshal(content)
	if err != nil {
		return reply, err
	}
	url := strings.TrimSuffix(a.APIURL, "/") + "/v1/messages"
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		return reply, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Anthropic-Version", anthropicVersion)
	if a.key != "" {
		request.Header.Set("Authorization", "Bearer "+a.key)
	}
	response, err := a.client.Do(request)
	if err != nil {
		return reply, err
	}
	defer response.Body.Close()
	body, err = io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusBadRequest {
		return reply, &anthropicError{status: response.Status, body: string(body)}
	}
	if err != nil {
		return reply, err
	}
	if err := json.Unmarshal(body, &reply); err != nil {
		return reply, fmt.Errorf("%w: %w", errNoReply, err)
	}
	return reply, nil
}

func (anthropicAPI) embed(context.Context, []string) ([][]float32, int, error) {
	return nil, 0, errors.ErrUnsupported
}
