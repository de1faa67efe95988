package main

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"beckon/bridge"
	"beckon/internal/test/testkit"
)

const finished = "has finished its turn"

func typePrompt(h *testkit.Home, session, words string) string {
	return hook(h, session, "UserPromptSubmit", fmt.Sprintf(`"prompt":%q`, words)).Stdout
}

func endTurn(h *testkit.Home, session, words string) string {
	return hook(h, session, "Stop", fmt.Sprintf(`"last_assistant_message":%q`, words)).Stdout
}

// wake does what the client does at a ring. It returns what the model is told, or "" if the session stays idle.
func wake(h *testkit.Home) string {
	rung := hook(h, "s1", "FileChanged")
	if rung.Code != 2 {
		return ""
	}
	return typePrompt(h, "s1", "<task-notification>\n"+rung.Stderr)
}

func onlySession(h *testkit.Home) bridge.SessionStatus {
	return testkit.Decode[bridge.Status](h.T, h.Run("status", "--json")).Sessions[0]
}

func (s served) tell(words string) {
	s.dm.Type("tell " + words)
	s.dm.Await("Your message", words)
}

func TestATurnWhosePermissionCameFromTheDMIsReported(t *testing.T) {
	s := newServed(t, "[notify]\ngrace = \"0s\"")
	typePrompt(s.Home, "s1", "Clean the build")
	waiting := openDialog(s.Home, "s1", bashCall("rm -r build"))
	s.dm.Tap(s.dm.Await("rm -r build"), "Allow")
	wantDecision(t, waiting, allowed)
	endTurn(s.Home, "s1", "It is clean.")
	if s.dm.Await(finished, "It is clean.").Silent {
		t.Error("the report made no sound")
	}
}

func TestTurnsThatEndedUnreportedAreToldOnceTheOwnerIsAway(t *testing.T) {
	s := newServed(t, "")
	script := s.With("CLAUDE_CODE_SESSION_ATTENDED=0")
	for _, session := range []string{"idle", "seen", "closed", "script"} {
		h := s.Home
		if session == "script" {
			h = script
		}
		typePrompt(h, session, "Do the work")
		endTurn(h, session, "The end of "+session+".")
	}
	typePrompt(s.Home, "asks", "Do the work")
	endTurn(s.Home, "asks", "Shall I push?")
	typePrompt(s.Home, "seen", "Do some more")
	hook(s.Home, "closed", "SessionEnd")
	hook(script, "script", "SessionEnd")

	s.dm.Type("away")
	idle, ended := s.dm.Await("The end of idle."), s.dm.Await("The end of script.", "That session has ended")
	if question := s.dm.Await("Shall I push?"); !idle.Silent || !ended.Silent || question.Silent {
		t.Errorf("only the question should make a sound: %+v", s.dm.Find())
	}

	s.dm.Type("back")
	s.dm.Await("being at the desk")
	endTurn(s.Home, "seen", "More is done.")
	s.dm.Type("help")
	if !s.dm.Await("More is done.").Silent || len(s.dm.Find(finished)) != 3 {
		t.Errorf("the DM holds %+v", s.dm.Find())
	}
}

func TestAnActInTheDMEndsTheGrace(t *testing.T) {
	s, d := newServed(t, "hold = \"1h\"\n[notify]\ngrace = \"1h\""), codexDialect
	d.say(s.Home, "s1", "Pick a database")
	id := ask(s.Home, "--session", "s1").ID
	testkit.Contains(t, s.Run("show", id), "you are at the desk")
	s.dm.Type("away")
	s.dm.Await("#" + id)

	waiting := d.start(s.Home, `"hook_event_name":"PermissionRequest",`+bashCall("rm -r build"))
	s.dm.Tap(s.dm.Await("rm -r build"), "Allow")
	wantDecision(t, waiting, allowed)
}

func TestAReportHasTheAnswerFromBeforeASendBack(t *testing.T) {
	s := newServed(t, "")
	s.dm.Type("away")
	typePrompt(s.Home, "s1", "Why is the cart empty?")
	s.tell("and be brief")
	hook(s.Home, "s1", "PostToolBatch", strings.Replace(failingCall, `"make"`, `"go test ./..."`, 1))
	testkit.Contains(t, endTurn(s.Home, "s1", "The cache is stale. All tests pass."), "[beckon]")
	s.tell("and say where")
	testkit.Contains(t, endTurn(s.Home, "s1", "One test still fails."), "say where")
	endTurn(s.Home, "s1", "In cart.go.")
	s.dm.Await(finished, "The cache is stale.", "sent it back", "One test still fails.", "got its mail", "In cart.go.")
}

func TestMailWaitsOutAnErrorThatWillNotPass(t *testing.T) {
	s := newServed(t, "")
	typePrompt(s.Home, "s1", "Pick a database")
	endTurn(s.Home, "s1", "Ready.")
	s.tell("use SQLite here")
	testkit.Contains(t, wake(s.Home), "use SQLite here")
	hook(s.Home, "s1", "StopFailure", `"error":"billing_error"`)
	s.dm.Await("billing_error", "will not pass by itself")
	if again := wake(s.Home); again != "" {
		t.Errorf("it was woken again, with %s", again)
	}
	s.dm.Type("resume")
	s.dm.Await("Resuming")
	testkit.Contains(t, wake(s.Home), "use SQLite here")
}

func TestAPermissionAtTheDeskIsToldAndClears(t *testing.T) {
	for d, request := range map[dialect]string{
		codexDialect: `"hook_event_name":"PermissionRequest",` + bashCall("make"),
		geminiDialect: `"hook_event_name":"Notification","notification_type":"ToolPermission",` +
			`"details":{"command":"make"}`,
	} {
		t.Run(d.name, func(t *testing.T) {
			s := newServed(t, "")
			d.say(s.Home, "s1", "Fix the build")
			d.send(s.Home, "s1", request)
			if state := onlySession(s.Home).State; state != "waiting" || len(s.dm.Find("only at the desk")) > 0 {
				t.Errorf("it is %s, and the DM holds %+v", state, s.dm.Find())
			}
			s.dm.Type("away")
			s.dm.Await("only at the desk", "make", "sends no signal")
			d.send(s.Home, "s1", d.failure)
			s.dm.Await("only at the desk", "no longer open")
			if state := onlySession(s.Home).State; state != "working" {
				t.Errorf("it is %s", state)
			}
		})
	}
}

func TestAPermissionWhoseHoldRanOutMakesNoSecondSound(t *testing.T) {
	s, d := newServed(t, `hold = "3s"`), codexDialect
	wantDecision(t, d.start(s.Home, `"hook_event_name":"PermissionRequest",`+bashCall("rm -r build")), "")
	d.send(s.Home, "s1", d.failure) // A command that ran beside it.
	if !s.dm.Await("only at the desk", "rm -r build").Silent || onlySession(s.Home).State != "waiting" {
		t.Errorf("the DM holds %+v", s.dm.Find())
	}
}

func getStuck(h *testkit.Home) {
	for range 7 {
		hook(h, "s1", "PostToolBatch", failingCall)
	}
}

func TestARunWithAnAlertThatNobodyCouldSeeEndsAtOnce(t *testing.T) {
	t.Parallel()
	h := testkit.NewHome(t, `hold = "1h"`).With("CLAUDE_CODE_SESSION_ATTENDED=0")
	getStuck(h)
	awaitCard(h)
	stop := h.Command(testkit.Binary(t), "hook", "claude")
	stop.Stdin = strings.NewReader(payload("s1", "Stop"))
	testkit.Start(t, stop).Wait(t)
	if state := onlySession(h).State; state != "waiting" {
		t.Errorf("it is %s", state)
	}
}

func TestAnAlertThatEndsATurnFromTheDMMakesOneSound(t *testing.T) {
	s := newServed(t, "")
	typePrompt(s.Home, "s1", "Pick a database")
	endTurn(s.Home, "s1", "Ready.")
	s.tell("fix the login bug")
	wake(s.Home)
	s.dm.Await("Your message", "Task: fix the login bug")
	getStuck(s.Home)
	endTurn(s.Home, "s1", "I give up.")
	if s.dm.Await("Stuck", "Task: fix the login bug").Silent || !s.dm.Await(finished, "I give up.").Silent {
		t.Errorf("the DM holds %+v", s.dm.Find())
	}
}

func TestAGoAheadOrAnAnswerFromTheDMIsNoNewTask(t *testing.T) {
	s := newServed(t, "")
	typePrompt(s.Home, "s1", "Pick a database")
	endTurn(s.Home, "s1", "Ready.")
	s.tell("yes, please go ahead with all of that")
	wake(s.Home)
	endTurn(s.Home, "s1", "Which server?")
	s.dm.Reply(s.dm.Await("Which server?"), "the staging server in the Frankfurt region, please")
	s.dm.Await("Frankfurt")
	testkit.Contains(t, wake(s.Home), "Frankfurt")
	if task := onlySession(s.Home).Task; task != "Pick a database" {
		t.Errorf("the task is %q", task)
	}
}

func TestABackgroundSessionIsWoken(t *testing.T) {
	t.Parallel()
	job := testkit.NewHome(t, "").With("CLAUDE_CODE_SESSION_ATTENDED=0", "CLAUDE_JOB_DIR=/jobs/1")
	nested := job.With("CLAUDE_CODE_ENTRYPOINT=sdk-cli")
	testkit.Lacks(t, hook(nested, "s2", "SessionStart").Stdout, "watchPaths")
	testkit.Contains(t, hook(job.With("CLAUDE_CODE_ENTRYPOINT=cli"), "s1", "SessionStart").Stdout, "watchPaths")
}

func TestOnlyCodexsSubcommandMakesItUnattended(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux names a hook's parents")
	}
	for args, want := range map[string]string{
		"--profile e": "waiting", "-m exec resume e": "waiting", "-- exec": "waiting", "-i a.png e": "waiting",
		"-p work e": "working", "--search --profile=e exec": "working",
	} {
		h, d := testkit.NewHome(t, ""), codexDialect
		d.say(h, "s1", "Fix the build")
		script := h.Write("bin/codex", "beckon hook codex; beckon status --json")
		client := h.Command("/bin/sh", append([]string{script}, strings.Fields(args)...)...)
		client.Stdin = strings.NewReader(d.payload("s1", `"hook_event_name":"PermissionRequest",`+bashCall("make")))
		status, err := client.Output()
		testkit.Check(t, err)
		if state := testkit.Decode[bridge.Status](t, string(status)).Sessions[0].State; state != want {
			t.Errorf("at a permission, codex %s is %s, want %s", args, state, want)
		}
	}
}
