package claude

import (
	"os"
	"strings"
	"testing"

	"beckon/bridge/agent"
	"beckon/detect"
	"beckon/internal/testkit"
)

// The files in testdata were recorded from Claude Code 2.1.358.
func recorded(t *testing.T, name string) agent.Input {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name + ".json")
	testkit.Check(t, err)
	in, err := new(Client).Decode([]byte(strings.ReplaceAll(string(data), "A reply is waiting.", wakeText)))
	testkit.Check(t, err)
	return in
}

func TestRecordedEventsAreTheRightMoments(t *testing.T) {
	for name, want := range map[string]agent.Moment{
		"SessionStart.startup": agent.Started, "SessionStart.resume": agent.Started, "SessionStart.compact": agent.Compacted,
		"UserPromptSubmit.typed": agent.Prompted, "UserPromptSubmit.background-task-done": agent.Notified,
		"UserPromptSubmit.rewake-file-changed": agent.Woken, "PostToolBatch.parallel": agent.Called,
		"Stop": agent.Stopping, "SubagentStop": agent.Stopping, "StopFailure.rate_limit": agent.Aborted, "Interrupt.esc": agent.Aborted,
		"FileChanged.change": agent.Rung, "SessionEnd.clear": agent.Ended, "Notification.idle_prompt": agent.Ignored,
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
		"PostToolBatch.denied-by-rule":        {detect.Shell, detect.Failed, "Permission"},
		"PostToolBatch.denied-by-hook":        {detect.Shell, detect.Failed, "PreToolUse"},
		"PostToolBatch.invalid-input":         {detect.Shell, detect.Failed, "InputValidationError"},
		"PostToolBatch.unknown-tool":          {detect.Other, detect.Failed, "Error: No such tool"},
	} {
		if got := recorded(t, name).Calls[0]; got.Tool != want.tool || got.Result != want.result || !strings.HasPrefix(got.Output, want.output) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}
