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
	ID       string          `json:"tool_use_id"`
	// Interrupted comes only with an Error.
	Interrupted bool `json:"is_interrupt"`
}

// request is the call as it was asked for, with no result.
func (c call) request() detect.Event {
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

// key names the call by what stays the same from its dialog to its end: the client rewrites the rest of the input.
func (c call) key() string {
	e := c.request()
	if e.Tool == detect.Shell {
		return c.Name + " " + e.Input
	}
	return c.Name + " " + e.Path
}

// result says what the finished call shows of its dialog.
func (c call) result(e detect.Event) agent.Result {
	r := agent.Result{Call: c.key(), Output: e.Output}
	r.Refused = strings.HasPrefix(e.Output, refusedByOwner)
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
