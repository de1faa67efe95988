package claude

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"beckon/bridge/agent"
	"beckon/bridge/agent/internal/wire"
	"beckon/detect"
	"beckon/internal/sys/secretfile"
)

const (
	askTool  = "AskUserQuestion"
	planTool = "ExitPlanMode"
)

type replacement struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
	All bool   `json:"replace_all"`
}

type dialogInput struct {
	Command     string `json:"command"`
	Description string `json:"description"`
	Unsandboxed bool   `json:"dangerouslyDisableSandbox"`

	File    string `json:"file_path"`
	Content string `json:"content"`
	replacement
	Edits []replacement `json:"edits"`

	Plan      string          `json:"plan"`
	Questions []wire.Question `json:"questions"`
}

// dialog describes the prompt for a call. Input that it cannot read is shown as it came.
func (c call) dialog() *agent.Dialog {
	var in dialogInput
	d := wire.ToolDialog("", c.Name, c.Input)
	d.Call = c.key()
	if json.Unmarshal(c.Input, &in) != nil {
		return d
	}
	switch e := c.request(); {
	case e.Tool == detect.Edit && e.Path != "":
		d.Files, d.Writes = []string{e.Path}, []string{e.Path}
	case e.Tool == detect.Read:
		d.Reads = e.Path
	}
	switch c.Name {
	case "Bash", "PowerShell":
		wire.DescribeCommand(d, "", in.Command)
		d.Purpose = in.Description
		d.Command = fmt.Sprintln(c.Name, in.Unsandboxed, in.Command)
		if in.Unsandboxed {
			d.Warning = "It would run outside the sandbox."
		} else if c.Name == "Bash" {
			d.Runs = in.Command
		}
	case "Edit", "MultiEdit":
		if c.Name == "Edit" {
			in.Edits = []replacement{in.replacement}
		}
		before, after := joined(in.Edits)
		file := secretfile.At("", in.File, before+after)
		shown, whole := []string{in.File}, []string{in.File}
		for _, r := range in.Edits {
			whole = append(whole, r.describe())
			r.Old, r.New = file.Hide(r.Old, r.New)
			shown = append(shown, r.describe())
		}
		question := "Allow this edit of " + filepath.Base(in.File) + "?"
		wire.Describe(d, question, strings.Join(shown, ""), strings.Join(whole, ""))
	case "Write":
		_, shown := secretfile.At("", in.File, in.Content).Hide("", in.Content)
		title := "Allow writing all of " + filepath.Base(in.File) + "?"
		wire.Describe(d, title, in.File+marked("+", shown), in.File+marked("+", in.Content))
	case planTool:
		d.Plan = true
		plan := cmp.Or(in.Plan, "(The agent wrote no plan file. Its plan is in the terminal.)")
		wire.Describe(d, "Approve this plan?", plan, plan)
	case askTool:
		d.Questions = wire.Questions(in.Questions)
	}
	return d
}

// command describes a shell call that is about to run. Asked for a dialog, `claude -p` would only deny the call.
func (c call) command(dir string, isUnattended bool) *agent.Command {
	e := c.request()
	command := &agent.Command{
		Text: e.Input, Dir: dir, Background: e.Background, Route: agent.ByDialog, Dialog: c.dialog,
	}
	if isUnattended {
		command.Route = agent.InHook
	}
	return command
}

func (r replacement) describe() string {
	heading := "\n@@"
	if r.All {
		heading += " everywhere in the file"
	}
	return heading + marked("-", r.Old) + marked("+", r.New)
}

func marked(mark, lines string) string {
	if lines == "" {
		return ""
	}
	return strings.ReplaceAll("\n"+strings.TrimSuffix(lines, "\n"), "\n", "\n"+mark+" ")
}

// answer never passes on the client's suggestions, which would change the mode or open a folder.
func (c call) answer(d agent.Decision) (answer *wire.Decision, err error) {
	answer = wire.Decide(d)
	if !d.Allow || c.Name != askTool && c.Name != planTool {
		return answer, nil
	}
	// For these two, the client ignores an allow that does not echo the input.
	answer.Input = map[string]json.RawMessage{}
	if len(c.Input) > 0 {
		err = json.Unmarshal(c.Input, &answer.Input)
	}
	if err != nil || len(d.Answers) == 0 {
		return answer, err
	}
	byQuestion := map[string]string{}
	for i, q := range c.dialog().Questions {
		byQuestion[q.Text] = d.Answers[i]
	}
	answer.Input["answers"], err = json.Marshal(byQuestion)
	return answer, err
}
