package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"beckon/internal/sys/lockfile"
	"beckon/internal/test/testkit"
)

const failingCall = `"tool_calls":[{"tool_name":"Bash","tool_input":{"command":"make"},` +
	`"tool_response":"Exit code 2\nerror: no x"}]`

func payload(session, event string, fields ...string) string {
	common := fmt.Sprintf(`"session_id":%q,"hook_event_name":%q,"prompt_id":"p1"`, session, event)
	return "{" + strings.Join(append(fields, common), ",") + "}"
}

func hook(h *testkit.Home, session, event string, fields ...string) testkit.Result {
	h.T.Helper()
	return h.Feed(payload(session, event, fields...), "hook", "claude")
}

// wantNotice checks that a hook did nothing but tell the person.
func wantNotice(t *testing.T, r testkit.Result, cause string) {
	t.Helper()
	fields := testkit.Decode[map[string]string](t, r.Stdout)
	if r.Code != 0 || len(fields) != 1 || !strings.Contains(fields["systemMessage"], cause) {
		t.Errorf("got %+v, want only a notice of %q", r, cause)
	}
}

func TestAHookSurvivesBadInput(t *testing.T) {
	h := testkit.NewHome(t, "")
	for input, cause := range map[string]string{
		"":                             "not a Claude Code event",
		"\x00\xff garbage":             "not a Claude Code event",
		strings.Repeat("[", 1<<20):     "not a Claude Code event",
		"{}":                           "no hook_event_name",
		strings.Repeat("x", 40<<20):    "over the limit of 32 MiB",
		payload("../../../up", "Stop"): "not a session id",
		payload("s1", "PostToolBatch", `"agent_id":"../../../up"`): "subagent's id",
	} {
		wantNotice(t, h.Feed(input, "hook", "claude"), cause)
	}
	if entries, _ := os.ReadDir(h.Dir); len(entries) != 3 { // The project, tmp, and beckon's own folder.
		t.Errorf("the home folder holds %v", entries)
	}
	testkit.Contains(t, h.Read("beckon/state/hook.log"), "over the limit")
	if r := hook(h, "s1", "SomeNewEvent", `"new_field":[1]`); r != (testkit.Result{}) {
		t.Errorf("an unknown event got %+v", r)
	}
}

func TestAHookTellsOfABrokenConfigOnceAndGoesOn(t *testing.T) {
	h := testkit.NewHome(t, "mode = [")
	wantNotice(t, hook(h, "s1", "PostToolBatch", failingCall), "config.toml")
	if r := hook(h, "s1", "PostToolBatch", failingCall); r != (testkit.Result{}) {
		t.Errorf("told twice: %+v", r)
	}
	testkit.Contains(t, hook(h, "s1", "PostToolBatch", failingCall).Stdout, "looks like a loop")
}

func TestADamagedStoreBlocksNothing(t *testing.T) {
	h := testkit.NewHome(t, "")
	db := h.Write("beckon/state/cards.db", "garbage")
	wantNotice(t, hook(h, "s1", "UserPromptSubmit", `"prompt":"go"`), db)
	wantNotice(t, hook(h.With("CLAUDE_CODE_SESSION_ATTENDED=0"), "s2", "Stop"), db)
	if h.Read("beckon/state/cards.db") != "garbage" {
		t.Error("the damaged store was overwritten")
	}
}

func TestAHookGivesUpOnAHeldStoreOrEndlessInput(t *testing.T) {
	t.Parallel()
	h := testkit.NewHome(t, "")
	release, err := lockfile.Acquire(filepath.Join(h.Beckon, "state", "cards.lock"), 0)
	testkit.Check(t, err)
	defer release()
	wantNotice(t, hook(h, "s1", "Stop"), "gave up")

	cmd := h.Command(testkit.Binary(t), "hook", "claude")
	_, err = cmd.StdinPipe()
	testkit.Check(t, err)
	endless := testkit.Start(t, cmd)
	wantNotice(t, testkit.Result{Code: endless.Wait(t), Stdout: endless.Output()}, "gave up")
}

func TestStopHoldsOnlyAnUnattendedRunWithAnOpenCard(t *testing.T) {
	t.Parallel()
	h := testkit.NewHome(t, `hold = "1h"`)
	unattended := h.With("CLAUDE_CODE_SESSION_ATTENDED=0")
	id := ask(h, "--session", "s1", "--deadline", "4s").ID // Longer than a hook's usual timeout.
	for _, r := range []testkit.Result{hook(h, "s1", "Stop"), hook(unattended, "s2", "Stop")} {
		if r != (testkit.Result{}) {
			t.Errorf("got %+v", r)
		}
	}
	r := hook(unattended, "s1", "Stop")
	testkit.Contains(t, r.Stdout, `"hookEventName":"Stop"`, id, "the default applies")
	testkit.Lacks(t, r.Stdout, "systemMessage")
}
