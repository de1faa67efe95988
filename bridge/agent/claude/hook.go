// Package claude connects Claude Code to the hook engine.
package claude

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"beckon/bridge/agent"
)

// wakeText is all that a wake-up says. The prompt hook that follows brings the
// mail, because the client labels a wake-up as not the user's, and can lose it.
const wakeText = "beckon has mail for this session. It comes as hook context."

// Client implements agent.Client, for one payload.
type Client struct {
	event string
	// asked is the call that a dialog is about.
	asked call
}

type payload struct {
	Event      string            `json:"hook_event_name"`
	Session    string            `json:"session_id"`
	Subagent   string            `json:"agent_id"`
	Turn       string            `json:"prompt_id"`
	Dir        string            `json:"cwd"`
	Source     string            `json:"source"`
	Prompt     string            `json:"prompt"`
	LastWords  string            `json:"last_assistant_message"`
	Background []json.RawMessage `json:"background_tasks"`
	Calls      []call            `json:"tool_calls"`
	// Clients without PostToolBatch report each call by itself.
	call
}

// Decode implements agent.Client. It also reads the variables that the client gives its hooks.
func (c *Client) Decode(data []byte) (agent.Input, error) {
	var p payload
	if err := json.Unmarshal(data, &p); err != nil {
		return agent.Input{}, fmt.Errorf("the hook's input is not a Claude Code event: %w", err)
	}
	if p.Event == "" {
		return agent.Input{}, errors.New("the hook's input has no hook_event_name")
	}
	c.event = p.Event
	in := agent.Input{
		Moment: p.moment(), Agent: "claude", Unattended: unattended(),
		Session: p.Session, Subagent: p.Subagent, Turn: p.Turn, Dir: p.Dir,
		Prompt: p.Prompt, LastWords: p.LastWords, Background: len(p.Background) > 0,
	}
	in.Resumed = p.Source == "resume"
	in.PID, _ = strconv.Atoi(os.Getenv("CLAUDE_PID"))
	switch {
	case in.Moment == agent.Asking:
		c.asked, in.Dialog = p.call, p.dialog()
	case p.Event == "StopFailure":
		in.Failure = cmp.Or(asText(p.Error), "unknown")
	case p.Name != "":
		p.Calls = append(p.Calls, p.call)
	}
	for _, call := range p.Calls {
		event := call.event()
		in.Calls, in.Results = append(in.Calls, event), append(in.Results, call.result(event))
	}
	return in, nil
}

func (p payload) moment() agent.Moment {
	switch p.Event {
	case "SessionStart":
		if p.Source == "compact" {
			return agent.Compacted
		}
		return agent.Started
	case "UserPromptSubmit":
		return promptMoment(p.Prompt)
	case "PostToolBatch", "PostToolUse", "PostToolUseFailure":
		return agent.Called
	case "PermissionRequest":
		return agent.Asking
	case "Stop":
		return agent.Stopping
	case "SubagentStop":
		if p.Subagent == "" { // An old client does not say which.
			return agent.Ignored
		}
		return agent.Stopping
	case "StopFailure", "Interrupt":
		return agent.Aborted
	case "FileChanged":
		return agent.Rung
	case "SessionEnd":
		return agent.Ended
	}
	return agent.Ignored
}

func promptMoment(prompt string) agent.Moment {
	switch {
	case !strings.HasPrefix(prompt, "<task-notification>"):
		return agent.Prompted
	case strings.Contains(prompt, wakeText) && strings.Count(prompt, "<task-notification>") == 1 && !strings.Contains(prompt, "<task-id>"):
		return agent.Woken
	}
	return agent.Notified
}

func unattended() bool {
	if attended := os.Getenv("CLAUDE_CODE_SESSION_ATTENDED"); attended != "" {
		return attended == "0"
	}
	return os.Getenv("CLAUDE_CODE_ENTRYPOINT") == "sdk-cli"
}

type response struct {
	SystemMessage string   `json:"systemMessage,omitempty"`
	Continue      *bool    `json:"continue,omitempty"`
	StopReason    string   `json:"stopReason,omitempty"`
	Decision      string   `json:"decision,omitempty"`
	Reason        string   `json:"reason,omitempty"`
	Specific      specific `json:"hookSpecificOutput,omitzero"`
}

type specific struct {
	Event      string    `json:"hookEventName"`
	Context    string    `json:"additionalContext,omitempty"`
	WatchPaths []string  `json:"watchPaths,omitempty"`
	Decision   *decision `json:"decision,omitempty"`
}

// Encode implements agent.Client.
func (c *Client) Encode(out agent.Output, stdout, stderr io.Writer) (exitCode int, err error) {
	const wakeCode = 2
	switch {
	case out.Wake:
		_, err := fmt.Fprintln(stderr, wakeText)
		return wakeCode, err
	case out == agent.Output{}:
		return 0, nil
	}
	r := response{SystemMessage: out.Notice, StopReason: out.Halt, Reason: out.Cancel}
	if out.Halt != "" {
		r.Continue = new(false)
	}
	if out.Cancel != "" {
		r.Decision = "block"
	}
	if cmp.Or(out.Context, out.Watch) != "" {
		r.Specific = specific{Event: c.event, Context: out.Context}
	}
	if out.Watch != "" {
		r.Specific.WatchPaths = []string{out.Watch}
	}
	if out.Decision != nil {
		r.Specific.Event = c.event
		if r.Specific.Decision, err = c.asked.answer(*out.Decision); err != nil {
			return 0, err
		}
	}
	encoder := json.NewEncoder(stdout)
	encoder.SetEscapeHTML(false)
	return 0, encoder.Encode(r)
}
