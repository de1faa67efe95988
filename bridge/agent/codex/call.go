package codex

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"beckon/bridge/agent"
	"beckon/bridge/agent/internal/patch"
	"beckon/bridge/agent/internal/wire"
	"beckon/detect"
	"beckon/internal/sys/lex"
	"beckon/internal/sys/secretfile"
)

const (
	shellTool = "Bash"
	patchTool = "apply_patch"
)

type arguments struct {
	Command     string `json:"command"`
	Description string `json:"description"`
	Path        string `json:"path"`
}

func argumentsOf(input json.RawMessage) (args arguments) {
	_ = json.Unmarshal(input, &args) // A model can send any input, and the raw form covers it.
	return args
}

// events translates one finished call, with the tool's name and input as hooks see them. A patch is one event a file.
func events(tool string, input json.RawMessage, o outcome) []detect.Event {
	args := argumentsOf(input)
	e := detect.Event{Tool: detect.Other, Input: tool + " " + string(input)}
	e.Output, e.Result, e.ExitCode = o.output, o.result, o.exitCode
	switch {
	case tool == shellTool:
		e.Tool, e.Input, e.Dir = detect.Shell, cmp.Or(args.Command, e.Input), o.dir
	case tool == patchTool:
		e.Input = cmp.Or(args.Command, e.Input)
		return patch.Events(e)
	case tool == "view_image":
		e.Tool, e.Path = detect.Read, args.Path
	case tool == "web_search" || tool == "tool_search":
		e.Tool = detect.Search
	case tool == "write_stdin", tool == "wait", strings.HasSuffix(tool, "wait_agent"), strings.HasSuffix(tool, "sleep"):
		e.Tool = detect.Wait
	case strings.HasPrefix(tool, "mcp__"):
		e.Tool, e.MayWrite = wire.MCP(tool)
	}
	return []detect.Event{e}
}

func (p payload) outcome() outcome {
	var mcp struct{ IsError bool }
	output := wire.Text(p.Response)
	switch {
	case p.Tool == shellTool:
		end := p.Transcript.endOf(p.CallID)
		o := exited(output, end.ExitCode)
		o.dir = end.folder()
		return o
	case p.Tool == patchTool:
		return patchOutcome(output)
	case json.Unmarshal(p.Response, &mcp) == nil && mcp.IsError:
		return outcome{output: output, result: detect.Failed}
	}
	return outcome{output: output}
}

// mostChecked is how many of a patch's files, and of each one's hunks, are checked while the agent waits.
const mostChecked = 20

// doomedPatch reports, before it runs, a patch that cannot apply: Codex fires no hook after one.
func (p payload) doomedPatch() []detect.Event {
	if p.Tool != patchTool || p.Remote {
		return nil
	}
	var touched []string
	files := patch.Parse(argumentsOf(p.Input).Command)
	for _, f := range files[:min(len(files), mostChecked)] {
		if f.Updates && !slices.Contains(touched, f.Path) && lacks(p.Dir, f) {
			why := "apply_patch failed: the expected lines are not in " + f.Path
			return events(p.Tool, p.Input, outcome{output: why, result: detect.Failed})
		}
		touched = append(touched, f.Path, f.MovedTo)
	}
	return nil
}

// lacks is surer than Codex, which forgives spaces and punctuation: it compares only letters and digits.
func lacks(dir string, f patch.File) bool {
	const maxChecked = 2 << 20
	path := f.Path
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxChecked {
		return errors.Is(err, fs.ErrNotExist)
	}
	content, err := os.ReadFile(path)
	has := lettersAndDigits(string(content))
	return err == nil && slices.ContainsFunc(f.Expected[:min(len(f.Expected), mostChecked)], func(lines string) bool {
		return !strings.Contains(has, lettersAndDigits(lines))
	})
}

func lettersAndDigits(s string) string {
	return string(slices.DeleteFunc([]byte(s), func(b byte) bool {
		return (b < '0' || b > '9') && (b|0x20 < 'a' || b|0x20 > 'z')
	}))
}

func (p payload) dialog() *agent.Dialog {
	args, d := argumentsOf(p.Input), wire.ToolDialog(p.Dir, p.Tool, p.Input)
	switch {
	case args.Command == "":
	case p.Tool == shellTool:
		// The payload does not say where the command would run, so it cannot be allowed for the session.
		wire.DescribeCommand(d, p.Dir, args.Command)
		d.Purpose, d.Warning = args.Description, "It may run outside the sandbox."
	case p.Tool == patchTool:
		wire.Describe(d, "Allow this patch?", secretfile.HideInDiff(p.Dir, args.Command), args.Command)
		d.Purpose = args.Description
		for _, edit := range events(p.Tool, p.Input, outcome{}) {
			d.Files = append(d.Files, edit.Path)
		}
		if !p.Remote {
			d.Writes = writtenBy(args.Command)
		}
	}
	return d
}

// writtenBy returns each file that a patch edits or adds. It returns nil if the patch deletes or moves one,
// or may have a header that Codex reads and beckon does not.
func writtenBy(text string) (paths []string) {
	for _, f := range patch.Parse(text) {
		paths = append(paths, f.Path)
	}
	if strings.Count(text, " File:") != len(paths) || lex.Has(text, "Delete File:", "Move to:") {
		return nil
	}
	return paths
}
