package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"beckon/detect"
	"beckon/internal/test/testkit"
)

func TestAHookReadsAnOlderVersionsResults(t *testing.T) {
	path := filepath.Join(t.TempDir(), "rollout.jsonl")
	const ended = `{"type":"event_msg","payload":{"type":"exec_command_end","call_id":"call-1","exit_code":4}}`
	testkit.Check(t, os.WriteFile(path, []byte(ended), 0o600))
	called := func(tool, response string) detect.Event {
		const payload = `{"hook_event_name":"PostToolUse","transcript_path":%q,"tool_use_id":"call-1",` +
			`"tool_name":%q,"tool_response":%q}`
		in, err := new(Client).Decode(fmt.Appendf(nil, payload, path, tool, response))
		testkit.Check(t, err)
		return in.Calls[0]
	}
	if e := called(shellTool, "all good"); e.Result != detect.Failed || e.ExitCode != 4 {
		t.Errorf("the command is %+v", e)
	}
	e := called(patchTool, `{"output":"Success.","metadata":{"exit_code":0,"duration_seconds":0.1}}`)
	if e.Result != detect.Succeeded || e.Output != "Success." {
		t.Errorf("the patch is %+v", e)
	}
}

func TestARecordedCommandKeepsTheFolderThatItNames(t *testing.T) {
	for _, call := range []rowPayload{
		{CallID: "c", Name: "exec_command", Arguments: `{"cmd":"npm test","workdir":"/shop/web"}`},
		{CallID: "c", Name: scriptTool, Input: `await tools.exec_command({cmd:"npm test", workdir:"/shop/web"})`},
	} {
		all := newCalls()
		all.begin(call)
		got := all.result("c", "Process exited with code 0\nOutput:\nok")
		if len(got) != 1 || got[0].Input != "npm test" || got[0].Dir != "/shop/web" {
			t.Errorf("%s: got %+v", call.Name, got)
		}
	}
}
