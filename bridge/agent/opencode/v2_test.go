package opencode

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"beckon/bridge/agent"
	"beckon/detect"
	"beckon/internal/sys/proc"
	"beckon/internal/test/testkit"
)

// The files in testdata named v2_* were recorded from OpenCode 2.2.5.
func TestV2sRecordedEventsAreTheRightMoments(t *testing.T) {
	for name, want := range map[string]agent.Moment{
		"prompt": agent.Prompted, "before_shell": agent.Calling, "after_edit": agent.Called, "idle": agent.Stopping,
		"permission_asked": agent.Asking, "permission_replied": agent.Replied,
		"form_created": agent.Asking, "form_replied": agent.Replied,
	} {
		if in := recorded(t, "v2_"+name); in.Moment != want || in.Session == "" || in.FinalStop {
			t.Errorf("%s: got %+v, want moment %d", name, in, want)
		}
	}
	if got := recorded(t, "v2_prompt").Prompt; got != "Make the check pass" {
		t.Errorf("got %q", got)
	}
}

func TestV2sCallsAreTranslated(t *testing.T) {
	failed := recorded(t, "v2_after_shell_failed").Calls[0]
	if failed.Tool != detect.Shell || failed.ExitCode != 1 || failed.Output != "expected 3, got 2\n" {
		t.Errorf("got %+v", failed)
	}
	edit := recorded(t, "v2_after_edit").Calls[0]
	if edit.Tool != detect.Edit || edit.Path != "db/migrations/001_orders.sql" || edit.New != "DROP TABLE orders;" {
		t.Errorf("got %+v", edit)
	}
	if got := recorded(t, "v2_after_question").Results[0].Answered; len(got) != 1 || got[0].Answer != "Memory" {
		t.Errorf("got %+v", got)
	}
	left := decode(t, `{"api":2,"hook":"execute.after","call":{"name":"shell","state":{"status":"completed",
		"input":{"command":"make serve"},"metadata":{"status":"running"}}}}`).Calls[0]
	if !left.Background || left.Result != detect.Unknown {
		t.Errorf("got %+v", left)
	}
}

func TestOnlyTheOwnersRefusalInV2HasTheirWords(t *testing.T) {
	refused := func(kind, message string) agent.Input {
		const format = `{"api":2,"hook":"execute.after","call":{"name":"shell","state":{"status":"error",` +
			`"input":{"command":"make"},"error":{"type":%q,"message":%q}}}}`
		return decode(t, fmt.Sprintf(format, kind, message))
	}
	if in := refused("permission.rejected", "use just"); in.Results[0].Said != "use just" || len(in.Calls) > 0 {
		t.Errorf("got %+v", in)
	}
	for _, in := range []agent.Input{
		recorded(t, "v2_after_shell_denied"), recorded(t, "v2_after_shell_refused_by_run"),
		refused("permission.rejected", "Permission denied: shell"), refused("tool.execution", "use just"),
	} {
		if in.Results[0].Said != "" {
			t.Errorf("got %+v", in.Results)
		}
	}
}

func TestV2sDialogsShowWhatWouldBeAllowedAndAreKnownAtTheirEnd(t *testing.T) {
	command, ended := recorded(t, "v2_permission_asked").Dialog, recorded(t, "v2_permission_replied").Results[0]
	if command.Detail != "echo yes > made.txt" || ended.Call != command.Call {
		t.Errorf("got %+v, and then %+v", command, ended)
	}
	edit := recorded(t, "v2_permission_asked_edit").Dialog
	testkit.Contains(t, edit.Detail, "+CREATE TABLE carts;")
	if len(edit.Writes) != 1 || edit.Writes[0] != "/home/dev/proj/db/migrations/001_orders.sql" {
		t.Errorf("got %+v", edit)
	}
	form, answered := recorded(t, "v2_form_created").Dialog, recorded(t, "v2_form_replied").Results[0]
	if form.Questions[0].Options[1].Consequence != "fast" || answered.Call != form.Call {
		t.Errorf("got %+v, and then %+v", form, answered)
	}
}

func TestV2sPermissionShowsTheWholeCommandAndNotItsParts(t *testing.T) {
	in := decode(t, `{"api":2,"hook":"event","call":{"name":"shell","state":{"input":{"command":"cd .. && rm x"}}},
		"event":{"type":"permission.asked","data":{"action":"shell","resources":["rm x"]}}}`)
	testkit.Contains(t, in.Dialog.Detail, "cd .. && rm x")
}

func TestAPromptIsTracedToTheRunThatSentIt(t *testing.T) {
	const client, server = 10, 11
	here, elsewhere := t.TempDir(), t.TempDir()
	for _, c := range []struct {
		args, prompt, dir string
		parent            int
		known             []int
		want              bool
	}{
		{args: "run|Fix it", prompt: `"Fix it"`, want: true},
		{args: "--log-level|info|run|-m|a/b|--auto|Fix|it", prompt: "Fix it\npiped input", want: true},
		{args: `run|--title=x|--|-x|say "a b"`, prompt: `-x "say \"a b\""`, want: true},
		{args: "run", prompt: "piped input", want: true},
		{args: "run|--standalone", prompt: "piped input", parent: client, want: true},
		{args: "run|--standalone", prompt: "typed in a terminal"},
		{args: "run|--server|http://127.0.0.1:1", prompt: "typed in a terminal"},
		{args: "run", prompt: "typed in a terminal", known: []int{client}},
		{args: "run", prompt: "typed in a terminal", dir: elsewhere},
		{args: "run|--server|http://127.0.0.1:1|Fix", prompt: "Fix", dir: elsewhere},
		{args: "run|Fix", prompt: "Fix the cart"},
		{args: "--agent|run", prompt: "typed in a terminal"},
	} {
		running := []proc.Command{
			{PID: client, Args: strings.Split("opencode|"+c.args, "|"), Dir: cmp.Or(c.dir, here)},
			{PID: server, Parent: c.parent, Args: []string{"opencode", "serve"}},
		}
		got := senderOf(payload{Prompt: c.prompt, Dir: here, PID: server, KnownRuns: c.known}, running)
		if (got.run == client) != c.want {
			t.Errorf("%+v: got %+v", c, got)
		}
	}
}

func TestARunThatWaitsForItsInputDoesNotClaimATerminalsPrompt(t *testing.T) {
	here := t.TempDir()
	got := senderOf(payload{Prompt: "Fix the cart", Dir: here}, []proc.Command{
		{PID: 10, Args: []string{"opencode", "run"}, Dir: here},
		{PID: 11, Args: []string{"opencode", "--continue"}, Dir: here},
		{PID: 12, Args: []string{"opencode"}, Dir: t.TempDir()},
		{PID: 13, Args: []string{"opencode", "serve"}, Dir: here},
	})
	if got.run != 0 || !slices.Equal(got.terminals, []int{11}) {
		t.Errorf("got %+v", got)
	}
}

func TestEachVersionGetsAPluginThatItLoadsOrARefusal(t *testing.T) {
	for version, want := range map[string]struct{ shared, refused, limited bool }{
		"": {shared: true, limited: true}, "v1.2.0": {},
		"v1.19.5": {shared: true}, "v2.2.5": {shared: true, limited: true},
		"v2.1.2": {shared: true, refused: true}, "v3.0.0": {shared: true, refused: true},
	} {
		p := planFor(version, "/bin/beckon")
		source, err := p.Settings.Add(nil)
		testkit.Check(t, err)
		shared := strings.Contains(string(source), "export default")
		if shared != want.shared || (p.Unsupported != nil) != want.refused || (p.Warning != "") != want.limited {
			t.Errorf("%q: shared %v, refusal %+v, warning %q", version, shared, p.Unsupported, p.Warning)
		}
	}
}
