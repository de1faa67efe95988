package gemini

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"

	"beckon/bridge/agent/internal/wire"
	"beckon/detect"
)

const (
	shellTool = "run_shell_command"
	agentTool = "invoke_agent"
)

// Event translates one finished call. The output is what the model was given, and failed means that the client
// reported an error.
func Event(tool string, input json.RawMessage, output string, failed bool) detect.Event {
	var args struct {
		Command  string `json:"command"`
		Dir      string `json:"dir_path"`
		Detached bool   `json:"is_background"`
		File     string `json:"file_path"`
		Old      string `json:"old_string"`
		New      string `json:"new_string"`
		Content  string `json:"content"`
	}
	_ = json.Unmarshal(input, &args) // A model can send any input, and the raw form below covers it.

	if inner, wrapped := strings.CutPrefix(output, "<untrusted_context>\n"); wrapped {
		output = strings.TrimSuffix(inner, "\n</untrusted_context>")
	}
	e := detect.Event{Tool: detect.Other, Input: tool + " " + string(input), Output: output, Result: detect.Succeeded}
	switch tool {
	case shellTool:
		e.Tool, e.Input, e.Dir = detect.Shell, cmp.Or(args.Command, e.Input), args.Dir
		readReport(&e)
		e.Background = args.Detached || strings.HasPrefix(output, "Command moved to background")
	case "replace", "write_file":
		// The instruction is left out: it varies while the edit does not.
		e.Tool, e.Path, e.Old, e.New = detect.Edit, args.File, args.Old, args.New+args.Content
		e.Input = strings.Join([]string{tool, e.Path, e.Old, e.New}, "\n")
	case "read_file":
		e.Tool, e.Path = detect.Read, args.File
	case "glob", "grep_search", "search_file_content", "list_directory", "read_many_files", "google_web_search":
		e.Tool = detect.Search
	case "read_background_output", "list_background_processes":
		e.Tool = detect.Wait
	default:
		if strings.HasPrefix(tool, "mcp_") {
			e.Tool, e.MayWrite = wire.MCP(tool)
		}
	}
	if failed {
		e.Result = detect.Failed
	}
	return e
}

// readReport takes off the lines that the client adds. One of them, the process group, differs every time.
func readReport(e *detect.Event) {
	output, framed := strings.CutPrefix(e.Output, "Output: ")
	if !framed {
		e.Result = detect.Unknown
		return
	}
	for _, label := range []string{"Process Group PGID", "Background PIDs", "Signal", "Exit Code"} {
		end := strings.LastIndexByte(output, '\n')
		value, found := strings.CutPrefix(output[end+1:], label+": ")
		if !found || end < 0 {
			continue
		}
		output = output[:end]
		if code, err := strconv.Atoi(value); label == "Exit Code" && err == nil && e.Result != detect.Failed {
			e.Exited(code)
		} else if label == "Signal" {
			e.Result = detect.Failed
		}
	}
	if output == "(empty)" {
		output = ""
	}
	e.Output = output
}
