package codex

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"beckon/bridge/agent/internal/wire"
	"beckon/bridge/agent/transcript"
	"beckon/detect"
)

// A transcriptRow is one line of a Codex rollout.
type transcriptRow struct {
	Type    string     `json:"type"`
	Time    time.Time  `json:"timestamp"`
	Ordinal int        `json:"ordinal"`
	Payload rowPayload `json:"payload"`
}

// isIdle reports whether rows of this type say nothing of the work that other rows do not.
func isIdle(rowType, payloadType string) bool {
	switch rowType {
	case "turn_context", "world_state", "token_usage_record", "retained_context", "inter_agent_communication_metadata":
		return true
	case "response_item":
		return payloadType == "message" || payloadType == "reasoning"
	}
	return rowType == "event_msg" && payloadType == "agent_message"
}

// isBulk tells from its start that a row is idle. Such rows are much of a file.
func isBulk(row []byte) bool {
	const opening = 150
	rowType, rest := nextType(row[:min(len(row), opening)])
	payloadType, _ := nextType(rest)
	return isIdle(rowType, payloadType) && transcript.LooksWhole(row)
}

// nextType returns the first type that is named in the object that s opens, or that it goes on to open.
func nextType(s []byte) (name string, rest []byte) {
	before, s, _ := bytes.Cut(s, []byte(`"type":"`))
	value, rest, whole := bytes.Cut(s, []byte(`"`))
	if !whole || bytes.Count(before, []byte("{")) != 1 {
		return "", nil
	}
	return string(value), rest
}

type rowPayload struct {
	Type string `json:"type"`

	// These describe the session. Its Source is an object only for a subagent.
	ID         string          `json:"id"`
	Session    string          `json:"session_id"`
	Parent     string          `json:"parent_thread_id"`
	ForkedFrom string          `json:"forked_from_id"`
	Dir        string          `json:"cwd"`
	Source     json.RawMessage `json:"source"`
	Begins     int             `json:"subagent_history_start_ordinal"`

	CallID    string           `json:"call_id"`
	Name      string           `json:"name"`
	Namespace string           `json:"namespace"`
	Arguments string           `json:"arguments"`
	Input     string           `json:"input"`
	Output    transcript.Prose `json:"output"`

	// Item is how newer versions report that a call has ended. Older ones have the same fields in the payload.
	Item completedItem `json:"item"`
	ending

	Turn      string `json:"turn_id"`
	Message   string `json:"message"`
	LastWords string `json:"last_agent_message"`
	Error     struct{ Message string }
	Info      struct {
		Total tokenCount `json:"total_token_usage"`
		Last  tokenCount `json:"last_token_usage"`
	} `json:"info"`
}

// completed returns the item that the payload reports, in any version's form. It has no type if there is none.
func (p rowPayload) completed() completedItem {
	item := completedItem{ID: p.CallID, Source: wire.Text(p.Source), Dir: p.Dir, ending: p.ending}
	switch p.Type {
	case "exec_command_end":
		item.Type = "CommandExecution"
	case "patch_apply_end":
		item.Type = "FileChange"
	default:
		return p.Item
	}
	return item
}

type tokenCount struct {
	Total  int64 `json:"total_tokens"`
	Cached int64 `json:"cached_input_tokens"`
}

type recordedAnswers struct {
	Answers map[string]struct{ Answers []string }
}

// commandEvents puts a command or a patch in the form that hooks are given.
func commandEvents(tool, command string, o outcome) []detect.Event {
	input, _ := json.Marshal(map[string]string{"command": command}) // Text always encodes.
	return events(tool, input, o)
}

type completedItem struct {
	Type, ID, Text, Source string
	Content                transcript.Prose
	Dir                    string `json:"cwd"`
	ending

	Server, Tool      string
	Arguments, Result json.RawMessage
}

// An ending is what came of a command or a patch.
type ending struct {
	Status string

	Command  []string
	Printed  string `json:"aggregated_output"`
	ExitCode *int   `json:"exit_code"`

	Changes map[string]struct {
		Type, Content string
		Diff          string `json:"unified_diff"`
	}
	Stdout, Stderr string
}

func (item completedItem) events() []detect.Event {
	result := detect.Failed
	switch item.Status {
	case "declined":
		return nil
	case "completed":
		result = detect.Succeeded
	}
	switch item.Type {
	case "FileChange":
		return commandEvents(patchTool, item.patch(), outcome{output: item.Stdout + item.Stderr, result: result})
	case "McpToolCall":
		tool := "mcp__" + item.Server + "__" + item.Tool
		return events(tool, item.Arguments, outcome{output: string(item.Result), result: result})
	}
	o := outcome{output: item.Printed, result: result}
	if item.ExitCode != nil {
		o = exited(item.Printed, item.ExitCode)
	}
	o.dir = item.folder()
	return commandEvents(shellTool, commandLine(item.Command), o)
}

// folder returns where a command ran. Newer versions write that as a URL.
func (item completedItem) folder() string {
	if address, err := url.Parse(item.Dir); err == nil && address.Scheme == "file" {
		return address.Path
	}
	return item.Dir
}

// commandLine takes off the shell that Codex runs a line in.
func commandLine(words []string) string {
	if n := len(words); n >= 3 && slices.Contains([]string{"-lc", "-c", "-Command"}, words[n-2]) {
		return words[n-1]
	}
	return strings.Join(words, " ")
}

// patch writes a FileChange as the patch that would make it.
func (item completedItem) patch() string {
	var patch strings.Builder
	for _, path := range slices.Sorted(maps.Keys(item.Changes)) {
		switch change := item.Changes[path]; change.Type {
		case "add":
			added := strings.ReplaceAll(strings.TrimSuffix(change.Content, "\n"), "\n", "\n+")
			patch.WriteString("*** Add File: " + path + "\n+" + added + "\n")
		case "delete":
			patch.WriteString("*** Delete File: " + path + "\n")
		default:
			patch.WriteString("*** Update File: " + path + "\n" + strings.TrimSuffix(change.Diff, "\n") + "\n")
		}
	}
	return patch.String()
}
