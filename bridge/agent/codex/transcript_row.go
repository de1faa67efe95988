package codex

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"beckon/bridge/agent/transcript"
	"beckon/detect"
)

// scriptTool is the tool that runs JavaScript, which calls the other tools.
const scriptTool = "exec"

// A transcriptRow is one line of a Codex rollout.
type transcriptRow struct {
	Type    string     `json:"type"`
	Time    time.Time  `json:"timestamp"`
	Ordinal int        `json:"ordinal"`
	Payload rowPayload `json:"payload"`
}

func (row transcriptRow) isBookkeeping() bool {
	return slices.Contains([]string{
		"response_item", "turn_context", "world_state", "token_usage_record", "retained_context",
		"inter_agent_communication_metadata",
	}, row.Type)
}

type rowPayload struct {
	Type string `json:"type"`

	ID      string                             `json:"id"`
	Session string                             `json:"session_id"`
	Dir     string                             `json:"cwd"`
	Source  struct{ Subagent json.RawMessage } `json:"source"`
	Begins  int                                `json:"subagent_history_start_ordinal"`

	CallID    string           `json:"call_id"`
	Name      string           `json:"name"`
	Namespace string           `json:"namespace"`
	Arguments string           `json:"arguments"`
	Input     string           `json:"input"`
	Output    transcript.Prose `json:"output"`

	Item      completedItem `json:"item"`
	Message   string        `json:"message"`
	LastWords string        `json:"last_agent_message"`
	Info      struct {
		Total tokenCount `json:"total_token_usage"`
		Last  tokenCount `json:"last_token_usage"`
	} `json:"info"`
}

type tokenCount struct {
	Total  int64 `json:"total_tokens"`
	Cached int64 `json:"cached_input_tokens"`
}

type recordedAnswers struct {
	Answers map[string]struct{ Answers []string }
}

type recordedCall struct {
	rowPayload
	// reported means that an item has already told what it did. For a script, any that came after itemsBefore has.
	reported    bool
	itemsBefore int
}

// events translates a call from the text that went back to the model.
func (c recordedCall) events(output string) []detect.Event {
	frame, report, framed := strings.Cut(output, "\nOutput:\n")
	result := detect.Failed
	if strings.Contains(frame+"\n", "exited with code 0\n") || strings.HasPrefix(frame, "Exit code: 0\n") ||
		strings.HasPrefix(output, "Success.") {
		result = detect.Succeeded
	}
	if framed { // The frame has the time that it took.
		output = report
	}
	switch c.Name {
	case "exec_command", "shell_command":
		if strings.Contains(frame, "Process running") || strings.HasSuffix(frame, "aborted by user") {
			return nil // It has an item when it ends.
		}
		args, _ := transcript.Decode[struct{ Cmd, Command string }]([]byte(c.Arguments))
		return commandEvents("Bash", cmp.Or(args.Cmd, args.Command), output, result)
	case "apply_patch":
		return commandEvents(c.Name, c.Input, output, result)
	}
	if strings.HasPrefix(c.Namespace, "mcp__") {
		c.Name = strings.TrimSuffix(c.Namespace, "__") + "__" + c.Name
	}
	return Events(c.Name, json.RawMessage(c.Arguments+c.Input), output, detect.Unknown)
}

// commandEvents puts a command or a patch in the form that hooks are given.
func commandEvents(tool, command, output string, result detect.Result) []detect.Event {
	input, _ := json.Marshal(map[string]string{"command": command}) // Text always encodes.
	return Events(tool, input, output, result)
}

type completedItem struct {
	Type, ID, Text, Source, Status string
	Content                        transcript.Prose

	Command []string
	Output  string `json:"aggregated_output"`

	Changes map[string]struct {
		Type, Content string
		Diff          string `json:"unified_diff"`
	}
	Stdout, Stderr string

	Server, Tool      string
	Arguments, Result json.RawMessage
}

func (item completedItem) events() []detect.Event {
	result := detect.Failed
	if item.Status == "completed" {
		result = detect.Succeeded
	}
	switch item.Type {
	case "FileChange":
		return commandEvents("apply_patch", item.patch(), item.Stdout+item.Stderr, result)
	case "McpToolCall":
		return Events("mcp__"+item.Server+"__"+item.Tool, item.Arguments, string(item.Result), result)
	}
	if n := len(item.Command); n >= 3 && slices.Contains([]string{"-lc", "-c", "-Command"}, item.Command[n-2]) {
		item.Command = item.Command[n-1:]
	}
	return commandEvents("Bash", strings.Join(item.Command, " "), item.Output, result)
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
