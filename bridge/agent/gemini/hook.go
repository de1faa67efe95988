// Package gemini connects Gemini CLI to the hook engine.
package gemini

import (
	"cmp"
	"encoding/json"
	"io"
	"strings"

	"beckon/bridge/agent"
	"beckon/bridge/agent/internal/wire"
	"beckon/internal/sys/proc"
)

const advice = "Here an answer cannot start a turn: once yours has ended, it waits for the user's next prompt. " +
	"If you cannot go on without it, add --wait."

// Client implements agent.Client, for one payload.
type Client struct{ p payload }

type payload struct {
	wire.Header
	LastWords  string `json:"prompt_response"`
	Transcript string `json:"transcript_path"`

	Tool     string          `json:"tool_name"`
	Input    json.RawMessage `json:"tool_input"`
	Response struct {
		Content json.RawMessage `json:"llmContent"`
		Error   json.RawMessage `json:"error"`
	} `json:"tool_response"`

	Notification string `json:"notification_type"`
	Details      struct {
		Title, Command, FilePath, ToolDisplayName string
	} `json:"details"`
}

// Decode implements agent.Client.
func (c *Client) Decode(data []byte) (agent.Input, error) {
	p, err := wire.Decode[payload](data, title)
	if err != nil {
		return agent.Input{}, err
	}
	c.p = p
	in := p.Header.Input(name, p.Moment())
	in.Traits = agent.Traits{NoWake: true, Echoes: true, Dialogs: agent.DeskOnly, Advice: advice}
	in.LastWords = strings.TrimPrefix(p.LastWords, "[no response text]")
	in.Transcript = p.Transcript
	in.PID, _ = proc.Ancestor("gemini")
	// Only `gemini -p` puts the context from the session's start in front of the prompt.
	if strings.HasPrefix(p.Prompt, "<hook_context>") {
		_, prompt, closed := strings.Cut(p.Prompt, "</hook_context>")
		in.Unattended = closed
		if closed {
			in.Prompt = strings.TrimSpace(prompt)
		}
	}
	switch in.Moment {
	case agent.Calling:
		if p.Tool == agentTool {
			in.Delegates = 1
		} else {
			in.Command = p.command()
		}
	case agent.Called:
		if p.Tool == agentTool {
			in.Delegates = -1
		}
		failed := len(p.Response.Error) > 0 && string(p.Response.Error) != "null"
		in.Calls = append(in.Calls, Event(p.Tool, p.Input, wire.Text(p.Response.Content), failed))
	case agent.Asking:
		in.Dialog = &agent.Dialog{
			Title: p.Details.Title, Detail: cmp.Or(p.Details.Command, p.Details.FilePath, p.Details.ToolDisplayName),
			Commands: []string{p.Details.Command}, Files: []string{p.Details.FilePath},
		}
	}
	return in, nil
}

func (p payload) command() *agent.Command {
	var args struct {
		Command  string `json:"command"`
		Dir      string `json:"dir_path"`
		Detached bool   `json:"is_background"`
	}
	_ = json.Unmarshal(p.Input, &args) // The client refuses a call that has no command.
	command := wire.Command(args.Command, p.Dir, args.Dir, wire.InstalledRoute())
	if command != nil {
		command.Background = args.Detached
	}
	return command
}

// Moment implements wire.Payload.
func (p payload) Moment() agent.Moment {
	switch p.Event {
	case "SessionStart":
		return p.Start()
	case "BeforeAgent":
		return agent.Prompted
	case "BeforeTool":
		if p.Tool == agentTool || p.Tool == shellTool {
			return agent.Calling
		}
	case "AfterTool":
		return agent.Called
	case "Notification":
		if p.Notification == "ToolPermission" {
			return agent.Asking
		}
	case "AfterAgent":
		return agent.Stopping
	case "SessionEnd":
		return agent.Ended
	}
	return agent.Ignored
}

// Encode implements agent.Client. The exit code is always 0: Gemini CLI takes most others as a refusal.
func (c *Client) Encode(out agent.Output, stdout, _ io.Writer) (exitCode int, err error) {
	r := wire.Respond(c.p.Event, out)
	switch {
	case c.p.Event == "AfterAgent" && out.Context != "":
		r = wire.TurnBack(out)
	case out.Refuse != "":
		r.Decision, r.Reason = "deny", out.Refuse
	case c.p.Event == "BeforeTool" && c.p.Tool == shellTool:
		if input := withSession(c.p.Input, c.p.Session); input != nil {
			r.Specific = wire.Specific{Event: c.p.Event, Input: input}
		}
	}
	return 0, wire.Write(stdout, r)
}
