//go:build e2e

package e2e

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"beckon/internal/test/fake/agentmodel"
	"beckon/internal/test/testkit"
)

const askInput = `{"title":"Which database?",` +
	`"options":[{"key":"pg","label":"Postgres"},{"key":"lite","label":"SQLite"}],` +
	`"default":"pg"}`

func TestASandboxedCodexIsToldOfTheServerAndAsksThroughIt(t *testing.T) {
	b := codex.newBench(t, `hold = "10m"`, agentmodel.Bash("cd . && "+testkit.Binary(t)+askArgs))
	b.run("Pick a database").Wait(t)
	add := regexp.MustCompile(`codex (mcp add [^\\"]+ mcp)`).FindStringSubmatch(b.model.Await("No card was raised"))
	if add == nil {
		t.Fatal("the agent was not told how to add the server")
	}
	testkit.Check(t, b.Command(b.program, strings.Fields(add[1])...).Run())

	ask := agentmodel.Turn{Namespace: "mcp__beckon", Tool: "ask", Input: askInput}
	b.model.Subagent("", ask, say("Asked."), say("SQLite it is."))
	run := b.run("Try the tool")
	b.model.Await("will come as hook context")
	b.dm.Tap(b.dm.Await("Which database?", "codex", "Task: Try the tool"), "SQLite")
	b.dm.Await("Answered: SQLite", "picked up by the agent")
	run.Wait(t)
	b.wantOnce(choseLite)
}

func TestClaudeAsksThroughTheServerAfterClear(t *testing.T) {
	l := newLab(t, "", `{"permissions":{"allow":["mcp__beckon"]}}`,
		say("Hello."), agentmodel.Turn{Tool: "mcp__beckon__ask", Input: askInput},
		say("I will wait."), say("SQLite it is."))
	l.client("mcp", "add", "--scope", "user", "beckon", "--", testkit.Binary(t), "mcp")
	term := l.interactive()
	term.enter("Say hello")
	term.await("Hello.")
	term.enter("/clear")
	term.enter("Pick a database")
	term.await("I will wait.")
	bench{lab: l}.awaitIdle()

	l.dm.Tap(l.dm.Await("Which database?", "Task: Pick a database"), "SQLite")
	term.await("SQLite it is.")
	l.dm.Await("Answered: SQLite", "picked up by the agent")
	l.wantCopies(choseLite, 1)
}

// These two send no session with a call, so the server goes by their process.
func TestGeminiAndOpenCodeAskThroughTheServer(t *testing.T) {
	for tool, c := range map[string]client{"mcp_beckon_ask": gemini, "beckon_ask": openCode} {
		t.Run(c.name, func(t *testing.T) {
			answered := make(chan struct{})
			b := c.newBench(t, "", agentmodel.Turn{Tool: tool, Input: askInput}, after(answered, agentmodel.Bash("ls")))
			if c.name == gemini.name {
				program := testkit.Binary(t)
				add := b.Command(b.program, "mcp", "add", "--scope", "user", "--trust", "beckon", program, "mcp")
				testkit.Check(t, add.Run())
			} else {
				settings := fmt.Sprintf(`{"mcp":{"beckon":{"type":"local","command":[%q,"mcp"]}}}`, testkit.Binary(t))
				b.Write("shop-api/opencode.json", settings)
			}
			run := b.run("Pick a database")
			b.dm.Tap(b.dm.Await("Which database?", c.name, "Task: Pick a database"), "SQLite")
			b.dm.Await("Answered: SQLite", "queued")
			close(answered)
			b.dm.Await("Answered: SQLite", "picked up by the agent")
			run.Wait(t)
			b.wantOnce(choseLite)
		})
	}
}
