//go:build e2e

package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"beckon/cards"
	"beckon/internal/test/fake/agentmodel"
	"beckon/internal/test/testkit"
)

const (
	allowBash = `{"permissions":{"allow":["Bash","Agent"]}}`
	askArgs   = ` ask "Which database?"` +
		` --option 'pg|Postgres|needs a server' --option 'lite|SQLite|one file' --default pg`
	choseLite = `The owner chose, via Telegram, the option \"SQLite\"`
)

func failing(times int) []agentmodel.Turn {
	return slices.Repeat([]agentmodel.Turn{agentmodel.Bash("./check.sh")}, times)
}

func after(until chan struct{}, turn agentmodel.Turn) agentmodel.Turn {
	turn.Until = until
	return turn
}

func TestALoopGetsTwoHintsThenACardAndTheReplySteersTheRun(t *testing.T) {
	replied := make(chan struct{})
	turns := append(failing(7), after(replied, agentmodel.Bash("./check.sh")), agentmodel.Bash("ls"))
	l := newLab(t, "", allowBash, turns...)
	run := l.print("Make the check pass")

	card := l.dm.Await("Stuck: same failure 7 times", "expected 3, got 2", "Task: Make the check pass")
	l.dm.Reply(card, "the fixture is stale, regenerate it")
	l.dm.Await("queued")
	close(replied)

	request := l.model.Await("the fixture is stale, regenerate it")
	if hints := strings.Count(request, "This looks like a loop"); hints != 2 {
		t.Errorf("the model got %d hints before the reply, want 2", hints)
	}
	l.dm.Await("picked up by the agent")
	if code := run.Wait(t); code != 0 || len(l.dm.Find("Stuck")) != 1 {
		t.Errorf("exit code %d, and the DM holds %+v", code, l.dm.Find())
	}
	requests := l.model.Requests()
	if copies := strings.Count(requests[len(requests)-1], "regenerate it"); copies != 1 {
		t.Errorf("the reply is in the conversation %d times, want once", copies)
	}
}

func TestATapWakesAnIdleAgentThatAsked(t *testing.T) {
	for _, name := range []string{"by name", "by path"} {
		t.Run(name, func(t *testing.T) {
			program := "beckon"
			if name == "by path" {
				program = testkit.Binary(t)
			}
			l := newLab(t, "", "", agentmodel.Bash(program+askArgs), say("I will wait."), say("SQLite it is."))
			term := l.interactive()
			term.enter("Pick a database")
			term.await("I will wait.")
			l.model.Await(testkit.Binary(t) + " ask")

			l.dm.Tap(l.dm.Await("Which database?"), "SQLite")
			l.model.Await(choseLite)
			l.dm.Await("Answered: SQLite", "picked up by the agent")
			term.await("SQLite it is.")
			testkit.Lacks(t, term.screen(), "blocked by hook", "Do you want to proceed")
		})
	}
}

func TestAnAnswerWithinHoldContinuesAnUnattendedRun(t *testing.T) {
	l := newLab(t, `hold = "10m"`, "", agentmodel.Bash("beckon"+askArgs), say("Asked."), say("SQLite it is."))
	run := l.print("Pick a database")
	card := l.dm.Await("Which database?")
	l.model.Await("Raised card") // The turn has nothing left to do but stop.
	l.dm.Tap(card, "SQLite")

	l.model.Await(choseLite)
	if code := run.Wait(t); code != 0 {
		t.Errorf("exit code %d", code)
	}
	testkit.Contains(t, run.Output(), "SQLite it is.")
	l.dm.Await("picked up by the agent")
}

func TestAnUnattendedRunEndsWithoutAnAnswerAndGetsItOnResume(t *testing.T) {
	l := newLab(t, `hold = "2s"`, "", agentmodel.Bash("beckon"+askArgs), agentmodel.Turn{Text: "Asked."})
	run := l.print("Pick a database")
	if code := run.Wait(t); code != 0 || len(l.model.Requests()) != 2 {
		t.Fatalf("exit code %d after %d requests", code, len(l.model.Requests()))
	}
	session := testkit.Decode[[]cards.Card](t, l.Run("list", "--json"))[0].Origin.Session
	l.dm.Tap(l.dm.Await("That session has ended"), "SQLite")
	l.dm.Await("Answered: SQLite", "waits until it is resumed")

	l.print("Go on", "--resume", session).Wait(t)
	if copies := strings.Count(l.model.Await(choseLite), choseLite); copies != 1 {
		t.Errorf("the answer reached the model %d times, want once", copies)
	}
	l.dm.Await("picked up by the agent")
}

func TestASessionWakesAfterEsc(t *testing.T) {
	l := newLab(t, "", "", agentmodel.Bash("beckon"+askArgs), after(make(chan struct{}), say("Never said.")))
	term := l.interactive()
	term.enter("Pick a database")
	l.model.Await("Raised card")
	term.tmux("send-keys", "Escape")
	term.await("Interrupted")

	l.dm.Tap(l.dm.Await("Which database?"), "SQLite")
	l.model.Await(choseLite)
	l.dm.Await("picked up by the agent")
}

func TestASessionWakesAfterAnAPIError(t *testing.T) {
	l := newLab(t, "", "", agentmodel.Bash("beckon"+askArgs), agentmodel.Turn{Status: http.StatusPaymentRequired})
	term := l.interactive()
	term.enter("Pick a database")
	term.await("A scripted failure")

	l.dm.Tap(l.dm.Await("Which database?"), "SQLite")
	l.model.Await(choseLite)
	l.dm.Await("picked up by the agent")
}

func TestStopModeHaltsUntilTheOwnerReplies(t *testing.T) {
	l := newLab(t, `mode = "stop"`, allowBash, append(failing(7), agentmodel.Turn{Text: "Trying that."})...)
	term := l.interactive()
	term.enter("Make the check pass")
	card := l.dm.Await("Stuck", "it stays halted")
	term.await("beckon has halted this session")
	if sent := len(l.model.Requests()); sent != 7 {
		t.Errorf("the model got %d requests before the halt, want 7", sent)
	}

	l.dm.Reply(card, "regenerate the fixture")
	l.model.Await("regenerate the fixture")
	l.dm.Await("picked up by the agent")
}

func TestTheReplyAboutASubagentReachesThatSubagent(t *testing.T) {
	replied := make(chan struct{})
	l := newLab(t, "", allowBash, agentmodel.Turn{
		Tool:  "Agent",
		Input: `{"description":"Check","prompt":"HELPER: run it","subagent_type":"general-purpose"}`,
	})
	l.model.Subagent("HELPER", append(failing(7), after(replied, agentmodel.Bash("ls")))...)
	run := l.print("Delegate the check")

	l.dm.Reply(l.dm.Await("A subagent is stuck"), "regenerate the fixture")
	l.dm.Await("queued")
	close(replied)
	l.dm.Await("picked up by the agent")
	run.Wait(t)
	l.model.Await("regenerate the fixture")
	for _, request := range l.model.Requests() {
		if strings.Contains(request, "regenerate the fixture") && strings.Contains(request, "Delegate the check") {
			t.Error("the main agent got the subagent's mail")
		}
	}
}

func TestMailDoesNotFollowClear(t *testing.T) {
	l := newLab(t, "", "", agentmodel.Bash("beckon"+askArgs), say("I will wait."), say("A fresh start."))
	term := l.interactive()
	term.enter("Pick a database")
	term.await("I will wait.")
	term.enter("/clear")

	l.dm.Tap(l.dm.Await("That session has ended"), "SQLite")
	l.dm.Await("waits until it is resumed")
	term.enter("Something else")
	term.await("A fresh start.")
	testkit.Lacks(t, strings.Join(l.model.Requests(), ""), choseLite)
}
