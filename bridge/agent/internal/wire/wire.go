// Package wire has what the clients' hook protocols have in common.
package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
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

// Text returns a JSON string's content, and anything else, such as a list of blocks, as written.
func Text(raw json.RawMessage) string {
	var s string
	if json.Unmarshal(raw, &s) != nil {
		return string(raw)
	}
	return s
}

// MayWrite goes by the verb in an MCP tool's name, which is all that is known of it.
func MayWrite(tool string) bool {
	tool = strings.ToLower(tool[max(0, strings.LastIndex(tool, "__")):])
	return !slices.ContainsFunc(strings.Fields("get list read search find fetch query view show ask check recall"), func(verb string) bool {
		return strings.Contains(tool, "_"+verb)
	})
}

// ToolDialog asks for a tool of which nothing is known, and shows its input as it came.
func ToolDialog(tool string, input json.RawMessage) *agent.Dialog {
	var pretty bytes.Buffer
	_ = json.Indent(&pretty, input, "", "  ") // It fails only if there is no input.
	return &agent.Dialog{Title: "Allow the tool " + tool + "?", Detail: pretty.String()}
}
