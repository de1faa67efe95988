// Package opencode connects OpenCode to the hook engine, through the plugin in the folder plugin.
// The files named v2_* read what OpenCode 2 says, mostly by putting it as OpenCode 1 would.
package opencode

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"beckon/bridge/agent"
	"beckon/bridge/agent/internal/wire"
)

// pluginVersion is the version of the payloads. A running OpenCode keeps its plugin when beckon is replaced.
const pluginVersion = 1

// Client implements agent.Client.
type Client struct {
	// sender is set for a prompt to OpenCode 2.
	sender sender
	// moment is the event's, and dialog is set if one has opened.
	moment agent.Moment
	dialog *agent.Dialog
}

// payload is the arguments of one of OpenCode's hooks, with what only the plugin knows.
type payload struct {
	Version int `json:"version"`
	// Hook is OpenCode's name for it, or the plugin's own: start, bell, wake, wake.failed, terminals or end.
	Hook string `json:"hook"`
	// Session is the top one, and Subagent a session under it.
	Session    string `json:"session"`
	Subagent   string `json:"subagent"`
	Turn       string `json:"turn"`
	Dir        string `json:"directory"`
	PID        int    `json:"pid"`
	Unattended bool   `json:"unattended"`
	LastWords  string `json:"last_words"`
	// Decided is the decision that the plugin gave to a dialog which has now ended.
	Decided *decision `json:"decided"`
	// AnotherDenied means that the plugin denied another of the session's dialogs while this one was open.
	AnotherDenied bool `json:"another_denied"`
	// Mail is "unsent" if OpenCode would not take the last mail, and "seen" once that is in the conversation.
	Mail string `json:"mail"`
	// Failure is why it would not take beckon's last response to this same stop, dialog or wake-up.
	Failure string `json:"failure"`

	// API is 2 for OpenCode 2, which alone has the fields that follow.
	API          int             `json:"api"`
	Prompt       string          `json:"prompt"`
	Call         json.RawMessage `json:"call"`
	Background   bool            `json:"background"`
	AnswersForms bool            `json:"answers_forms"`
	KnownRuns    []int           `json:"known_runs"`

	Input struct {
		SessionID, Tool string
		Args            json.RawMessage
	} `json:"input"`
	Output struct {
		Parts    []part
		Content  []part
		Output   string
		Metadata json.RawMessage
		Args     json.RawMessage
	} `json:"output"`
	Event struct {
		Type             string
		Properties, Data json.RawMessage
	} `json:"event"`
}

type part struct {
	Type, Text, Command string
	Synthetic           bool
}

// textOf leaves out what OpenCode adds to a prompt, such as the content of a file that it names.
func textOf(parts []part) string {
	var texts []string
	for _, p := range parts {
		if p.Type == "text" && !p.Synthetic {
			texts = append(texts, p.Text)
		} else if p.Type == "subtask" && p.Command != "" {
			texts = append(texts, "/"+p.Command)
		}
	}
	return strings.Join(texts, "\n")
}

// unquote takes off the quotes that `opencode run` puts around a prompt of several words.
func unquote(prompt string) string {
	if inner, err := strconv.Unquote(prompt); err == nil && prompt[0] == '"' {
		return inner
	}
	return prompt
}

// Decode implements agent.Client.
func (c *Client) Decode(data []byte) (agent.Input, error) {
	var p payload
	unreadable := json.Unmarshal(data, &p) // An event that beckon has no use for may have any shape.
	if p.Version > pluginVersion {
		return agent.Input{}, errors.New("the plugin is from a newer beckon; upgrade this one")
	}
	if p.Hook == "" && unreadable == nil {
		unreadable = errors.New("it names no hook")
	}
	in := agent.Input{
		Agent: name, PID: p.PID, Unattended: p.Unattended,
		// `opencode run` exits as soon as it is idle, and by then a subagent's result has gone to its parent.
		Traits:  agent.Traits{FinalStop: p.Unattended || p.Subagent != "", Dialogs: agent.Reported},
		Session: cmp.Or(p.Session, p.Input.SessionID), Subagent: p.Subagent, Turn: p.Turn, Dir: p.Dir,
		LastWords: p.LastWords,
	}
	in.MirrorsQuestions, in.KeepsPrompts, in.RingsWhenIdle = !p.Unattended, true, true
	in.MailSeen = p.Mail == "seen"
	switch p.Hook {
	case "start":
		in.Moment = agent.Started
	case "wake":
		in.Moment = agent.WakePrompt
	case "wake.failed":
		in.Moment = agent.WakeFailed
	case "bell":
		in.Moment = agent.BellChanged
	case "end":
		in.Moment = agent.Ended
	}
	if p.API == 2 {
		unreadable = errors.Join(unreadable, c.readV2(p, &in))
	} else {
		unreadable = errors.Join(unreadable, p.readV1(&in))
	}
	if unreadable != nil && (in.Moment != agent.Ignored || p.Hook == "") {
		return agent.Input{}, fmt.Errorf("the hook's input is not an OpenCode event: %w", unreadable)
	}
	p.readFailures(&in)
	c.moment, c.dialog = in.Moment, in.Dialog
	return in, nil
}

// readFailures adds what OpenCode would not take from the plugin.
func (p payload) readFailures(in *agent.Input) {
	// These two run beside the session's other hooks, one of which may have offered the mail again by now.
	in.MailUnsent = p.Mail == "unsent" && in.Moment != agent.Calling && in.Moment != agent.Asking
	switch in.Moment {
	case agent.Stopping:
		in.FinalStop = in.FinalStop || p.Failure != ""
	case agent.Asking:
		in.Dialog.Failure = p.Failure
	case agent.WakeFailed:
		in.Failure = p.Failure
	}
}

// readV1 fills in the input from a hook of OpenCode 1.
func (p payload) readV1(in *agent.Input) error {
	switch p.Hook {
	case "chat.message":
		in.Moment, in.Prompt = agent.Prompted, unquote(textOf(p.Output.Parts))
		if in.Prompt == "" && len(p.Output.Parts) > 0 && p.Output.Parts[0].Synthetic {
			in.Moment = agent.Notified
		}
	case "tool.execute.before":
		p.readCommand(in, p.Input.Tool, p.Output.Args)
	case "tool.execute.after":
		in.Moment = agent.Called
		in.Calls = completed(p.Input.Tool, p.Input.Args, p.Output.Output+textOf(p.Output.Content), p.Output.Metadata)
		in.Results = []agent.Result{answersIn(p.Input.Tool, p.Input.Args, p.Output.Metadata)}
	case "event":
		return p.readEvent(in)
	}
	return nil
}

func (p payload) readCommand(in *agent.Input, tool string, input json.RawMessage) {
	var args struct{ Command, Workdir string }
	_ = json.Unmarshal(input, &args) // The client refuses a call that has no command.
	if tool == "bash" && args.Command != "" {
		in.Moment, in.Command = agent.Calling, wire.Command(args.Command, p.Dir, args.Workdir, agent.InHook)
	}
}
