package claude

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"beckon/bridge/agent"
	"beckon/bridge/agent/internal/wire"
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
		if len(args.Edits) > 0 {
			e.Old, e.New = joined(args.Edits)
		}
	case "Read":
		e.Tool, e.Path = detect.Read, args.File
	case "Grep", "Glob", "WebSearch":
		e.Tool = detect.Search
	case "BashOutput", "TaskOutput", "TaskGet", "TaskList", "Monitor", "Sleep":
		e.Tool = detect.Wait
	default:
		if strings.HasPrefix(c.Name, "mcp__") {
			e.Tool, e.MayWrite = wire.MCP(c.Name)
		}
	}
	e.Output, e.Result = outcome(e.Tool, wire.Text(c.Response))
	if c.Error != nil {
		e.Output, _ = outcome(e.Tool, wire.Text(c.Error))
		e.Result = detect.Failed
	}
	return e
}

func joined(edits []replacement) (before, after string) {
	var old, written strings.Builder
	for _, r := range edits {
		old.WriteString(r.Old + "\n")
		written.WriteString(r.New + "\n")
	}
	return old.String(), written.String()
}

// result names the call by what stays the same from its dialog to its end: the client rewrites the rest of the input.
func (c call) result(e detect.Event) agent.Result {
	r := agent.Result{Call: c.Name + " " + e.Path, Output: e.Output}
	r.Refused = strings.HasPrefix(e.Output, "The user doesn't want to")
	if e.Tool == detect.Shell {
		r.Call += e.Input
	}
	switch {
	case r.Refused || e.Result == detect.Failed:
	case c.Name == planTool && strings.Contains(e.Output, "has approved"):
		var in dialogInput
		_ = json.Unmarshal(c.Input, &in) // The output repeats the plan.
		_, repeated, _ := strings.Cut(e.Output, "Approved Plan")
		_, repeated, _ = strings.Cut(repeated, "\n")
		r.Plan = cmp.Or(in.Plan, repeated)
		r.Agreed = r.Plan
	case c.Name == askTool:
		var in dialogInput
		_ = json.Unmarshal(c.Input, &in) // The client would have refused questions that cannot be read.
		r.Answered = answered(wire.Questions(in.Questions), e.Output)
		r.Agreed = wire.Agreed(r.Answered)
	}
	return r
}

// answered takes each `"question"="answer"` from the tool's output, which does not escape quotes.
func answered(asked []agent.Question, output string) (found []agent.Question) {
	const most = 20 // The client allows four.
	pairs := regexp.MustCompile(`(?s)"(.+?)"="(.+?)"(?:[.,]\s|\.?$| selected| user notes)`)
	for _, pair := range pairs.FindAllStringSubmatch(output, most) {
		q := agent.Question{Text: pair[1], Answer: pair[2]}
		if i := slices.IndexFunc(asked, func(other agent.Question) bool { return other.Text == q.Text }); i >= 0 {
			q.Options = asked[i].Options
		}
		found = append(found, q)
	}
	return found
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
	for _, refusal := range []string{
		"Permission to use ", "PreToolUse:", "File does not exist", "Error: ", "MCP error",
	} {
		if strings.HasPrefix(response, refusal) {
			return response, detect.Failed
		}
	}
	return response, detect.Succeeded
}

// Recorded translates a call from a transcript as a hook would have. It also returns the plan that the call had
// approved, if any.
func Recorded(tool string, input, response json.RawMessage, failed bool) (e detect.Event, plan string) {
	c := call{Name: tool, Input: input, Response: response}
	e = c.event()
	if failed {
		e.Result = detect.Failed
	}
	if tool == planTool {
		plan = c.result(e).Agreed
	}
	return e, plan
}
