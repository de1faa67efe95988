package codex

import (
	"bytes"

	"beckon/bridge/agent/transcript"
)

// rollout is the path of a running session's transcript. There is none in an ephemeral session.
type rollout string

func (path rollout) begunByExec() bool {
	return bytes.Contains(transcript.Head(string(path), 4<<10), []byte(`"originator":"codex_exec"`))
}

// endOf finds a command's exit code and folder, which its hook is not given. It is empty if they are not recorded.
func (path rollout) endOf(call string) completedItem {
	row, _ := transcript.Last(string(path), call, func(row transcriptRow) bool {
		item := row.Payload.completed()
		return item.ID == call && item.ExitCode != nil
	})
	return row.Payload.completed()
}

// failure returns the error that ended the latest turn.
func (path rollout) failure() string {
	row, _ := transcript.Last(string(path), `"type":"task_`, func(row transcriptRow) bool {
		return row.Payload.Type == "task_started" || row.Payload.Type == "task_complete"
	})
	return row.Payload.Error.Message
}
