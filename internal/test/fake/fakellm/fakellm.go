// Package fakellm is a strict loopback server for the Anthropic and OpenAI-compatible APIs,
// as the optional model uses them.
package fakellm

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// What the server accepts, and what it says that each request cost.
const (
	Key    = "a-dummy-key-for-the-fake-endpoint"
	Tokens = 100
)

// Reasoner is a second model of the OpenAI-compatible server's.
// Like OpenAI's own of that family, it refuses max_tokens.
const Reasoner = "gpt-5-fake"

// anthropicVersion is that of the API whose shapes this server has.
const anthropicVersion = "2026-10-21"

// Endpoint is one server. A request that the real API would refuse fails the test.
type Endpoint struct {
	// Config is the [model] table for it.
	Config string

	t        testing.TB
	mu       sync.Mutex
	reply    func(instruction, input string) string
	override http.HandlerFunc
	seen     []string
}

// Each runs a test against each provider.
func Each(t *testing.T, test func(t *testing.T, e *Endpoint)) {
	for _, provider := range []string{"anthropic", "openai"} {
		t.Run(provider, func(t *testing.T) { test(t, New(t, provider)) })
	}
}

// New starts a server that stops with the test.
func New(t testing.TB, provider string) *Endpoint {
	e := &Endpoint{t: t, reply: func(string, string) string { return "" }}
	routes, suffix := map[string]route{"/v1/messages": e.messages}, ""
	if provider == "openai" {
		routes, suffix = map[string]route{"/v1/chat/completions": e.completions, "/v1/embeddings": e.embeddings}, "/v1"
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		e.serve(w, r, routes[r.URL.Path])
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	e.Config = fmt.Sprintf("[model]\nprovider = %q\nname = \"writer\"\napi_key = %q\napi_url = %q\n",
		provider, Key, server.URL+suffix)
	return e
}

// Reply sets how the model answers.
func (e *Endpoint) Reply(reply func(instruction, input string) string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.reply, e.override = reply, nil
}

// Say makes the model give one answer to everything.
func (e *Endpoint) Say(words string) { e.Reply(func(string, string) string { return words }) }

// Break gives every request to the handler, until the next Reply.
func (e *Endpoint) Break(handler http.HandlerFunc) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.override = handler
}

// Seen returns the text that each answered request carried.
func (e *Endpoint) Seen() []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.Clone(e.seen)
}

// A route returns the body of its response.
type route func(r *http.Request, body *json.Decoder) (string, error)

func (e *Endpoint) serve(w http.ResponseWriter, r *http.Request, handle route) {
	e.mu.Lock()
	if override := e.override; override != nil {
		e.mu.Unlock()
		override(w, r)
		return
	}
	defer e.mu.Unlock()
	response, err := "", errors.New("no such route, or not a POST of JSON")
	if handle != nil && r.Method == http.MethodPost && r.Header.Get("Content-Type") == "application/json" {
		body := json.NewDecoder(r.Body)
		body.DisallowUnknownFields()
		response, err = handle(r, body)
	}
	w.Header().Set("Content-Type", "application/json")
	if err != nil {
		e.t.Errorf("the model's endpoint refused %s: %v", r.URL.Path, err)
		w.WriteHeader(http.StatusBadRequest)
	}
	fmt.Fprint(w, response)
}

func (e *Endpoint) answer(instruction, input string) (quoted []byte) {
	e.seen = append(e.seen, input)
	quoted, _ = json.Marshal(e.reply(instruction, input)) // A string always marshals.
	return quoted
}

func (e *Endpoint) messages(r *http.Request, body *json.Decoder) (string, error) {
	type block struct{ Type, Text string }
	var req struct {
		Model     string
		MaxTokens int `json:"max_tokens"`
		System    []block
		Messages  []struct {
			Role    string
			Content []block
		}
	}
	switch err := body.Decode(&req); {
	case err != nil:
		return "", err
	case checkBearer(r) != nil || r.Header.Get("X-Api-Key") != "" ||
		r.Header.Get("Anthropic-Version") != anthropicVersion:
		return "", errors.New("wrong key or version")
	case req.Model != "writer" || req.MaxTokens < 1 || len(req.System) != 1,
		len(req.Messages) != 1 || req.Messages[0].Role != "user" || len(req.Messages[0].Content) != 1:
		return "", fmt.Errorf("bad request %+v", req)
	case slices.ContainsFunc(slices.Concat(req.System, req.Messages[0].Content), func(b block) bool {
		return b.Type != "text" || strings.TrimSpace(b.Text) == ""
	}):
		return "", fmt.Errorf("a block is empty, or is not text: %+v", req)
	}
	return fmt.Sprintf(`{"id":"msg_1","type":"message","role":"assistant","model":"writer",`+
		`"content":[{"type":"thinking","thinking":"{Hm.}","signature":"x"},{"type":"text","text":%s}],`+
		`"stop_reason":"end_turn","usage":{"input_tokens":%d,"cache_creation_input_tokens":20,`+
		`"cache_read_input_tokens":10,"output_tokens":1}}`,
		e.answer(req.System[0].Text, req.Messages[0].Content[0].Text), Tokens-31), nil
}

func (e *Endpoint) completions(r *http.Request, body *json.Decoder) (string, error) {
	var req struct {
		Model               string
		MaxTokens           int `json:"max_tokens"`
		MaxCompletionTokens int `json:"max_completion_tokens"`
		Messages            []struct{ Role, Content string }
		Stream              bool
	}
	switch err := errors.Join(body.Decode(&req), checkBearer(r)); {
	case err != nil:
		return "", err
	case req.Model == Reasoner && (req.MaxCompletionTokens < 1 || req.MaxTokens != 0),
		req.Model != Reasoner && (req.Model != "writer" || req.MaxTokens < 1):
		return "", fmt.Errorf("no such model, or no limit that it heeds: %+v", req)
	case req.Stream || len(req.Messages) != 2 || req.Messages[0].Role != "system" || req.Messages[1].Role != "user":
		return "", fmt.Errorf("bad request %+v", req)
	}
	return fmt.Sprintf(`{"object":"chat.completion","choices":[{"index":0,"message":{"role":"assistant",`+
		`"content":%s},"finish_reason":"stop"}],`+
		`"usage":{"total_tokens":%d}}`, e.answer(req.Messages[0].Content, req.Messages[1].Content), Tokens), nil
}

// embeddings has one axis for text about cars or automobiles, and one for all else.
// It answers in reverse order, which the API allows.
func (e *Endpoint) embeddings(r *http.Request, body *json.Decoder) (string, error) {
	var req struct {
		Model string
		Input []string
	}
	switch err := errors.Join(body.Decode(&req), checkBearer(r)); {
	case err != nil:
		return "", err
	case req.Model != "embedder" || len(req.Input) == 0 || slices.Contains(req.Input, ""):
		return "", fmt.Errorf("bad request %+v", req)
	}
	var items []string
	for i, input := range slices.Backward(req.Input) {
		vector := "[0,1]"
		if strings.Contains(input, "cars") || strings.Contains(input, "automobile") {
			vector = "[1,0]"
		}
		items = append(items, fmt.Sprintf(`{"object":"embedding","index":%d,"embedding":%s}`, i, vector))
	}
	e.seen = append(e.seen, strings.Join(req.Input, "\n"))
	return fmt.Sprintf(`{"object":"list","data":[%s],"usage":{"total_tokens":%d}}`,
		strings.Join(items, ","), Tokens), nil
}

func checkBearer(r *http.Request) error {
	if r.Header.Get("Authorization") != "Bearer "+Key {
		return errors.New("wrong key")
	}
	return nil
}
