//go:build e2e

package e2e

import (
	"strings"
	"time"

	"beckon/internal/test/fake/agentmodel"
	"beckon/internal/test/testkit"
)

// These are steps of the tests of OpenCode in a terminal, which share a client since it is slow to start.

// deniesOneOfTwo has the client deny the other as well.
func (b bench) deniesOneOfTwo(term terminal) {
	b.T.Helper()
	both := agentmodel.Bash("echo first")
	both.SecondInput = `{"command":"echo second","description":"Second"}`
	b.stage(term, "Run the pair", both)
	b.dm.Await("echo second")
	b.dm.Tap(b.dm.Await("echo first"), "Deny")
	b.dm.Await("echo second", "It was denied with the other request")
	b.awaitIdle()
}

// keepsAHaltedStepsResult follows haltsOnStop, whose one command ran to its end.
func (b bench) keepsAHaltedStepsResult() {
	b.T.Helper()
	b.model.Subagent("")
	b.dm.Type("resume")
	_, sinceStop, _ := strings.Cut(b.model.Await("Carry on where you left off"), "Carry on with the rest")
	testkit.Contains(b.T, sinceStop, b.Project)
	testkit.Lacks(b.T, sinceStop, "interrupted", "aborted")
	b.dm.Await("Resuming this session", "picked up by the agent")
	b.awaitIdle()
}

func (b bench) staysHaltedWhenBackgroundWorkEnds(term terminal) {
	b.T.Helper()
	const waits = `{"command":"while [ ! -e ../go ]; do sleep 0.1; done","background":true}`
	b.stage(term, "Start the watcher", agentmodel.Turn{Tool: "shell", Input: waits}, say("It is watching."),
		agentmodel.Bash("cp check.sh late.txt"))
	term.await("It is watching.")
	b.dm.Type("stop")
	b.dm.Await("which has halted", "to lift the halt")
	b.Write("go", "")
	testkit.Eventually(b.T, "another halt", func() bool {
		time.Sleep(100 * time.Millisecond)
		_, since, _ := strings.Cut(term.screen(), "It is watching.")
		return strings.Contains(since, "beckon has halted")
	})
	if b.Read("shop-api/late.txt") != "" {
		b.T.Error("the agent went on after the halt")
	}
}

// staysStoppedAfterEsc interrupts a turn as its model reads mail.
func (b bench) staysStoppedAfterEsc(term terminal) {
	b.T.Helper()
	b.model.Subagent("", after(make(chan struct{}), say("Never said.")))
	b.dm.Type("/tell mind the index")
	b.model.Await("mind the index")
	term.await("esc interrupt")
	testkit.Eventually(b.T, "the interruption", func() bool { // It takes two in quick succession.
		term.tmux("send-keys", "Escape")
		time.Sleep(500 * time.Millisecond)
		screen := term.screen()
		return !strings.Contains(screen, "esc interrupt") && !strings.Contains(screen, "again to interrupt")
	})
	b.dm.Await("mind the index", "picked up by the agent")
	b.awaitIdle()
	b.wantOnce("mind the index")
}

func (b bench) outlivesARestart(term terminal) {
	b.T.Helper()
	b.model.Subagent("", say("Still here."))
	testkit.Check(b.T, b.Command(b.program, "service", "restart").Run())
	testkit.Eventually(b.T, "the session to be taken up", func() bool {
		return !strings.Contains(b.Run("status", "--json"), `"sessions":[]`)
	})
	b.dm.Type("/tell are you there")
	b.dm.Await("has finished its turn", "Still here.")
	term.await("Still here.")

	b.stage(term, "Say it aloud", agentmodel.Bash("echo aloud"), say("I went on."))
	b.dm.Await("echo aloud")
	b.dm.Type("away")
	testkit.Check(b.T, b.Command(b.program, "service", "restart").Run())
	testkit.Lacks(b.T, b.dm.Await("echo aloud", "Closed").Text, "answered or dismissed at the desk")
	b.dm.Await("has finished its turn", "I went on.")
	b.wantOnce("has installed beckon")
	b.awaitIdle()
}
