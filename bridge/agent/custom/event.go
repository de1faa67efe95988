package custom

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"beckon/bridge/agent"
	"beckon/bridge/agent/internal/wire"
	"beckon/bridge/agent/registry"
	"beckon/detect"
	"beckon/internal/sys/text"
)

const eventVersion = 1

// An event is one call of a Session's methods, and the input of `beckon hook json`.
type event struct {
	Version int    `json:"version"`
	Name    string `json:"event"`
	Session
	PID   int    `json:"pid"`
	Text  string `json:"text"`
	Steps []Step `json:"steps"`
}

func (e event) input() (agent.Input, error) {
	dir, err := filepath.Abs(e.Dir)
	if err != nil {
		return agent.Input{}, fmt.Errorf("find the working folder: %w", err)
	}
	shell := registry.CurrentShell()
	isOwnShell := shell.Agent == agent.CustomAgent && shell.Session == e.ID // A loop may set it for all that it runs.
	secondhand := shell.Agent != "" && !isOwnShell
	in := agent.Input{
		Agent: cmp.Or(e.Agent, agent.CustomAgent), PID: e.PID, Unattended: !e.Interactive || secondhand,
		Session: e.ID, Dir: dir, Traits: agent.Traits{NoWake: true, Custom: true, Secondhand: secondhand},
	}
	switch e.Name {
	case "start":
		in.Moment = agent.Started
	case "prompt":
		in.Moment, in.Prompt = agent.Prompted, e.Text
	case "command":
		in.Moment, in.Command = agent.Calling, wire.Command(e.Text, dir, "", agent.InHook)
		if in.Command == nil {
			err = errors.New("a command event needs the command as its text")
		}
	case "step":
		in.Moment = agent.Called
		in.Calls, err = calls(e.Steps, dir)
	case "stop":
		in.Moment, in.LastWords = agent.Stopping, e.Text
	case "end":
		in.Moment = agent.Ended
	default:
		err = fmt.Errorf("unknown event %q; use start, prompt, command, step, stop or end", text.Clip(e.Name, 40))
	}
	return in, err
}

func calls(steps []Step, dir string) (calls []detect.Event, err error) {
	if len(steps) == 0 {
		return nil, errors.New("a step event needs at least one call in its steps")
	}
	kinds := []detect.Tool{detect.Shell, detect.Edit, detect.Read, detect.Search, detect.Wait, detect.Other}
	for _, s := range steps {
		if !slices.Contains(kinds, s.Tool) {
			kind := text.Clip(string(s.Tool), 40)
			return nil, fmt.Errorf("unknown kind of tool %q; use shell, edit, read, search, wait or other", kind)
		}
		calls = append(calls, s.Event(dir))
	}
	return calls, nil
}

// Hook is the agent.Client of `beckon hook json`. A Go program has no need of it.
type Hook struct{}

// Decode implements agent.Client.
func (Hook) Decode(payload []byte) (agent.Input, error) {
	var e event
	err := json.Unmarshal(bytes.TrimPrefix(payload, []byte("\ufeff")), &e)
	switch {
	case e.Version > eventVersion:
		return agent.Input{}, errors.New("the event is of a newer version; upgrade beckon")
	case err != nil:
		return agent.Input{}, fmt.Errorf("the hook's input is not a JSON event: %w", err)
	}
	return e.input()
}

// Encode implements agent.Client. It always writes an object, so that a caller has one case to parse.
func (Hook) Encode(out agent.Output, stdout, _ io.Writer) (exitCode int, err error) {
	return 0, json.NewEncoder(stdout).Encode(replyTo(out))
}
