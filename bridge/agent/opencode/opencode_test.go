package opencode

import (
	"os"
	"testing"

	"beckon/bridge/agent"
	"beckon/detect"
	"beckon/internal/test/testkit"
)

func decode(t *testing.T, payload string) agent.Input {
	t.Helper()
	in, err := new(Client).Decode([]byte(payload))
	testkit.Check(t, err)
	return in
}

// The files in testdata were recorded from OpenCode 1.19.5.
func recorded(t *testing.T, name string) agent.Input {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name + ".json")
	testkit.Check(t, err)
	return decode(t, string(data))
}

func TestRecordedEventsAreTheRightMoments(t *testing.T) {
	for name, want := range map[string]agent.Moment{
		"chat_message": agent.Prompted, "tool_after_mcp": agent.Called, "session_idle": agent.Stopping,
		"session_status":   agent.Ignored,
		"permission_asked": agent.Asking, "question_asked": agent.Asking, "permission_replied": agent.Replied,
	} {
		if in := recorded(t, name); in.Moment != want || in.Session == "" {
			t.Errorf("%s: got %+v, want moment %d", name, in, want)
		}
	}
}

func TestOnlyTheUsersOwnWordsAreThePrompt(t *testing.T) {
	const start = `{"hook":"chat.message","output":{"parts":[`
	const file = `{"type":"text","text":"package x","synthetic":true}]}}`
	in := decode(t, start+`{"type":"text","text":"\"Fix \\\"x\\\"\""},`+file)
	if in.Moment != agent.Prompted || in.Prompt != `Fix "x"` {
		t.Errorf("got %+v", in)
	}
	if in := decode(t, start+file); in.Moment != agent.Notified {
		t.Errorf("got %+v", in)
	}
}

func TestRecordedCallsAreTranslated(t *testing.T) {
	const file = "/home/dev/proj/app.txt"
	for name, want := range map[string]detect.Event{
		"tool_after_bash_ok":      {Tool: detect.Shell, Result: detect.Succeeded},
		"tool_after_bash_failed":  {Tool: detect.Shell, Result: detect.Failed, ExitCode: 1},
		"tool_after_edit":         {Tool: detect.Edit, Path: file, Old: "one", New: "two", Result: detect.Succeeded},
		"part_updated_tool_error": {Tool: detect.Edit, Path: file, Old: "absent", New: "two", Result: detect.Failed},
		"tool_after_mcp":          {Tool: detect.Other, Result: detect.Succeeded},
	} {
		got := recorded(t, name).Calls[0]
		want.Input, want.Output = got.Input, got.Output
		if got != want || got.Input == "" || got.Output == "" {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
	patch := `{"patchText":"*** Begin Patch\n*** Add File: a\n+x\n*** Delete File: b\n*** End Patch"}`
	if got := events("apply_patch", []byte(patch), "", detect.Succeeded); len(got) != 2 || got[1].Path != "b" {
		t.Errorf("got %+v", got)
	}
}

func TestADialogShowsWhatWouldBeAllowedAndIsKnownAtItsEnd(t *testing.T) {
	asked := recorded(t, "permission_asked").Dialog
	ended := recorded(t, "permission_replied").Results[0]
	if asked.Detail != "echo allowme" || ended.Call != asked.Call || ended.Refused {
		t.Errorf("got %+v, and then %+v", asked, ended)
	}
	testkit.Contains(t, recorded(t, "permission_asked_external_directory").Dialog.Detail, "state/tool/*", "touch /home")
	if q := recorded(t, "question_asked").Dialog.Questions; len(q) != 1 || q[0].Options[1].Consequence != "second" {
		t.Errorf("got %+v", q)
	}
}

func TestAQuestionWidensTheRequestOnlyWithAYes(t *testing.T) {
	in := decode(t, `{"hook":"tool.execute.after","input":{"tool":"question",
		"args":{"questions":[{"question":"Add Redis?"},{"question":"Drop the table?"}]}},
		"output":{"metadata":{"answers":[["Yes"],["No"]]}}}`)
	if got := in.Results[0].Agreed; got != "Add Redis?\nYes\nNo\n" {
		t.Errorf("got %q", got)
	}
}
