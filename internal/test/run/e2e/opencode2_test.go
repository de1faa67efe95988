//go:build e2e

package e2e

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"beckon/internal/test/fake/agentmodel"
	"beckon/internal/test/testkit"
)

var openCode2 = client{
	name: openCode.name, unattended: openCode.unattended,
	ready:  "model scripted", // It drops a prompt that comes before its models are loaded.
	binary: "../../npm-opencode2/node_modules/@opencode/cli-linux-%s/bin/opencode",
	configure: func(l *lab) []string {
		// The service has one port for all homes, unless it is told otherwise.
		free, err := net.Listen("tcp", "127.0.0.1:0")
		testkit.Check(l.T, err)
		defer free.Close()
		l.Write(".config/opencode/service.json", fmt.Sprintf(`{"port":%d}`, free.Addr().(*net.TCPAddr).Port))
		return openCode.configure(l)
	},
	edit: func(path, old, with string) agentmodel.Turn {
		input := fmt.Sprintf(`{"path":%q,"oldString":%q,"newString":%q}`, path, old, with)
		return agentmodel.Turn{Tool: "edit", Input: input}
	},
}

func (b bench) awaitNoSession() {
	b.T.Helper()
	testkit.Eventually(b.T, "the sessions to end", func() bool {
		return strings.Contains(b.Run("status", "--json"), `"sessions":[]`)
	})
}

// closeAndWait returns once the terminal's client has gone.
func (t terminal) closeAndWait() {
	t.T.Helper()
	client := strings.TrimSpace(t.tmux("display-message", "-p", "#{pane_pid}"))
	t.tmux("kill-server")
	testkit.Eventually(t.T, "the client to exit", func() bool {
		stat, err := os.ReadFile("/proc/" + client + "/stat")
		return err != nil || strings.Contains(string(stat), ") Z ") // Nothing may be there to reap it.
	})
}

func TestOpenCode2sOwnApprovalsMakeNoCardAndAnUninstallEndsItsSessions(t *testing.T) {
	const plugin, wait = ".config/opencode/plugins/beckon.js", "const AUTOMATIC = 2_000"
	b := openCode2.newBench(t, "", agentmodel.Bash("echo yes > made.txt"), say("Made it."))
	testkit.Contains(t, b.Read(plugin), wait)
	b.Write(plugin, strings.Replace(b.Read(plugin), wait, wait+"_000", 1)) // No machine is too slow for that.
	b.program += " --auto"
	b.open("Make the file").await("Made it.")
	b.wantMade(true)
	b.dm.Type("away")
	b.dm.Await("has finished its turn", "Made it.")
	if cards := b.dm.Find("Allow this command"); len(cards) > 0 {
		t.Errorf("the DM holds %+v", cards)
	}

	b.Run("uninstall", b.name, "--yes")
	b.awaitNoSession()
}

func TestOpenCode2WithNoTerminal(t *testing.T) {
	replied := make(chan struct{})
	loop := failing(8)
	loop[7].Until = replied
	turns := append(append(loop, resets()[:3]...),
		agentmodel.Bash("echo never > made.txt"), asks(t), say("I will wait."),
		openCode2.edit(migration, "CREATE TABLE orders;", "DROP TABLE orders;"), say("It passes."), say("I needed it."))
	b := openCode2.newBench(t, longHold, turns...)
	b.leaveWorkUncommitted()
	run := b.run("Make the check pass")

	card := b.dm.Await("opencode", "Stuck: same failure 7 times", "expected 3, got 2", "Task: Make the check pass")
	b.dm.Reply(card, "regenerate the fixture")
	b.dm.Await("queued")
	close(replied)
	if hints := strings.Count(b.model.Await("regenerate the fixture"), "This looks like a loop"); hints != 2 {
		t.Errorf("the model got %d hints before the reply, want 2", hints)
	}
	b.deniesTheReset()
	b.allowsTheReset()

	question := b.dm.Await("Which database?")
	b.model.Await("Raised card")
	time.Sleep(2 * time.Second) // The tap should find its stop waiting, of which there is no sign. Sooner also passes.
	b.dm.Tap(question, "SQLite")
	b.dm.Tap(b.dm.Await("Not asked for", migration), "Keep")
	if code := run.Wait(t); code != 0 {
		t.Errorf("exit code %d, with %s", code, run.Output())
	}
	for _, text := range []string{"has installed beckon", choseLite, "Before you finish", "Leave those changes"} {
		b.wantOnce(text)
	}
	if cards := b.dm.Find("echo never", "1 Allow"); len(cards) > 0 {
		t.Errorf("`opencode run` refuses permissions itself, but the DM holds %+v", cards)
	}
	b.awaitNoSession() // The service is still running.
	testkit.Lacks(t, b.Read("beckon/state/hook.log"), "fault")
	testkit.Contains(t, b.Run("scan"), "same failure")
}

func TestOpenCode2InATerminal(t *testing.T) {
	b := openCode2.newBench(t, "")
	term := b.wakesOnATap(asks(t))
	testkit.Contains(t, b.Run("doctor"), "opencode hooks", "who sent a prompt")
	b.deniesThenAllows(term, agentmodel.Bash("echo yes > made.txt"))

	question := agentmodel.Turn{Tool: "question", Input: `{"questions":[{"question":"Which store?","header":"Store",` +
		`"options":[{"label":"Disk","description":"slow"},{"label":"Memory","description":"fast"}]}]}`}
	task := agentmodel.Turn{Tool: "subagent", Input: `{"description":"Ask","prompt":"HELPER: ask","agent":"general"}`}
	b.model.Subagent("HELPER", agentmodel.Bash(testkit.Binary(t)+` ask "Which cache?"`))
	b.stage(term, "Plan the cache", agentmodel.Bash("echo at the desk"), question, task, say("Planned."))
	b.dm.Await("echo at the desk")
	term.await("Allow once")
	term.tmux("send-keys", "Enter")
	b.dm.Await("It was allowed at the desk")
	b.dm.Tap(b.dm.Await("Which store?"), "Memory")
	b.dm.Await("Which store?", "The agent got this answer")
	b.dm.Await("Which cache?", "Task: ") // A subagent asks as its top session.
	term.await("Planned.")
	b.awaitIdle()

	b.deniesOneOfTwo(term)
	b.haltsOnStop(term)
	b.model.Await("answer was only about")
	b.keepsAHaltedStepsResult()
	b.staysStoppedAfterEsc(term)
	b.staysHaltedWhenBackgroundWorkEnds(term)
	b.outlivesARestart(term)

	term.closeAndWait()
	b.awaitNoSession()

	closed := make(chan struct{})
	b.model.Subagent("", after(closed, agentmodel.Turn{Status: http.StatusBadRequest}))
	term = b.open("Think it over")
	b.model.Await("Think it over")
	term.closeAndWait() // A session whose terminal closes in mid-turn lives on in the service.
	close(closed)
	failure := b.dm.Await("stopped on an API error: HTTP 400")
	b.awaitIdle()
	b.dm.Reply(failure, "use the cache")
	b.model.Await("use the cache")
	b.awaitIdle()

	testkit.Check(t, b.Command(b.program, "service", "stop").Run())
	b.awaitNoSession()
	testkit.Lacks(t, b.Read("beckon/state/hook.log"), "fault")
}
