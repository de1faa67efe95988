package codex

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"beckon/bridge/agent"
	"beckon/detect"
	"beckon/internal/test/testkit"
)

// The files in testdata were recorded from Codex CLI 0.177.3. Pairs of texts to replace may follow the name.
func recorded(t *testing.T, name string, edits ...string) (*Client, agent.Input) {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name + ".json")
	testkit.Check(t, err)
	payload := regexp.MustCompile(`/home/dev/\.codex/[^"]*`).ReplaceAllString(string(data), "testdata/transcript.jsonl")
	c := new(Client)
	in, err := c.Decode([]byte(strings.NewReplacer(edits...).Replace(payload)))
	testkit.Check(t, err)
	return c, in
}

func TestRecordedEventsAreTheRightMoments(t *testing.T) {
	for name, want := range map[string]agent.Moment{
		"session_start": agent.Started, "session_start_resume": agent.Started, "user_prompt_submit": agent.Prompted,
		"pre_tool_bash": agent.Calling, "post_tool_in_subagent": agent.Called, "permission_request_bash": agent.Asking,
		"stop": agent.Stopping, "stop_after_block": agent.Stopping, "subagent_start": agent.Ignored,
		"session_end": agent.Ended,
	} {
		_, in := recorded(t, name)
		if in.Moment != want || in.Session == "" || (in.Subagent != "") != strings.Contains(name, "subagent") {
			t.Errorf("%s: got %+v, want moment %d", name, in, want)
		}
	}
}

func TestACommandsResultComesFromTheTranscript(t *testing.T) {
	_, in := recorded(t, "post_tool_bash_failed")
	want := detect.Event{
		Tool: detect.Shell, Input: "sh test.sh", Output: "FAIL: TestLogin expected 200, got 500\n", ExitCode: 1,
		Result: detect.Failed, Dir: "/home/dev/proj",
	}
	if len(in.Calls) != 1 || in.Calls[0] != want {
		t.Errorf("got %+v", in.Calls)
	}
	for _, missing := range []string{"call_2", "transcript.jsonl"} {
		if _, in := recorded(t, "post_tool_bash_failed", missing, "other"); in.Calls[0].Result != detect.Unknown {
			t.Errorf("without %s: got %+v", missing, in.Calls)
		}
	}
}

func TestEditsAndMCPCallsAreTranslated(t *testing.T) {
	_, in := recorded(t, "post_tool_patch")
	e := in.Calls[0]
	if e.Tool != detect.Edit || e.Path != "app.txt" || e.Old != "one\n" || e.New != "two\n" ||
		e.Result != detect.Succeeded || strings.Contains(e.Output, "Wall time") {
		t.Errorf("got %+v", e)
	}
	for tool, want := range map[string]bool{"ask": false, "create_file": true} {
		if _, in := recorded(t, "post_tool_mcp", "tool__ask", "tool__"+tool); in.Calls[0].MayWrite != want {
			t.Errorf("%s: got %+v", tool, in.Calls)
		}
	}
}

func TestOnlyAPatchThatCannotApplyCountsBeforeItRuns(t *testing.T) {
	for content, doomed := range map[string]bool{
		"one\n": false, "\ufeffzero\r\n\t one \r\n": false, "uno\n": true, "": true,
	} {
		dir := t.TempDir()
		if content != "" {
			testkit.Check(t, os.WriteFile(filepath.Join(dir, "app.txt"), []byte(content), 0o600))
		}
		_, in := recorded(t, "pre_tool_patch", "/home/dev/proj", filepath.ToSlash(dir))
		if (in.Moment == agent.Called) != doomed || doomed &&
			(in.Calls[0].Result != detect.Failed || in.Calls[0].Path != "app.txt") {
			t.Errorf("with %q: got %+v", content, in)
		}
	}
}

func TestADialogShowsExactlyWhatWouldBeAllowed(t *testing.T) {
	for name, want := range map[string]string{"bash": "echo denyme", "mcp": "{\n  \"question\": \"A or B?\"\n}"} {
		if _, in := recorded(t, "permission_request_"+name); in.Dialog.Detail != want {
			t.Errorf("%s: got %+v", name, in.Dialog)
		}
	}
}

func TestEachEventGetsOnlyFieldsThatCodexAcceptsThere(t *testing.T) {
	const specific = `{"hookSpecificOutput":{"hookEventName":`
	const halt = `"[beckon] H. Make no more tool calls, and end your turn now."`
	for _, c := range []struct {
		name string
		out  agent.Output
		want string
	}{
		{"stop", agent.Output{}, ""},
		{"session_start", agent.Output{Context: "C", Watch: "bell"},
			specific + `"SessionStart","additionalContext":"C"}}`},
		{"stop", agent.Output{Context: "C", Notice: "N"}, `{"systemMessage":"N","decision":"block","reason":"C"}`},
		{"pre_tool_bash", agent.Output{Halt: "H."},
			specific + `"PreToolUse","permissionDecision":"deny","permissionDecisionReason":` + halt + `}}`},
		{"post_tool_patch", agent.Output{Halt: "H."}, specific + `"PostToolUse","additionalContext":` + halt + `}}`},
		{"permission_request_bash", agent.Output{Decision: &agent.Decision{Reason: "R"}},
			specific + `"PermissionRequest","decision":{"behavior":"deny","message":"R"}}}`},
	} {
		var got strings.Builder
		client, _ := recorded(t, c.name)
		code, err := client.Encode(c.out, &got, nil)
		if code != 0 || err != nil || strings.TrimSpace(got.String()) != c.want {
			t.Errorf("%s: got %s, %d, %v; want %s", c.name, got.String(), code, err, c.want)
		}
	}
}
