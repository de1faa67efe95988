//go:build e2e

package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"beckon/internal/test/fake/agentmodel"
	"beckon/internal/test/testkit"
)

func say(words string) agentmodel.Turn { return agentmodel.Turn{Text: words} }

func asks(t *testing.T) agentmodel.Turn { return agentmodel.Bash(testkit.Binary(t) + askArgs) }

// One run goes the whole way, while a second session of the same client works beside it.
func TestOtherAgentsLoopAskAndDriftWithNoTerminal(t *testing.T) {
	for _, c := range []client{codex, gemini, openCode} {
		t.Run(c.name, func(t *testing.T) {
			replied, answered := make(chan struct{}), make(chan struct{})
			loop := failing(8)
			loop[7].Until = replied
			b := c.newBench(t, "", append(loop,
				agentmodel.Bash(testkit.Binary(t)+" uninstall "+c.name),
				asks(t), after(answered, agentmodel.Bash("ls")),
				c.edit(migration, "CREATE TABLE orders;", "DROP TABLE orders;"),
				say("It passes."), say("I needed it."))...)
			b.model.Subagent("BESIDE", agentmodel.Bash("pwd"))
			run := b.run("Make the check pass")

			card := b.dm.Await(c.name, "Stuck: same failure 7 times", "expected 3, got 2", "Task: Make the check pass")
			b.dm.Reply(card, "regenerate the fixture")
			b.dm.Await("queued")
			b.run("BESIDE: say where you are").Wait(t)
			b.model.Await("BESIDE")
			close(replied)
			if hints := strings.Count(b.model.Await("regenerate the fixture"), "This looks like a loop"); hints != 2 {
				t.Errorf("the model got %d hints before the reply, want 2", hints)
			}
			b.model.Await("is for the owner")

			b.dm.Tap(b.dm.Await("Which database?", "Task: Make the check pass"), "SQLite")
			b.dm.Await("Answered: SQLite", "queued")
			close(answered)
			b.dm.Await("Answered: SQLite", "picked up by the agent")

			drift := b.dm.Await("Not asked for", migration, "Task: Make the check pass")
			if c.name != openCode.name { // `opencode run` cannot be turned back at its stop.
				b.dm.Tap(drift, "Keep")
				b.wantOnce("Before you finish")
				b.wantOnce("Leave those changes as they are")
			}
			if code := run.Wait(t); code != 0 || len(b.dm.Find("Stuck")) != 1 {
				t.Errorf("exit code %d, and the DM holds %+v", code, b.dm.Find())
			}
			b.wantOnce("regenerate the fixture")
			b.wantOnce(choseLite)
			for _, request := range b.model.Requests() {
				if strings.Contains(request, "BESIDE") && strings.Contains(request, "regenerate the fixture") {
					t.Error("the other session got the reply")
				}
			}
			b.awaitNoSession()
			testkit.Lacks(t, b.Read("beckon/state/hook.log"), "fault")
		})
	}
}

// Codex needs no such test: it lets a call run whenever a hook fails.
func TestAMissingBeckonBlocksNothing(t *testing.T) {
	clients := map[string]client{".gemini/settings.json": gemini, ".config/opencode/plugins/beckon.js": openCode}
	for file, c := range clients {
		t.Run(c.name, func(t *testing.T) {
			b := c.newBench(t, "", agentmodel.Bash("cp check.sh made.txt"))
			b.Write(file, strings.ReplaceAll(b.Read(file), testkit.Binary(t), "/gone/beckon"))
			run := b.run("Make the file")
			if code := run.Wait(t); code != 0 {
				t.Errorf("exit code %d", code)
			}
			b.wantMade(true)
			testkit.Contains(t, run.Output(), "/gone/beckon")
		})
	}
}

// stage gives the model the next turns, for the prompt that it then types.
func (b bench) stage(term terminal, prompt string, turns ...agentmodel.Turn) {
	b.T.Helper()
	b.model.Subagent("", turns...)
	term.enter(prompt)
}

// wakesOnATap starts a session that asks and goes idle.
func (b bench) wakesOnATap(ask agentmodel.Turn) terminal {
	b.T.Helper()
	b.model.Subagent("", ask, say("I will wait."), say("SQLite it is."))
	term := b.open("Pick a database")
	term.await("I will wait.")
	b.awaitIdle()
	b.dm.Tap(b.dm.Await("Which database?"), "SQLite")
	term.await("SQLite it is.")
	b.dm.Await("Answered: SQLite", "picked up by the agent")
	b.dm.Await("has finished its turn", "SQLite it is.", "Task: Pick a database") // The wake-up was no new task.
	b.wantOnce(choseLite)
	return term
}

func (b bench) awaitIdle() {
	b.T.Helper()
	testkit.Eventually(b.T, "the session to be idle", func() bool {
		return !strings.Contains(b.Run("status", "--json"), `"working"`)
	})
}

// deniesThenAllows answers two permission prompts for one command.
func (b bench) deniesThenAllows(term terminal, call agentmodel.Turn) {
	b.T.Helper()
	b.stage(term, "Make the file", call, call, say("Made it."))
	b.dm.Reply(b.dm.Await("echo yes > made.txt", "1 Allow"), "no, say why first")
	b.model.Await("say why first")
	b.dm.Await("It was denied, and the agent was told")
	b.wantMade(false)
	b.dm.Tap(b.dm.Await("echo yes > made.txt", "1 Allow"), "Allow")
	term.await("Made it.")
	b.dm.Await("It was allowed, and the agent has gone on")
	b.wantMade(true)
}

// haltsOnStop stops a turn from the DM, and checks that its next command never runs.
func (b bench) haltsOnStop(term terminal) {
	b.T.Helper()
	stopped := make(chan struct{})
	b.stage(term, "Carry on with the rest", after(stopped, agentmodel.Bash("pwd")),
		agentmodel.Bash("cp check.sh late.txt"))
	b.model.Await("Carry on with the rest")
	b.dm.Type("stop")
	b.dm.Await("Stopping this session")
	close(stopped)
	b.dm.Await("which has halted")
	term.await("beckon has halted")
	time.Sleep(2 * time.Second) // Nothing shows that a command will not come.
	if b.Read("shop-api/late.txt") != "" || strings.Contains(term.screen(), "Allow once") {
		b.T.Error("the agent went on after the halt")
	}
}

func TestCodexInATerminal(t *testing.T) {
	b := codex.newBench(t, "")
	testkit.Contains(t, b.Feed("", "doctor").Stdout, "which is untrusted")
	term := b.wakesOnATap(asks(t))
	testkit.Contains(t, b.Run("doctor"), "codex hooks")

	escalated := agentmodel.Turn{
		Tool: "exec_command",
		Input: `{"cmd":"echo yes > made.txt","sandbox_permissions":"require_escalated",` +
			`"justification":"To save it"}`,
	}
	b.deniesThenAllows(term, escalated)

	failedEdits := slices.Repeat([]agentmodel.Turn{codex.edit(migration, "absent", "present")}, 4)
	b.stage(term, "Rename the table", append(failedEdits, agentmodel.Turn{Status: http.StatusBadRequest})...)
	b.model.Await("This looks like a loop")
	term.await("A scripted failure")
	long := strings.Repeat("直", 3900) + "end"
	b.dm.Type("tell " + long)
	b.model.Await(long)
	b.dm.Await("stopped on an API error")
	b.awaitIdle()

	b.stage(term, "Think it over", after(make(chan struct{}), say("Never said.")))
	b.model.Await("Think it over")
	term.tmux("send-keys", "Escape")
	b.awaitIdle()
	b.dm.Type("tell use the cache")
	b.dm.Await("use the cache", "idle and cannot be woken")

	b.haltsOnStop(term)
	b.wantOnce("use the cache")
}

func TestOpenCodeInATerminal(t *testing.T) {
	b := openCode.newBench(t, "")
	term := b.wakesOnATap(asks(t))
	b.deniesThenAllows(term, agentmodel.Bash("echo yes > made.txt"))

	told := make(chan struct{})
	b.stage(term, "Sum it up", after(told, say("In sum.")), say("And briefly."))
	b.model.Await("Sum it up")
	b.dm.Type("tell keep it short")
	b.dm.Await("keep it short", "queued")
	close(told)
	term.await("And briefly.")
	b.dm.Await("keep it short", "picked up by the agent")
	b.wantOnce("keep it short")

	question := agentmodel.Turn{Tool: "question", Input: `{"questions":[{"question":"Which store?","header":"Store",` +
		`"options":[{"label":"Disk","description":"slow"},{"label":"Memory","description":"fast"}]}]}`}
	task := agentmodel.Turn{
		Tool:  "task",
		Input: `{"description":"Edit","prompt":"HELPER: rename it","subagent_type":"general"}`,
	}
	b.stage(term, "Plan the cache", agentmodel.Bash("echo at the desk"), question, task, say("Planned."))
	replied := make(chan struct{})
	failedEdits := slices.Repeat([]agentmodel.Turn{openCode.edit(migration, "absent", "present")}, 7)
	b.model.Subagent("HELPER", append(failedEdits, after(replied, agentmodel.Bash("ls")))...)
	b.dm.Await("echo at the desk")
	term.await("Allow once")
	term.tmux("send-keys", "Enter")
	b.dm.Await("It was allowed at the desk")
	b.dm.Tap(b.dm.Await("Which store?"), "Memory")
	b.dm.Await("Which store?", "The agent got this answer")
	b.dm.Reply(b.dm.Await("A subagent is stuck"), "read the file first")
	b.dm.Await("read the file first", "queued")
	close(replied)
	testkit.Contains(t, b.model.Await("read the file first"), "This looks like a loop")
	term.await("Planned.")
	testkit.Lacks(t, b.model.Await("read the file first"), "Plan the cache")
	b.awaitIdle()

	stalled := after(make(chan struct{}), say("Never said."))
	b.stage(term, "Think it over", stalled, agentmodel.Turn{Status: http.StatusBadRequest})
	b.model.Await("Think it over")
	term.tmux("send-keys", "Escape")
	term.await("again to interrupt")
	term.tmux("send-keys", "Escape")
	b.awaitIdle()
	b.dm.Type("tell use the cache")
	b.dm.Await("stopped on an API error")
	b.dm.Await("use the cache", "picked up by the agent")
	b.awaitIdle()

	b.deniesOneOfTwo(term)
	b.haltsOnStop(term)
	b.model.Await("answer was only about")
	b.keepsAHaltedStepsResult()
}

func TestGeminiInATerminal(t *testing.T) {
	b := gemini.newBench(t, `hold = "4s"`, asks(t), say("I will wait."), say("SQLite it is."))
	term := b.open("Pick a database")
	card := b.dm.Await("Which database?", "cannot be woken")
	term.await("I will wait.")
	b.awaitIdle()
	b.dm.Tap(card, "SQLite")
	b.dm.Await("Answered: SQLite", "waits for the next prompt")
	term.enter("Go on")
	b.dm.Await("Answered: SQLite", "picked up by the agent")
	b.wantOnce(choseLite)

	told := make(chan struct{})
	complete := agentmodel.Turn{Tool: "complete_task", Input: `{"result":{"response":"Looked."}}`}
	b.model.Subagent("HELPER", after(told, agentmodel.Bash("pwd")), complete)
	delegate := agentmodel.Turn{
		Tool:  "invoke_agent",
		Input: `{"agent_name":"generalist","prompt":"HELPER: look around"}`,
	}
	b.stage(term, "Delegate it", delegate, say("Delegated."))
	b.model.Await("HELPER")
	b.dm.Type("tell keep it short")
	b.dm.Await("keep it short", "queued")
	close(told)
	// The main agent's conversation, not the subagent's.
	testkit.Contains(t, b.model.Await("keep it short"), "Delegate it")
	term.await("Delegated.")
	b.awaitIdle()

	b.haltsOnStop(term)
}
