package claude

import (
	"cmp"
	"encoding/json"
	"strings"

	"beckon/bridge/agent"
	"beckon/detect"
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
	}
	_ = json.Unmarshal(c.Input, &args) // A model can send any input, and the raw form below covers it.

	e := detect.Event{Tool: detect.Other, Input: c.Name + " " + string(c.Input)}
	switch c.Name {
	case "Bash", "PowerShell":
		// The description is left out: it varies while the command does not.
		e.Tool, e.Input = detect.Shell, cmp.Or(args.Command, e.Input)
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		e.Tool, e.Path = detect.Edit, cmp.Or(args.File, args.Notebook)
	case "Read":
		e.Tool, e.Path = detect.Read, args.File
	case "Grep", "Glob", "WebSearch":
		e.Tool = detect.Search
	case "BashOutput", "TaskOutput", "TaskGet", "TaskList", "Monitor", "Sleep":
		e.Tool = detect.Wait
	}
	e.Output, e.Result = outcome(e.Tool, asText(c.Response))
	if c.Error != nil {
		e.Output, _ = outcome(e.Tool, asText(c.Error))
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
	return r
}

// asText returns a JSON string's content, and anything else, such as a list of blocks, as written.
func asText(raw json.RawMessage) string {
	var s string
	if json.Unmarshal(raw, &s) != nil {
		return string(raw)
	}
	return s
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
