package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"beckon/internal/test/fake/fakechat"
	"beckon/internal/test/testkit"
)

// served is an account with a running bridge.
type served struct {
	*testkit.Home
	dm *fakechat.DM
}

func newServed(t *testing.T, config string) served {
	t.Parallel()
	dm := fakechat.NewTelegram(t)
	h := testkit.NewHome(t, config+"\n"+dm.Config)
	h.Start("serve")
	awaitReceiving(h)
	return served{h, dm.DM}
}

func awaitReceiving(h *testkit.Home) {
	h.T.Helper()
	testkit.Eventually(h.T, "every chat to be receiving", func() bool {
		status := h.Run("status", "--json")
		return strings.Contains(status, `"receiving":true`) && !strings.Contains(status, `"receiving":false`)
	})
}

func bashCall(command string) string {
	return fmt.Sprintf(`"tool_name":"Bash","tool_input":{"command":%q,"description":"Tidy up"}`, command)
}

// openDialog starts the hook that waits beside a dialog.
func openDialog(h *testkit.Home, session, call string) *testkit.Process {
	cmd := h.Command(testkit.Binary(h.T), "hook", "claude")
	cmd.Stdin = strings.NewReader(payload(session, "PermissionRequest", call,
		`"permission_suggestions":[{"type":"setMode","mode":"acceptEdits"}]`))
	return testkit.Start(h.T, cmd)
}

func finishCall(h *testkit.Home, call string) {
	hook(h, "s1", "PostToolBatch", fmt.Sprintf(`"tool_calls":[{%s,"tool_response":"ok"}]`, call))
}

// wantDecision waits for the hook's end, and checks all that it told the client. "" is no decision.
func wantDecision(t *testing.T, hook *testkit.Process, want string) {
	t.Helper()
	code := hook.Wait(t)
	var got struct {
		HookSpecificOutput struct{ Decision json.RawMessage }
	}
	if output := hook.Output(); output != "" {
		testkit.Check(t, json.Unmarshal([]byte(output), &got))
	}
	if code != 0 || string(got.HookSpecificOutput.Decision) != want {
		t.Errorf("exit code %d with %s, want the decision %s", code, hook.Output(), want)
	}
}

const allowed = `{"behavior":"allow"}`

func TestAPermissionIsAllowedOnlyFromTheDMAndShownAsSentUntilItRuns(t *testing.T) {
	s := newServed(t, "")
	call := bashCall("rm -r build")
	waiting := openDialog(s.Home, "s1", call)
	m := s.dm.Await("rm -r build", "Tidy up")
	id := awaitCard(s.Home)
	for _, args := range [][]string{
		{"answer", id, "allow"}, {"answer", id, "deny"}, {"steer", id, "no"}, {"cancel", id},
	} {
		testkit.Contains(t, s.Refuse(args...), "only in the agent's own prompt or in the DM")
	}
	testkit.Contains(t, s.Run("show", id), "rm -r build", "Sent      to Telegram at ")

	s.dm.Tap(m, "Allow")
	wantDecision(t, waiting, allowed)
	s.dm.Await("Answered: Allow", "It was sent")
	finishCall(s.Home, call)
	s.dm.Await("It was allowed, and the agent has gone on")
}

func TestAllowForTheSessionCoversOnlyThatCommandInThatSession(t *testing.T) {
	s := newServed(t, "")
	first := openDialog(s.Home, "s1", bashCall("make test"))
	s.dm.Tap(s.dm.Await("make test"), "Allow for this session")
	wantDecision(t, first, allowed)
	wantDecision(t, openDialog(s.Home, "s1", bashCall("make test")), allowed)
	if cards := s.dm.Find(); len(cards) != 1 {
		t.Fatalf("asked again: %+v", cards)
	}

	wantAsked := func(session, call string) {
		waiting := openDialog(s.Home, session, call)
		s.dm.Reply(s.dm.Await("The agent is waiting"), "not now")
		wantDecision(t, waiting, `{"behavior":"deny","message":"[beckon] The owner denied this, via Telegram. `+
			`They wrote: not now"}`)
		testkit.Eventually(t, "the edit", func() bool { return len(s.dm.Find("The agent is waiting")) == 0 })
	}
	wantAsked("s1", bashCall("make test; make deploy"))
	wantAsked("s1", bashCall("make test")+`,"cwd":"/elsewhere"`)
	wantAsked("s2", bashCall("make test"))
	hook(s.Home, "s1", "SessionEnd")
	wantAsked("s1", bashCall("make test"))
}

func TestAnAnswerAtTheDeskClosesTheCard(t *testing.T) {
	s := newServed(t, "")
	yes := openDialog(s.Home, "s1", bashCall("make one"))
	s.dm.Await("make one")
	finishCall(s.Home, bashCall("make one"))
	wantDecision(t, yes, "")
	s.dm.Await("make one", "It was allowed at the desk")

	no := openDialog(s.Home, "s1", bashCall("make two"))
	s.dm.Await("make two")
	no.Terminate(t)
	wantDecision(t, no, "")
	s.dm.Await("make two", "refused or dismissed at the desk")

	late := openDialog(s.Home, "s1", bashCall("make three"))
	s.dm.Tap(s.dm.Await("make three"), "Deny")
	late.Wait(t)
	finishCall(s.Home, bashCall("make three")) // A Yes at the desk had come first.
	s.dm.Await("make three", "Too late: it had been allowed at the desk")
}

func TestADialogIsNotGivenAnotherCallsResult(t *testing.T) {
	s := newServed(t, "")
	const fetch = `"tool_name":"WebFetch","tool_input":{"url":"https://example.com"}`
	waiting := openDialog(s.Home, "s1", fetch)
	s.dm.Tap(s.dm.Await("example.com"), "Deny")
	waiting.Wait(t)
	hook(s.Home, "s1", "PostToolBatch", `"tool_calls":[{`+fetch+`,"tool_response":"a page"},{`+fetch+
		`,"tool_response":"[beckon] The owner denied this"}]`)
	s.dm.Await("Answered: Deny", "the agent has gone on")
}

func TestSeveralQuestionsAreAnsweredTogether(t *testing.T) {
	s := newServed(t, "")
	const questions = `[{"question":"Which store?","options":[{"label":"Disk"},{"label":"RAM"}]},` +
		`{"question":"Which systems?","multiSelect":true,"options":[{"label":"Linux"},{"label":"macOS"}]},` +
		`{"question":"Which name?","options":[{"label":"a"},{"label":"b"}]}]`
	waiting := openDialog(s.Home, "s1", `"tool_name":"AskUserQuestion","tool_input":{"questions":`+questions+`}`)
	s.dm.Reply(s.dm.Await("Which name?", "Question 3 of 3"), "neither, call it c")
	for i, m := range s.dm.Find("Question ") {
		testkit.Contains(t, m.Text, fmt.Sprintf("Question %d of 3", i+1))
		if m.Silent != (i > 0) {
			t.Errorf("question %d: silent is %v", i+1, m.Silent)
		}
	}
	s.dm.Tap(s.dm.Await("Which store?"), "RAM")
	s.dm.Await("Answered: RAM", "once all of the agent's questions are answered")
	s.dm.Reply(s.dm.Await("Which systems?"), "1, 2")
	wantDecision(t, waiting, `{"behavior":"allow","updatedInput":{"answers":`+
		`{"Which name?":"neither, call it c","Which store?":"RAM","Which systems?":"Linux, macOS"},"questions":`+
		questions+`}}`)
}

func TestAnUnattendedRunWaitsOnlyForHoldAndATimeoutAllowsNothing(t *testing.T) {
	s := newServed(t, `hold = "3s"`)
	waiting := openDialog(s.With("CLAUDE_CODE_SESSION_ATTENDED=0"), "s1", bashCall("make deploy"))
	s.dm.Await("make deploy")
	wantDecision(t, waiting, "")
	s.dm.Await("No answer came in time")

	unserved := testkit.NewHome(t, "hold = \"1h\"\n"+s.dm.Config).With("CLAUDE_CODE_SESSION_ATTENDED=0")
	wantDecision(t, openDialog(unserved, "s1", bashCall("make deploy")), "")
}
