// Package claude connects Claude Code to the hook engine.
package claude

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"beckon/bridge/agent"
	"beckon/bridge/agent/internal/wire"
)

// Client implements agent.Client, for one payload.
type Client struct {
	// StateDir, if set, is where it finds out whether the plugin and the settings have both run a hook for this event.
	StateDir string

	event string
	// twin means that the other of those two has the event, and ownAsk that it is a dialog about beckon's own command.
	twin, ownAsk bool
	// asked is the call that a dialog is about.
	asked call
}

type payload struct {
	wire.Header
	Subagent   string            `json:"agent_id"`
	Turn       string            `json:"prompt_id"`
	Transcript string            `json:"transcript_path"`
	LastWords  string            `json:"last_assistant_message"`
	Background []json.RawMessage `json:"background_tasks"`
	Calls      []call            `json:"tool_calls"`
	Mode       string            `json:"permission_mode"`
	Context    struct {
		Size int `json:"context_window_size"`
	} `json:"context_window"`
	// A dialog is about one call, and hooks that were installed for PostToolUse report one.
	call
}

// Decode implements agent.Client. It also reads the variables that the client gives its hooks.
func (c *Client) Decode(data []byte) (agent.Input, error) {
	p, err := wire.Decode[payload](data, title)
	if err != nil {
		return agent.Input{}, err
	}
	c.event, c.asked = p.Event, p.call
	c.twin = p.Moment() != agent.Ignored && c.isTwin(p.Session, p.Moment(), data)
	c.ownAsk = p.Moment() == agent.Asking && viaPlugin() && p.isOwnAsk()
	if c.twin || c.ownAsk {
		return agent.Input{}, nil
	}
	in := p.Header.Input(name, p.Moment())
	in.Unattended, in.Subagent, in.Turn = unattended(), p.Subagent, p.Turn
	in.LastWords, in.Background = p.LastWords, len(p.Background) > 0
	in.Transcript, in.Window, in.MirrorsQuestions = p.Transcript, p.Context.Size, !in.Unattended
	in.PID, _ = strconv.Atoi(os.Getenv("CLAUDE_PID"))
	switch {
	case in.Moment == agent.Prompted:
		in.Prompt = cmp.Or(asTyped(p.Prompt), p.Prompt)
		in.Secondhand = isHandedPlan(in.Prompt)
	case in.Moment == agent.Asking:
		in.Dialog = p.dialog()
		if p.Mode == "plan" { // What the owner granted was for the work, and not for planning it.
			in.Dialog.Runs, in.Dialog.Writes = "", nil
		}
	case in.Moment == agent.Calling:
		in.Command = p.command(p.Dir, in.Unattended)
	case p.Event == "StopFailure":
		in.Failure = cmp.Or(wire.Text(p.Error), "unknown")
		if in.Failure == "rate_limit" {
			in.Limit = usageLimit(p.Transcript, p.LastWords, in.Unattended)
		}
	case p.Name != "":
		p.Calls = append(p.Calls, p.call)
	}
	for _, call := range p.Calls {
		response := call.response()
		event, attempted := call.event(response)
		if attempted {
			in.Calls = append(in.Calls, event)
		}
		result := call.result(event)
		if words := call.ownersWords(response); words != "" && call.reallyFailed(p.Transcript) {
			result.Said = words
		}
		in.Results = append(in.Results, result)
	}
	return in, nil
}

// Moment implements wire.Payload.
func (p payload) Moment() agent.Moment {
	switch p.Event {
	case "SessionStart":
		return p.Start()
	case "UserPromptSubmit":
		return promptMoment(p.Prompt)
	case "PostToolBatch", "PostToolUse", "PostToolUseFailure":
		return agent.Called
	case beforeCall:
		if isShell(p.Name) {
			return agent.Calling
		}
	case "PermissionRequest":
		return agent.Asking
	case "Stop":
		return agent.Stopping
	case "SubagentStop":
		if p.Subagent == "" { // It must never pass for the main agent's stop.
			return agent.Ignored
		}
		return agent.Stopping
	case "StopFailure", "Interrupt":
		return agent.Aborted
	case "FileChanged":
		return agent.BellChanged
	case "SessionEnd":
		return agent.Ended
	}
	return agent.Ignored
}

func promptMoment(prompt string) agent.Moment {
	switch {
	case !isClients(prompt):
		return agent.Prompted
	case strings.Contains(prompt, wire.WakeText) && strings.Count(prompt, "<task-notification>") == 1 &&
		!strings.Contains(prompt, "<task-id>"):
		return agent.WakePrompt
	}
	return agent.Notified
}

func unattended() bool {
	// `claude --bg` calls itself unattended, but it outlives its turn, waits at a dialog, and can be woken.
	if os.Getenv("CLAUDE_JOB_DIR") != "" && os.Getenv("CLAUDE_CODE_ENTRYPOINT") == "cli" {
		return false
	}
	if attended := os.Getenv("CLAUDE_CODE_SESSION_ATTENDED"); attended != "" {
		return attended == "0"
	}
	return os.Getenv("CLAUDE_CODE_ENTRYPOINT") == "sdk-cli"
}

// Encode implements agent.Client.
func (c *Client) Encode(out agent.Output, stdout, stderr io.Writer) (exitCode int, err error) {
	const wakeCode = 2
	switch {
	case c.twin:
		return 0, nil
	case c.ownAsk:
		out.Decision = &agent.Decision{Allow: true}
	case out.Wake:
		_, err := fmt.Fprintln(stderr, wire.WakeText)
		return wakeCode, err
	}
	r := wire.Respond(c.event, out)
	switch {
	case out.Refuse != "":
		r.Specific = wire.Specific{Event: c.event, Permission: "deny", Why: out.Refuse}
	case out.Ask != "":
		r.Specific = wire.Specific{Event: c.event, Permission: "ask", Why: out.Ask}
	}
	if out.Watch != "" {
		r.Specific.Event, r.Specific.WatchPaths = c.event, []string{out.Watch}
	}
	if out.Decision != nil {
		r.Specific.Event = c.event
		if r.Specific.Decision, err = c.asked.answer(*out.Decision); err != nil {
			return 0, err
		}
	}
	return 0, wire.Write(stdout, r)
}
