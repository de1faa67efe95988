// Package agentmodel is a scripted model behind Anthropic's, OpenAI's and Google's APIs,
// for running real agent clients with no network.
package agentmodel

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

	"beckon/internal/test/testkit"
)

// Turn is one response: some words, a tool call, or an error.
type Turn struct {
	Text string
	// Tool is called with Input, which is JSON.
	Tool, Input string
	// SecondInput, if set, is for another call of Tool in the same response. Only chat completions have it.
	SecondInput string
	// Namespace is how Codex names the MCP server that has the Tool.
	Namespace string
	// InputFor, if set, makes the Input from the conversation so far.
	InputFor func(conversation string) string
	// Status is an HTTP error to give instead.
	Status int
	// Until, if set, holds the response back until it is closed.
	Until <-chan struct{}

	command string
}

// Bash is a turn that runs a command, with the tool that the client has for that.
func Bash(command string) Turn {
	return Turn{Tool: "Bash", Input: fmt.Sprintf(`{"command":%s}`, quote(command)), command: command}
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

// Subagent gives the turns for a conversation, a subagent's or another session's, whose prompt holds marker.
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

// request has the conversation under the name that one of the APIs gives it.
type request struct {
	Model                     string
	Messages, Input, Contents []json.RawMessage
	Tools                     []json.RawMessage
	Text                      struct{ Format json.RawMessage }
}

func (r request) conversation() []json.RawMessage {
	return slices.Concat(r.Messages, r.Input, r.Contents)
}

// isHousekeeping recognises a request that is not the agent's, such as one to name the session.
func (r request) isHousekeeping() bool {
	// With some models, Codex lists the tools in the conversation.
	noTools := len(r.Tools) == 0 && len(r.Input) == 0 ||
		len(r.Tools) == 1 && string(r.Tools[0]) == `{"functionDeclarations":[]}`
	return noTools || len(r.conversation()) == 0 || r.Text.Format != nil
}

// hasFunction reports whether a request for chat completions offers this tool.
func (r request) hasFunction(name string) bool {
	return slices.ContainsFunc(r.Tools, func(raw json.RawMessage) bool {
		var tool struct{ Function struct{ Name string } }
		return json.Unmarshal(raw, &tool) == nil && tool.Function.Name == name
	})
}

// isPromptedWith looks only at what the user said, since a parent's conversation has its subagent's prompt too.
func (r request) isPromptedWith(marker string) bool {
	return slices.ContainsFunc(r.conversation(), func(message json.RawMessage) bool {
		var m struct{ Role string }
		return json.Unmarshal(message, &m) == nil && m.Role == "user" && strings.Contains(string(message), marker)
	})
}

func (m *Model) handle(w http.ResponseWriter, r *http.Request) {
	var req request
	stream := dialectOf(r.URL.Path)
	if body, _ := io.ReadAll(r.Body); stream == nil || json.Unmarshal(body, &req) != nil {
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
	w.Header().Set("Content-Type", "text/event-stream")
	stream(w, req.Model, turn, number)
}

func (m *Model) next(req request) (turn Turn, number int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	turn = Turn{Text: "Done."}
	if req.isHousekeeping() {
		return turn, 0
	}
	conversation, _ := json.Marshal(req.conversation()) // It has just been parsed.
	m.requests = append(m.requests, string(conversation))
	script := ""
	for marker := range m.scripts {
		if marker != "" && req.isPromptedWith(marker) {
			script = marker
		}
	}
	if turns := m.scripts[script]; len(turns) > 0 {
		turn, m.scripts[script] = turns[0], turns[1:]
	}
	if turn.command != "" && req.hasFunction("shell") { // OpenCode 2 has the API of OpenCode 1, and other tools.
		turn.Tool, turn.command = "shell", ""
	}
	if turn.InputFor != nil {
		turn.Input = turn.InputFor(string(conversation))
	}
	return turn, len(m.requests)
}
