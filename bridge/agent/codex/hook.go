// Package codex connects Codex CLI to the hook engine.
package codex

import (
	"encoding/json"
	"io"

	"beckon/bridge/agent"
	"beckon/bridge/agent/internal/wire"
	"beckon/internal/sys/proc"
)

const advice = "Run these commands by that full path and on their own, with no cd, variable or heredoc: only " +
	"then may they leave the sandbox."

// Client implements agent.Waker, for one payload.
type Client struct{ p payload }

type payload struct {
	wire.Header
	Subagent   string  `json:"agent_id"`
	Turn       string  `json:"turn_id"`
	Transcript rollout `json:"transcript_path"`
	LastWords  string  `json:"last_assistant_message"`

	Tool     string          `json:"tool_name"`
	CallID   string          `json:"tool_use_id"`
	Input    json.RawMessage `json:"tool_input"`
	Response json.RawMessage `json:"tool_response"`
	Remote   bool            `json:"tool_target_is_remote"`
}

// Decode implements agent.Client. It also reads the session's transcript, for what the payload leaves out.
func (c *Client) Decode(data []byte) (agent.Input, error) {
	p, err := wire.Decode[payload](data, title)
	if err != nil {
		return agent.Input{}, err
	}
	c.p = p
	in := p.Header.Input(name, p.Moment())
	in.Subagent, in.Turn, in.LastWords = p.Subagent, p.Turn, p.LastWords
	// After Esc, Codex keeps queued messages back until the next typed prompt.
	in.Traits = agent.Traits{NoWake: p.Event == "Interrupt", HaltsByRefusal: true, Dialogs: agent.Ahead, Advice: advice}
	in.Transcript = string(p.Transcript)
	// The transcript is second best, since a session can be resumed in the other way.
	pid, args := proc.Ancestor("codex")
	in.PID, in.Unattended = pid, isUnattended(args) || pid == 0 && p.Transcript.begunByExec()
	switch in.Moment {
	case agent.Called:
		in.Calls = events(p.Tool, p.Input, p.outcome())
	case agent.Prompted:
		in.Prompt = asTyped(p.Prompt)
	case agent.Calling:
		in.Command, in.Calls = p.command(), p.doomedPatch()
		if in.Calls != nil {
			in.Moment = agent.Called
		}
	case agent.Asking:
		in.Dialog = p.dialog()
	}
	return in, nil
}

// Moment implements wire.Payload.
func (p payload) Moment() agent.Moment {
	main := p.Subagent == ""
	switch {
	case p.Event == "PreToolUse":
		return agent.Calling
	case p.Event == "PostToolUse":
		return agent.Called
	case p.Event == "PermissionRequest":
		return agent.Asking
	case p.Event == "Stop", p.Event == "SubagentStop" && !main:
		return agent.Stopping
	case p.Event == "Interrupt":
		return agent.Aborted
	case !main: // A subagent's start and prompts are its parent's words, not the session's.
		return agent.Ignored
	case p.Event == "SessionStart":
		return p.Start()
	case p.Event == "UserPromptSubmit" && isWakeUp(p.Prompt):
		return agent.WakePrompt
	case p.Event == "UserPromptSubmit" && isDelegated(p.Prompt):
		return agent.Notified
	case p.Event == "UserPromptSubmit":
		return agent.Prompted
	case p.Event == "SessionEnd":
		return agent.Ended
	}
	return agent.Ignored
}

// Encode implements agent.Client.
func (c *Client) Encode(out agent.Output, stdout, _ io.Writer) (exitCode int, err error) {
	event, r := c.p.Event, wire.Response{SystemMessage: out.Notice}
	// No hook can end a turn, so a halted agent is told to end it, and its calls are refused until it does.
	halt := "[beckon] " + out.Halt + " Make no more tool calls, and end your turn now."
	switch {
	case out.Halt != "" && event == "PreToolUse":
		r.Specific = wire.Specific{Event: event, Permission: "deny", Why: halt}
	case out.Refuse != "":
		r.Specific = wire.Specific{Event: event, Permission: "deny", Why: out.Refuse}
	case out.Halt != "":
		r.Specific = wire.Specific{Event: event, Context: halt}
	case out.Context != "" && (event == "Stop" || event == "SubagentStop"):
		r = wire.TurnBack(out)
	case out.Decision != nil:
		r.Specific = wire.Specific{Event: event, Decision: wire.Decide(*out.Decision)}
	default:
		r = wire.Respond(event, out)
	}
	return 0, wire.Write(stdout, r)
}
