package gemini

import (
	"encoding/json"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"beckon/bridge/agent"
	"beckon/bridge/agent/internal/wire"
	"beckon/detect"
	"beckon/internal/test/testkit"
)

// The files in testdata were recorded from Gemini CLI 0.72.0.
func recorded(t *testing.T, name string) agent.Input {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name + ".json")
	testkit.Check(t, err)
	in, err := new(Client).Decode(data)
	testkit.Check(t, err)
	return in
}

func TestRecordedEventsAreTheRightMoments(t *testing.T) {
	for name, want := range map[string]agent.Moment{
		"session_start": agent.Started, "before_agent": agent.Prompted, "before_tool_shell": agent.Calling,
		"notification_permission": agent.Asking, "after_agent": agent.Stopping, "session_end": agent.Ended,
	} {
		if in := recorded(t, name); in.Moment != want || in.Session == "" || in.Unattended {
			t.Errorf("%s: got %+v, want moment %d", name, in, want)
		}
	}
	if in := recorded(t, "after_agent_after_block"); !in.Unattended || in.Prompt != "Fix the login test" {
		t.Errorf("in a run with -p: got %+v", in)
	}
}

func TestRecordedCallsAreTranslated(t *testing.T) {
	for name, want := range map[string]detect.Event{
		"shell_ok": {Tool: detect.Shell, Output: "hello", Result: detect.Succeeded},
		"shell_failed": {
			Tool: detect.Shell, Output: "FAIL: TestLogin expected 200, got 500", Result: detect.Failed, ExitCode: 1,
		},
		"shell_interactive": {Tool: detect.Shell, Result: detect.Succeeded},
		"edit": {
			Tool: detect.Edit, Path: "/home/dev/proj/app.txt", Old: "one", New: "two", Result: detect.Succeeded,
		},
		"error": {Tool: detect.Read, Path: "/home/dev/proj/absent.txt", Result: detect.Failed},
	} {
		got := recorded(t, "after_tool_"+name).Calls[0]
		got.Input = ""
		if got.Tool != detect.Shell {
			got.Output = ""
		}
		if got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func rewrite(command string) map[string]json.RawMessage {
	quoted, _ := json.Marshal(command)
	return withSession([]byte(`{"dir_path":"sub","command":`+string(quoted)+`}`), "s-1")
}

func TestOnlyRunsOfBeckonAreGivenTheSession(t *testing.T) {
	for command, want := range map[string]string{
		`beckon ask "Is beckon ok?"`:              `@beckon ask "Is beckon ok?"`,
		`cd é && '/my bin/beckon' show k7f2 | jq`: `cd é && @'/my bin/beckon' show k7f2 | jq`,
		`id=$(A=1 timeout 9 beckon ask x)`:        `id=$(A=1 @timeout 9 beckon ask x)`,
		`beckon list; beckon show "$(beckon x)"`:  `@beckon list; @beckon show "$(@beckon x)"`,
		`grep beckon README.md`:                   "",
		`beckon ask "unclosed`:                    "",
	} {
		args := rewrite(command)
		got := wire.Text(args["command"])
		if got != strings.ReplaceAll(want, "@", "GEMINI_SESSION_ID=s-1 ") || want != "" && args["dir_path"] == nil {
			t.Errorf("%s became %s", command, args)
		}
	}
	if args := withSession([]byte(`{"command":"beckon list"}`), "s; rm x"); args != nil {
		t.Errorf("an unsafe id gave %s", args)
	}
}

func TestThePolicyAllowsOnlyAskAndShow(t *testing.T) {
	var file struct {
		Rule []struct{ CommandRegex string }
	}
	_, err := toml.Decode(string(policy("/my bin/v1.0/beckon")), &file)
	testkit.Check(t, err)
	allows := regexp.MustCompile(`^"(?:` + file.Rule[0].CommandRegex + `)`)
	for command, want := range map[string]bool{
		"beckon ask x": true, "'/my bin/v1.0/beckon' show x": true, "beckon answer x y": false,
		"./beckon ask x": false, "'/my bin/v1x0/beckon' ask x": false,
	} {
		if allows.Match(rewrite(command)["command"]) != want {
			t.Errorf("%s: want %v from %s", command, want, allows)
		}
	}
}

func TestACommandKeepsTheFolderThatItNames(t *testing.T) {
	if got := Event(shellTool, []byte(`{"command":"npm test","dir_path":"web"}`), "", false); got.Dir != "web" {
		t.Errorf("got %+v", got)
	}
}
