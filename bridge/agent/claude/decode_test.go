package claude

import (
	"os"
	"strings"
	"testing"

	"beckon/bridge/agent"
	"beckon/bridge/agent/internal/wire"
	"beckon/detect"
	"beckon/internal/test/testkit"
)

// The files in testdata were recorded from Claude Code 2.1.358.
func recorded(t *testing.T, name string) agent.Input {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name + ".json")
	testkit.Check(t, err)
	in, err := new(Client).Decode([]byte(strings.ReplaceAll(string(data), "A reply is waiting.", wire.WakeText)))
	testkit.Check(t, err)
	return in
}

func TestRecordedEventsAreTheRightMoments(t *testing.T) {
	for name, want := range map[string]agent.Moment{
		"SessionStart.startup": agent.Started, "SessionStart.resume": agent.Started,
		"SessionStart.compact":   agent.Compacted,
		"UserPromptSubmit.typed": agent.Prompted, "UserPromptSubmit.background-task-done": agent.Notified,
		"UserPromptSubmit.rewake-file-changed": agent.WakePrompt, "PostToolBatch.parallel": agent.Called,
		"Stop": agent.Stopping, "SubagentStop": agent.Stopping, "StopFailure.rate_limit": agent.Aborted,
		"Interrupt.esc":      agent.Aborted,
		"FileChanged.change": agent.BellChanged, "SessionEnd.clear": agent.Ended,
		"Notification.idle_prompt": agent.Ignored,
	} {
		if in := recorded(t, name); in.Moment != want || in.Session == "" {
			t.Errorf("%s: got %+v, want moment %d", name, in, want)
		}
	}
	if !recorded(t, "Stop.background-tasks").Background || recorded(t, "PostToolBatch.in-subagent").Subagent == "" {
		t.Error("background work or the subagent was missed")
	}
}

func TestRecordedCallsHaveTheRightResults(t *testing.T) {
	for name, want := range map[string]struct {
		tool   detect.Tool
		result detect.Result
		output string
	}{
		"PostToolBatch.Bash":                  {detect.Shell, detect.Succeeded, "hi\nwarn"},
		"PostToolBatch.Bash.exit-3":           {detect.Shell, detect.Failed, "out\nboom"},
		"PostToolUseFailure.Bash.exit-3":      {detect.Shell, detect.Failed, "out\nboom"},
		"PostToolBatch.Edit":                  {detect.Edit, detect.Succeeded, "The file"},
		"PostToolBatch.Edit.string-not-found": {detect.Edit, detect.Failed, "String to replace"},
		"PostToolBatch.denied-by-rule":        {detect.Other, detect.Failed, "Permission"},
		"PostToolBatch.denied-by-hook":        {detect.Other, detect.Failed, "PreToolUse"},
		"PostToolBatch.invalid-input":         {detect.Other, detect.Failed, "InputValidationError"},
		"PostToolBatch.unknown-tool":          {detect.Other, detect.Failed, "Error: No such tool"},
	} {
		got := recorded(t, name).Calls[0]
		if got.Tool != want.tool || got.Result != want.result || !strings.HasPrefix(got.Output, want.output) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestADialogShowsExactlyWhatWouldBeAllowed(t *testing.T) {
	for name, want := range map[string]string{"Bash": "touch one.txt", "ExitPlanMode": "# Plan\n\n1. Add a retry.\n"} {
		if got := recorded(t, "PermissionRequest."+name).Dialog.Detail; got != want {
			t.Errorf("%s: got %q", name, got)
		}
	}
	q := recorded(t, "PermissionRequest.AskUserQuestion").Dialog.Questions
	if len(q) != 1 || q[0].Options[1].Consequence != "Server" {
		t.Errorf("got %+v", q)
	}
	for _, c := range []struct{ tool, input, want string }{
		{"Edit", `{"file_path":"/a.go","old_string":"x\ny","new_string":"z","replace_all":true}`,
			"/a.go\n@@ everywhere in the file\n- x\n- y\n+ z"},
		{"Write", `{"file_path":"/a.go","content":"x\n"}`, "/a.go\n+ x"},
		{"mcp__db__query", `{"sql":"DROP TABLE t"}`, "{\n  \"sql\": \"DROP TABLE t\"\n}"},
		{"Bash", `{"command":["odd"]}`, "{\n  \"command\": [\n    \"odd\"\n  ]\n}"},
	} {
		if got := (call{Name: c.tool, Input: []byte(c.input)}).dialog().Detail; got != c.want {
			t.Errorf("%s: got %q, want %q", c.tool, got, c.want)
		}
	}
}
