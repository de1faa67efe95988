package opencode

import (
	"cmp"
	"encoding/json"
	"strings"

	"beckon/bridge/agent"
	"beckon/bridge/agent/internal/patch"
	"beckon/bridge/agent/internal/wire"
	"beckon/detect"
)

// Events translates one finished call. A patch is one event a file.
func Events(tool string, input json.RawMessage, output string, result detect.Result) []detect.Event {
	var args struct{ Command, FilePath, OldString, NewString, Content, PatchText string }
	_ = json.Unmarshal(input, &args) // A model can send any input, and the raw form below covers it.

	e := detect.Event{Tool: detect.Other, Input: tool + " " + string(input), Output: output, Result: result}
	switch tool {
	case "bash":
		e.Tool, e.Input = detect.Shell, cmp.Or(args.Command, e.Input)
		if output == "(no output)" {
			e.Output = ""
		}
	case "edit", "write":
		e.Tool, e.Path, e.Old, e.New = detect.Edit, args.FilePath, args.OldString, args.NewString+args.Content
	case "apply_patch":
		e.Input = cmp.Or(args.PatchText, e.Input)
		return patch.Events(e)
	case "read":
		e.Tool, e.Path = detect.Read, args.FilePath
	case "glob", "grep", "list", "lsp", "websearch", "codesearch":
		e.Tool = detect.Search
	default: // An MCP tool's name is its server's, an underscore, and its own.
		if strings.Contains(tool, "_") && !strings.HasPrefix(tool, "plan_") {
			e.Tool, e.MayWrite = wire.MCP(tool)
		}
	}
	return []detect.Event{e}
}

// resultOf is for a tool that did not throw. A command that was killed has no exit code.
func resultOf(tool string, metadata json.RawMessage) detect.Result {
	var about struct{ Exit *int }
	switch err := json.Unmarshal(metadata, &about); {
	case tool != "bash":
		return detect.Succeeded
	case err != nil || about.Exit == nil:
		return detect.Unknown
	case *about.Exit != 0:
		return detect.Failed
	}
	return detect.Succeeded
}

// Completed is Events for a call that did not throw, whose result is in its metadata.
func Completed(tool string, input json.RawMessage, output string, metadata json.RawMessage) []detect.Event {
	return Events(tool, input, output, resultOf(tool, metadata))
}

// answersIn returns what the user answered, if the call was the agent's questions.
func answersIn(tool string, input, metadata json.RawMessage) agent.Result {
	var dialog properties
	if tool != "question" || json.Unmarshal(input, &dialog) != nil || json.Unmarshal(metadata, &dialog) != nil {
		return agent.Result{}
	}
	answered := wire.Questions(dialog.Questions[:min(len(dialog.Answers), len(dialog.Questions))])
	for i := range answered {
		answered[i].Answer = strings.Join(dialog.Answers[i], ", ")
	}
	return agent.Result{Answered: answered, Agreed: wire.Agreed(answered)}
}
