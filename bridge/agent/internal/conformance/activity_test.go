package conformance

import (
	"fmt"
	"path/filepath"
	"testing"

	"beckon/cards"
	"beckon/internal/activity"
	"beckon/internal/test/testkit"
)

func (d desk) activity() cards.Activity { return activity.Of(d.store(), d.session()) }

func (d desk) wantRunning(command string) {
	d.T.Helper()
	if got := d.activity().Command; got != command {
		d.T.Errorf("%q is running, want %q", got, command)
	}
}

func TestTheRunningCommandIsKnownOnlyWhileTheAgentWaitsForIt(t *testing.T) {
	d := newDesk(t, "")
	d.claude("UserPromptSubmit", `"prompt":"Add a cart"`)
	d.wantNothing(d.claude("PreToolUse", bash("go test ./cart")))
	d.wantRunning("go test ./cart")
	d.claude("FileChanged", `"event":"change"`)
	d.claude("UserPromptSubmit", `"prompt":"And be quick"`)
	d.wantRunning("go test ./cart")
	d.claude("PostToolBatch", `"tool_calls":[{`+bash("go test ./cart")+`,"tool_response":"ok"}]`)
	d.wantRunning("")

	d.claude("PreToolUse", bash("go test ./..."))
	if d.activity().Usual == 0 {
		t.Error("it is not known how long such a command takes")
	}
	d.claude("Interrupt", `"source":"user"`)
	d.wantRunning("")

	d.claude("PreToolUse", callOf("Bash", `{"command":"npm start","run_in_background":true}`))
	d.wantRunning("")

	d.claude("PreToolUse", bash("psql postgres://shop:hunter2hunter2@db/shop"))
	testkit.Contains(t, d.activity().Command, "psql")
	testkit.Lacks(t, d.Read("beckon/state/sessions/s1/running.json"), "hunter2")
}

func TestACommandBeginsToRunOnlyOnceItsDialogIsAnswered(t *testing.T) {
	d := newDesk(t, "")
	d.serve()
	d.claude("PreToolUse", bash("make all"))
	hook := d.begin("claude", d.event("PermissionRequest", bash("make all")))
	card := d.dm.Await("make all")
	testkit.Eventually(t, "the command to be off the clock", func() bool { return d.activity().Command == "" })
	d.dm.Tap(card, "Allow")
	d.outputOf(hook)
	d.wantRunning("make all")
}

func TestLastWordsAndContextComeFromEachClientsTranscript(t *testing.T) {
	for client, want := range map[string]cards.Activity{
		"claude": {LastWords: "Done.", Tokens: 110, Window: 1000},
		"codex":  {LastWords: "Nothing more.", Tokens: 110, Window: 258400},
		"gemini": {LastWords: "Script finished.", Tokens: 110},
	} {
		t.Run(client, func(t *testing.T) {
			d := newDesk(t, "")
			path, err := filepath.Abs("../../transcript/testdata/" + client + ".jsonl")
			testkit.Check(t, err)
			fields := fmt.Sprintf(`"transcript_path":%q,"context_window":{"context_window_size":1000}`, path)
			d.Feed(d.event("SessionStart", fields), "hook", client)
			if got := d.activity(); got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

func TestLastWordsAreKeptForAnAgentWithNoTranscript(t *testing.T) {
	d := newDesk(t, "")
	d.Feed(`{"event":"stop","session":"s1","text":"The cart\nworks."}`, "hook", "json")
	testkit.Contains(t, d.activity().LastWords, "The cart works.")
}
