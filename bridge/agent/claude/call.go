package claude

import (
	"cmp"
	"encoding/json"
	"regexp"
	"strings"

	"beckon/bridge/agent"
	"beckon/bridge/agent/internal/wire"
	"beckon/detect"
	"beckon/detect/scope"
)

type call struct {
	Name     string          `json:"tool_name"`
	Input    json.RawMessage `json:"tool_input"`
	Response json.RawMessage `json:"tool_response"`
	Error    json.RawMessage `json:"error"`
}

func (c call) event() detect.Event {
	var args struct {
		Command  string `json:"command"`
		File     string `json:"file_path"`
		Notebook string `json:"notebook_path"`
		Detached bool   `json:"run_in_background"`
		replacement
		Edits   []replacement `json:"edits"`
		Content string        `json:"content"`
		Source  string        `json:"new_source"`
	}
	_ = json.Unmarshal(c.Input, &args) // A model can send any input, and the raw form below covers it.

	e := detect.Event{Tool: detect.Other, Input: c.Name + " " + string(c.Input)}
	switch c.Name {
	case "Bash", "PowerShell":
		// The description is left out: it varies while the command does not.
		e.Tool, e.Input = detect.Shell, cmp.Or(args.Command, e.Input)
		e.Background = args.Detached
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		e.Tool, e.Path = detect.Edit, cmp.Or(args.File, args.Notebook)
		e.Old, e.New = args.Old, args.New+args.Content+args.Source
		for _, r := range args.Edits {
			e.Old, e.New = e.Old+r.Old+"\n", e.New+r.New+"\n"
		}
	case "Read":
		e.Tool, e.Path = detect.Read, args.File
	case "Grep", "Glob", "WebSearch":
		e.Tool = detect.Search
	case "BashOutput", "TaskOutput", "TaskGet", "TaskList", "Monitor", "Sleep":
		e.Tool = detect.Wait
	default:
		e.MayWrite = strings.HasPrefix(c.Name, "mcp__") && wire.MayWrite(c.Name)
	}
	e.Output, e.Result = outcome(e.Tool, wire.Text(c.Response))
	if c.Error != nil {
		e.Output, _ = outcome(e.Tool, wire.Text(c.Error))
		e.Result = detect.Failed
	}
	return e
}

// result names the call by what stays the same from its dialog to its end: the client rewrites the rest of the input.
func (c call) result(e detect.Event) agent.Result {
	r := agent.Result{Call: c.Name + " " + e.Path, Output: e.Output, Refused: strings.HasPrefix(e.Output, "The user doesn't want to")}
	if e.Tool == detect.Shell {
		r.Call += e.Input
	}
	switch {
	case r.Refused || e.Result == detect.Failed:
	case c.Name == planTool && strings.Contains(e.Output, "has approved"):
		var in dialogInput
		_ = json.Unmarshal(c.Input, &in) // The output repeats the plan.
		_, repeated, _ := strings.Cut(e.Output, "Approved Plan")
		r.Agreed = cmp.Or(in.Plan, repeated)
	case c.Name == askTool:
		r.Agreed = answersIn(e.Output)
	}
	return r
}

// answersIn takes each `"question"="answer"` from the tool's output. A question counts only with a yes, as it may name what was turned down.
func answersIn(output string) (answers string) {
	for _, pair := range regexp.MustCompile(`"([^"]*)"="([^"]*)"`).FindAllStringSubmatch(output, -1) {
		if scope.Agrees(pair[2]) {
			answers += pair[1] + "\n"
		}
		answers += pair[2] + "\n"
	}
	return answers
}

// outcome reads the result from the text that the model sees: the payload has no error flag.
func outcome(tool detect.Tool, response string) (string, detect.Result) {
	if inner, rejected := strings.CutPrefix(response, "<tool_use_error>"); rejected {
		return strings.TrimSuffix(inner, "</tool_use_error>"), detect.Failed
	}
	if response == "(Bash completed with no output)" {
		return "", detect.Succeeded
	}
	if tool == detect.Shell && strings.HasPrefix(response, "Exit code ") {
		_, output, _ := strings.Cut(response, "\n")
		return output, detect.Failed
	}
	for _, refusal := range []string{"Permission to use ", "PreToolUse:", "File does not exist", "Error: ", "MCP error"} {
		if strings.HasPrefix(response, refusal) {
			return response, detect.Failed
		}
	}
	return response, detect.Succeeded
}
