package codex

import (
	"encoding/json"

	"beckon/bridge/agent"
	"beckon/bridge/agent/internal/wire"
	"beckon/bridge/agent/transcript"
)

// command returns the shell command that is about to run, or nil for any other call.
func (p payload) command() *agent.Command {
	if p.Tool != shellTool || p.Remote {
		return nil
	}
	command := wire.Command(argumentsOf(p.Input).Command, p.Dir, "", wire.InstalledRoute())
	if command != nil {
		command.FindDir = func() string { return wire.Within(p.Dir, p.Transcript.workdirOf(p.CallID)) }
	}
	return command
}

// workdirOf finds the folder that a call names, which its hook is not given.
func (path rollout) workdirOf(call string) string {
	type callRow struct {
		Payload struct {
			CallID    string `json:"call_id"`
			Arguments string `json:"arguments"`
		}
	}
	row, _ := transcript.Last(string(path), call, func(row callRow) bool {
		return row.Payload.CallID == call && row.Payload.Arguments != ""
	})
	var args struct{ Workdir string }
	_ = json.Unmarshal([]byte(row.Payload.Arguments), &args) // Then it runs where the session does.
	return args.Workdir
}
