// Package wire has what the clients' hook protocols have in common.
package wire

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"beckon/bridge/agent"
)

// WakeText is all that a wake-up says. The prompt hook that follows brings the
// mail, because a client can lose a wake-up, or label it as not the user's.
const WakeText = "beckon has mail for this session. It comes as hook context."

// SelfTest is a payload that starts a session.
const SelfTest = `{"hook_event_name":"SessionStart","session_id":"self-test","source":"startup"}`

// Header is the fields that Claude Code, Codex and Gemini CLI all send.
type Header struct {
	Event   string `json:"hook_event_name"`
	Session string `json:"session_id"`
	Dir     string `json:"cwd"`
	Source  string `json:"source"`
	Prompt  string `json:"prompt"`
}

// EventName implements part of Payload.
func (h Header) EventName() string { return h.Event }

// Input fills in what the header says.
func (h Header) Input(client string, moment agent.Moment) agent.Input {
	return agent.Input{
		Moment: moment, Agent: client, Session: h.Session, Dir: h.Dir, Prompt: h.Prompt, Resumed: h.Source == "resume",
	}
}

// Start tells the two kinds of SessionStart apart.
func (h Header) Start() agent.Moment {
	if h.Source == "compact" {
		return agent.Compacted
	}
	return agent.Started
}

// Payload is one client's event.
type Payload interface {
	EventName() string
	Moment() agent.Moment
}

// Decode parses a payload from the client with this title. An event that beckon has no use for may have any shape.
func Decode[P Payload](data []byte, title string) (p P, err error) {
	switch err := json.Unmarshal(data, &p); {
	case err != nil && (p.EventName() == "" || p.Moment() != agent.Ignored):
		return p, fmt.Errorf("the hook's input is not a %s event: %w", title, err)
	case p.EventName() == "":
		return p, errors.New("the hook's input has no hook_event_name")
	}
	return p, nil
}

// Response is a hook's output. Codex drops one that has a field that it does not know, so none is written unless set.
type Response struct {
	SystemMessage string   `json:"systemMessage,omitempty"`
	Continue      *bool    `json:"continue,omitempty"`
	StopReason    string   `json:"stopReason,omitempty"`
	Decision      string   `json:"decision,omitempty"`
	Reason        string   `json:"reason,omitempty"`
	Specific      Specific `json:"hookSpecificOutput,omitzero"`
}

// Specific is the part of a Response that depends on the event.
type Specific struct {
	Event      string    `json:"hookEventName"`
	Context    string    `json:"additionalContext,omitempty"`
	WatchPaths []string  `json:"watchPaths,omitempty"`
	Decision   *Decision `json:"decision,omitempty"`
	// Permission and Why decide on a call before it runs, and Input replaces its arguments.
	Permission string                     `json:"permissionDecision,omitempty"`
	Why        string                     `json:"permissionDecisionReason,omitempty"`
	Input      map[string]json.RawMessage `json:"tool_input,omitzero"`
}

// Decision answers a PermissionRequest.
type Decision struct {
	Behavior string                     `json:"behavior"`
	Message  string                     `json:"message,omitempty"`
	Input    map[string]json.RawMessage `json:"updatedInput,omitzero"`
}

// Decide words the answer to a PermissionRequest.
func Decide(d agent.Decision) *Decision {
	if d.Allow {
		return &Decision{Behavior: "allow"}
	}
	return &Decision{Behavior: "deny", Message: d.Reason}
}

// Respond words the parts of an output that mean the same to all three clients.
func Respond(event string, out agent.Output) Response {
	r := Response{SystemMessage: out.Notice, StopReason: out.Halt, Reason: out.Cancel}
	if out.Halt != "" {
		r.Continue = new(false)
	}
	if out.Cancel != "" {
		r.Decision = "block"
	}
	if out.Context != "" {
		r.Specific = Specific{Event: event, Context: out.Context}
	}
	return r
}

// TurnBack words an output at a stop for a client that takes context there only as the reason for a refusal.
func TurnBack(out agent.Output) Response {
	return Response{SystemMessage: out.Notice, Decision: "block", Reason: out.Context}
}

// Write writes a response, unless there is nothing in it.
func Write[R any](w io.Writer, response R) error {
	if reflect.ValueOf(response).IsZero() { // The usual case, which need not pay for an encoder.
		return nil
	}
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(response); err != nil || line.String() == "{}\n" {
		return err
	}
	_, err := io.WriteString(w, line.String())
	return err
}
