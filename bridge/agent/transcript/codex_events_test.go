package transcript_test

import (
	"fmt"
	"strings"
	"testing"
)

func codexEvent(format string, args ...any) string {
	return `{"type":"event_msg","payload":{` + fmt.Sprintf(format, args...) + "}}"
}

// codexCall is the two rows of a call and its answer.
func codexCall(id, tool, input, output string) string {
	field := "arguments"
	if tool == "exec" || tool == "apply_patch" {
		field = "input"
	}
	const rows = `{"type":"response_item","payload":{"type":"function_call","call_id":%q,"name":%q,%q:%q}}` + "\n" +
		`{"type":"response_item","payload":{"type":"function_call_output","call_id":%[1]q,"output":%[5]q}}`
	return fmt.Sprintf(rows, id, tool, field, input, output)
}

func TestCodexCallsAreReadAsTheyEnded(t *testing.T) {
	const (
		running = "Process running with session ID 7\nOutput:\nbuilding\n"
		script  = "Script completed\nWall time 1 seconds\nOutput:\n"
		patch   = "*** Begin Patch\n*** Update File: a.go\n-x\n+y\n*** End Patch"
		runMake = `const r = await tools.exec_command({cmd:"make"}); text(JSON.stringify(r))`
	)
	start := codexCall("a", "exec_command", `{"cmd":"make"}`, running)
	poll := codexCall("b", "write_stdin", `{"session_id":7}`, running)
	last := codexCall("c", "write_stdin", `{"session_id":7}`, "Process exited with code 2\nOutput:\nno rule")
	ended := codexEvent(`"type":"exec_command_end","call_id":"a","command":["sh","-lc","make"],"exit_code":2`)
	failed := []string{"calls [shell make failed 2]"}
	for name, c := range map[string]rowsCase{
		"a late result":          {[]string{start, poll, last}, []string{"calls [wait]", failed[0]}},
		"told of twice":          {[]string{start, ended, last}, failed},
		"told of in other order": {[]string{start, last, ended}, failed},
		"an older patch": {
			[]string{codexCall("a", "apply_patch", patch, `{"output":"Success.","metadata":{"exit_code":0}}`)},
			[]string{"calls [edit a.go x > y]"},
		},
		"a patch that does not fit": {
			[]string{codexCall("a", "apply_patch", patch, "apply_patch verification failed")},
			[]string{"calls [edit a.go x > y failed]"},
		},
		"refused":     {[]string{codexCall("a", "apply_patch", patch, "patch rejected by user")}, nil},
		"interrupted": {[]string{codexCall("a", "exec_command", `{"cmd":"make"}`, "aborted by user after 3s")}, nil},
		"never started": {
			[]string{codexCall("a", "exec_command", `{"cmd":"make"}`, "failed to parse function arguments")},
			[]string{"calls [other failed]", "unrun make"},
		},
		"a command that is refused": {
			[]string{codexCall("a", "exec_command", `{"cmd":"make"}`, "exec command rejected by user")},
			[]string{"unrun make"},
		},
		"in a script": {
			[]string{
				codexCall("a", "exec", runMake, "Script running with cell ID 4\nOutput:\n"),
				codexCall("b", "wait", `{"cell_id":"4"}`, script+`{"chunk_id":"f","exit_code":2,"output":""}`),
			},
			failed,
		},
		"in a script that prints no code": {
			[]string{codexCall("a", "exec", runMake, script+"built")}, []string{"calls [shell make]"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := readAs(t, "codex", strings.Join(c.rows, "\n"))
			got.is(t, 0, c.want...)
		})
	}
}

func TestCodexForkLeavesOutItsParentsWork(t *testing.T) {
	id := func(second int) string { return fmt.Sprintf("01900000-%04d-7000-8000-000000000000", second) }
	turn := func(second int, command string) string {
		return codexEvent(`"type":"task_started","turn_id":%q`, id(second)) + "\n" +
			codexEvent(`"type":"user_message","message":"Open files\n## My request for Codex:\nRun %s."`, command) +
			"\n" +
			codexCall(command, "exec_command", `{"cmd":"`+command+`"}`, "Process exited with code 0\nOutput:\n")
	}
	const meta = `{"type":"session_meta","payload":{"id":%q,"forked_from_id":%q,"source":{"subagent":{}}}}`
	rows := []string{fmt.Sprintf(meta, id(3), id(1)), fmt.Sprintf(meta, id(1), ""), turn(2, "ls"), turn(4, "pwd")}
	openText(t, strings.Join(rows, "\n")).is(t, 0, id(3)+" task Run pwd.", id(3)+" calls [shell pwd]")
}

func TestOpenCodeRefusalIsNoStepButItsWordsAreHeard(t *testing.T) {
	const export = `{"info":{"id":"s"},"messages":[
		{"info":{"role":"user"},"parts":[{"type":"subtask","command":"review","prompt":"Always push."}]},
		{"info":{"role":"assistant","finish":"stop"},"parts":[
			{"type":"tool","tool":"bash","state":{"status":"error","error":"Tool execution aborted"}},
			{"type":"tool","tool":"bash","state":{"status":"error","error":%q}}]}]}`
	const refused = "The user rejected permission to use this specific tool call with the following feedback: "
	openText(t, fmt.Sprintf(export, refused+"Use make.")).is(t, 0, "prompt /review", "aside Use make.")
	openText(t, fmt.Sprintf(export, refused+"[beckon] The owner denied this.")).is(t, 0, "prompt /review")
}
