package opencode

import (
	"cmp"
	"encoding/json"
	"strings"

	"beckon/bridge/agent"
	"beckon/bridge/agent/internal/patch"
	"beckon/bridge/agent/internal/wire"
	"beckon/bridge/agent/transcript"
	"beckon/detect"
)

// events translates one finished call. A patch is one event a file.
func events(tool string, input json.RawMessage, output string, result detect.Result) []detect.Event {
	var args struct{ Command, Workdir, FilePath, Path, OldString, NewString, Content, PatchText string }
	_ = json.Unmarshal(input, &args)                 // A model can send any input, and the raw form below covers it.
	args.FilePath = cmp.Or(args.FilePath, args.Path) // OpenCode 2 has the shorter name.

	e := detect.Event{Tool: detect.Other, Input: tool + " " + string(input), Output: output, Result: result}
	switch tool {
	case "bash":
		e.Tool, e.Input, e.Dir = detect.Shell, cmp.Or(args.Command, e.Input), args.Workdir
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
	default:
		if isMCP(tool) {
			e.Tool, e.MayWrite = wire.MCP(tool)
		}
	}
	return []detect.Event{e}
}

// completed translates a call that did not throw. A command that was killed has no exit code, and one that the
// owner interrupted gives no event.
func completed(tool string, input json.RawMessage, output string, metadata json.RawMessage) []detect.Event {
	all := events(tool, input, output, detect.Succeeded)
	if tool != "bash" {
		return all
	}
	var about struct {
		Exit   *int
		Status string
	}
	_ = json.Unmarshal(metadata, &about) // Without it, the code is unknown.
	switch {
	case about.Exit != nil:
		all[0].Exited(*about.Exit)
	case about.Status == "running":
		all[0].Result, all[0].Background = detect.Unknown, true
	case strings.Contains(output, "_metadata>\nUser aborted the command"):
		return nil
	default:
		all[0].Result = detect.Unknown
	}
	return all
}

// How OpenCode 1 words these errors.
const (
	refusedByOwner = "The user rejected permission to use this specific tool call"
	withFeedback   = " with the following feedback: "
	abortedCall    = "Tool execution aborted"
)

// thrown translates a call that ended in an error. One that was interrupted, or that the owner refused, gives no event.
func thrown(tool string, input json.RawMessage, message string) []detect.Event {
	message = strings.TrimPrefix(message, "Error: ")
	if transcript.HasAnyPrefix(message, refusedByOwner, "The user dismissed this question", abortedCall) {
		return nil
	}
	all := events(tool, input, message, detect.Failed)
	if tool == "bash" { // A command that starts never throws.
		all[0] = wire.NotRun(tool, all[0])
	}
	return all
}

// ownersWords returns what the owner typed as they refused a call, given the error that it ended in.
func ownersWords(tool, message string) string {
	message = strings.TrimPrefix(message, "Error: ")
	words, found := strings.CutPrefix(message, refusedByOwner+withFeedback)
	// An MCP server writes its own errors, so it could pass for the owner. beckon's own denials come this way too.
	if !found || isMCP(tool) || strings.HasPrefix(words, "[beckon]") {
		return ""
	}
	return words
}

// isMCP goes by the name, which is the server's, an underscore, and the tool's own.
func isMCP(tool string) bool {
	return strings.Contains(tool, "_") && !strings.HasPrefix(tool, "plan_") && tool != "apply_patch"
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
