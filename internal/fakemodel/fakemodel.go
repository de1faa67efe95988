// Package fakemodel is a scripted Anthropic Messages API, for running real agent clients with no network.
package fakemodel

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"

	"beckon/internal/testkit"
)

// Turn is one response: some words, a tool call, or an error.
type Turn struct {
	Text string
	// Tool is called with Input, which is JSON.
	Tool, Input string
	// InputFor, if set, makes the Input from the conversation so far.
	InputFor func(conversation string) string
	// Status is an HTTP error to give instead.
	Status int
	// Until, if set, holds the response back until it is closed.
	Until <-chan struct{}
}

// Bash is a turn that runs a command.
func Bash(command string) Turn {
	quoted, _ := json.Marshal(command) // A string always marshals.
	return Turn{Tool: "Bash", Input: fmt.Sprintf(`{"command":%s}`, quoted)}
}

// Model plays its turns in order, and then says "Done." for ever.
type Model struct {
	URL string
	t   testing.TB

	mu sync.Mutex
	// scripts has the main agent's turns under "", and a subagent's under a word of its prompt.
	scripts  map[string][]Turn
	requests []string
}

// New starts a model that stops with the test.
func New(t testing.TB, turns ...Turn) *Model {
	m := &Model{t: t, scripts: map[string][]Turn{"": turns}}
	server := httptest.NewServer(http.HandlerFunc(m.handle))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	m.URL = server.URL
	return m
}

// Subagent gives the turns for a conversation whose first message holds marker.
func (m *Model) Subagent(marker string, turns ...Turn) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts[marker] = turns
}

// Requests returns the conversation that each of the agent's requests carried, as JSON.
func (m *Model) Requests() []string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.requests)
}

// Await returns the first request that holds the text, once there is one.
func (m *Model) Await(text string) (request string) {
	m.t.Helper()
	testkit.Eventually(m.t, "the model to be sent "+text, func() bool {
		requests := m.Requests()
		i := slices.IndexFunc(requests, func(r string) bool { return strings.Contains(r, text) })
		if i >= 0 {
			request = requests[i]
		}
		return i >= 0
	})
	return request
}

type request struct {
	Model    string            `json:"model"`
	Messages []json.RawMessage `json:"messages"`
	Tools    []json.RawMessage `json:"tools"`
}

func (m *Model) handle(w http.ResponseWriter, r *http.Request) {
	var req request
	if body, _ := io.ReadAll(r.Body); r.URL.Path != "/v1/messages" || json.Unmarshal(body, &req) != nil {
		http.NotFound(w, r)
		return
	}
	turn, number := m.next(req)
	if turn.Until != nil {
		select {
		case <-turn.Until:
		case <-r.Context().Done():
			return
		}
	}
	if turn.Status != 0 {
		w.WriteHeader(turn.Status)
		fmt.Fprint(w, `{"type":"error","error":{"type":"invalid_request_error","message":"A scripted failure"}}`)
		return
	}
	stream(w, req.Model, turn, number)
}

func (m *Model) next(req request) (turn Turn, number int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	turn = Turn{Text: "Done."}
	if len(req.Tools) == 0 || len(req.Messages) == 0 { // Housekeeping, such as naming the session.
		return turn, 0
	}
	conversation, _ := json.Marshal(req.Messages) // It has just been parsed.
	m.requests = append(m.requests, string(conversation))
	script := ""
	for marker := range m.scripts {
		if marker != "" && strings.Contains(string(req.Messages[0]), marker) {
			script = marker
		}
	}
	if turns := m.scripts[script]; len(turns) > 0 {
		turn, m.scripts[script] = turns[0], turns[1:]
	}
	if turn.InputFor != nil {
		turn.Input = turn.InputFor(string(conversation))
	}
	return turn, len(m.requests)
}

func stream(w http.ResponseWriter, model string, turn Turn, number int) {
	block, delta, content, reason := `{"type":"text","text":""}`, `"type":"text_delta","text"`, turn.Text, "end_turn"
	if turn.Tool != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%q,"input":{}}`, number, turn.Tool)
		delta, content, reason = `"type":"input_json_delta","partial_json"`, turn.Input, "tool_use"
	}
	quoted, _ := json.Marshal(content) // A string always marshals.
	w.Header().Set("Content-Type", "text/event-stream")
	event := func(name, fields string) { fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", name, fields) }
	event("message_start", fmt.Sprintf(
		`,"message":{"id":"msg_%d","type":"message","role":"assistant","model":%q,"content":[],"usage":{"input_tokens":50,"output_tokens":1}}`, number, model))
	event("content_block_start", `,"index":0,"content_block":`+block)
	event("content_block_delta", fmt.Sprintf(`,"index":0,"delta":{%s:%s}`, delta, quoted))
	event("content_block_stop", `,"index":0`)
	event("message_delta", fmt.Sprintf(`,"delta":{"stop_reason":%q},"usage":{"output_tokens":5}`, reason))
	event("message_stop", "")
}
