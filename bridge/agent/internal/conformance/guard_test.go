package conformance

import (
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"beckon/bridge/agent"
	"beckon/internal/sys/lockfile"
	"beckon/internal/test/testkit"
)

const hardReset = "git reset --hard"

// A guarded client has a hook that waits for the owner before a command.
type guarded struct {
	adapter
	// hook is its name for `beckon hook`, and refusal is in its output if the command is not to run.
	hook, refusal, variable string
	prompt                  func(d desk) string
	before                  func(d desk, command string) string
}

const task = `"Add a cart"`

func promptIn(event string) func(desk) string {
	return func(d desk) string { return d.event(event, `"prompt":`+task) }
}

func beforeIn(event, tool string) func(desk, string) string {
	return func(d desk, command string) string {
		return d.event(event, callOf(tool, fmt.Sprintf(`{"command":%q}`, command)))
	}
}

const denies, mayWait = `"permissionDecision":"deny"`, agent.MayWaitVariable + "=1"

var (
	claudePrint = guarded{
		claudeCode, "claude", denies, "CLAUDE_CODE_SESSION_ATTENDED=0",
		promptIn("UserPromptSubmit"), beforeIn("PreToolUse", "Bash"),
	}
	guardedCodex  = guarded{codexCLI, "codex", denies, mayWait, claudePrint.prompt, claudePrint.before}
	guardedGemini = guarded{
		geminiCLI, "gemini", `"decision":"deny"`, mayWait,
		promptIn("BeforeAgent"), beforeIn("BeforeTool", "run_shell_command"),
	}
	guardedOpenCode = guarded{
		adapter: openCode, hook: "opencode", refusal: `"refuse":`,
		prompt: func(d desk) string {
			const format = `{"hook":"chat.message","session":"s1","directory":%q,` +
				`"output":{"parts":[{"type":"text","text":%s}]}}`
			return fmt.Sprintf(format, d.Project, task)
		},
		before: func(d desk, command string) string {
			const format = `{"hook":"tool.execute.before","session":"s1","directory":%q,` +
				`"input":{"tool":"bash"},"output":{"args":{"command":%q}}}`
			return fmt.Sprintf(format, d.Project, command)
		},
	}
	guardedOpenCode2 = guarded{
		adapter: openCode, hook: "opencode", refusal: `"refuse":`,
		prompt: func(d desk) string {
			return fmt.Sprintf(`{"api":2,"hook":"prompt","session":"s1","directory":%q,"prompt":%s}`, d.Project, task)
		},
		before: func(d desk, command string) string {
			const format = `{"api":2,"hook":"execute.before","session":"s1","directory":%q,` +
				`"call":{"name":"shell","state":{"input":{"command":%q}}}}`
			return fmt.Sprintf(format, d.Project, command)
		},
	}
	guardedLoop = guarded{
		adapter: ownLoop, hook: "json", refusal: `"refuse":`,
		prompt: func(desk) string { return `{"event":"prompt","session":"s1","text":` + task + `}` },
		before: func(_ desk, command string) string {
			return fmt.Sprintf(`{"event":"command","session":"s1","text":%q}`, command)
		},
	}
)

// at returns a desk at which this client's turn has begun.
func (c guarded) at(t *testing.T, config string) desk {
	d := newDesk(t, config)
	if c.variable != "" {
		d = d.with(c.variable)
	}
	d.Feed(c.prompt(d), "hook", c.hook)
	return d
}

func (c guarded) try(d desk, command string) *testkit.Process {
	return d.begin(c.hook, c.before(d, command))
}

func (c guarded) wantRefused(d desk, hook *testkit.Process, reasons ...string) {
	d.T.Helper()
	output := d.outputOf(hook)
	testkit.Contains(d.T, output, append(reasons, c.refusal, "notes.txt")...)
	c.accepts(d.T.(*testing.T), []byte(c.before(d, "")), []byte(output))
}

// afterRefusal is a desk whose next hard reset is a second try.
func (c guarded) afterRefusal(t *testing.T, config string) desk {
	d := c.at(t, config)
	c.wantRefused(d, c.try(d, hardReset))
	return d
}

func TestEveryClientRefusesOnceAndThenAsksEachTime(t *testing.T) {
	clients := []guarded{claudePrint, guardedCodex, guardedGemini, guardedOpenCode, guardedOpenCode2, guardedLoop}
	for _, c := range clients {
		t.Run(c.name, func(t *testing.T) {
			d := c.afterRefusal(t, `hold = "1h"`)
			d.serve()
			d.wantNothing(d.outputOf(c.try(d, "git status")))

			hook := c.try(d, hardReset)
			card := d.dm.Await(hardReset, "notes.txt", "Allow once")
			testkit.Lacks(t, card.Text, "for this session", "like this")
			d.dm.Tap(card, "Allow once")
			d.wantNothing(d.outputOf(hook)) // It is no permission: the client still asks what it would have.

			hook = c.try(d, hardReset+" HEAD")
			d.dm.Reply(d.dm.Await(hardReset+" HEAD", "Allow once"), "no, I need those notes")
			c.wantRefused(d, hook, "The owner denied this", "I need those notes")
			d.dm.Await("It was denied, and the agent was told")
			testkit.Contains(t, d.Read("beckon/state/verdicts.jsonl"),
				`"detector":"guard","action":"refusal"`, `"detector":"guard","action":"card"`)
		})
	}
}

func TestInATerminalClaudeCodeAsksAtTheDeskToo(t *testing.T) {
	inTerminal := claudePrint
	inTerminal.variable = ""
	d := inTerminal.afterRefusal(t, "")
	d.serve()
	testkit.Contains(t, d.claude("PreToolUse", bash(hardReset)), `"permissionDecision":"ask"`, "notes.txt")
	hook := d.begin("claude", d.event("PermissionRequest", bash(hardReset)))
	card := d.dm.Await(hardReset, "notes.txt", "Allow once")
	testkit.Lacks(t, card.Text, "for this session", "like this")
	d.dm.Tap(card, "Deny")
	testkit.Contains(t, d.outputOf(hook), `"behavior":"deny"`)
}

func TestACommandThatWasAllowedForTheSessionIsStillGuarded(t *testing.T) {
	d := newDesk(t, `hold = "0s"`)
	d.grantOn(bash(hardReset), "Allow for this session", hardReset)
	testkit.Contains(t, d.claude("PreToolUse", bash(hardReset)), denies)
	testkit.Contains(t, d.claude("PreToolUse", bash(hardReset)), `"permissionDecision":"ask"`)
	d.wantAsked(bash(hardReset))
}

func TestNoAnswerMeansNo(t *testing.T) {
	c := guardedCodex
	t.Run("the time is up", func(t *testing.T) {
		d := c.afterRefusal(t, `hold = "4s"`) // Longer than a hook's usual timeout.
		d.serve()
		c.wantRefused(d, c.try(d, hardReset), "none came")
		d.dm.Await("the command did not run")
		if d.session().WaitsAtDesk() {
			t.Error("the session is said to wait at the desk")
		}
	})
	t.Run("nobody can be reached", func(t *testing.T) {
		d := c.afterRefusal(t, `hold = "1h"`)
		c.wantRefused(d, c.try(d, hardReset), "none came")
	})
	t.Run("the hook is too old to wait", func(t *testing.T) {
		d := c.afterRefusal(t, `hold = "1h"`).with(agent.MayWaitVariable + "=")
		d.serve()
		c.wantRefused(d, c.try(d, hardReset), "beckon install codex --yes")
	})
	t.Run("the client ends the hook", func(t *testing.T) {
		d := c.afterRefusal(t, `hold = "1h"`)
		d.serve()
		hook := c.try(d, hardReset)
		d.dm.Await("Allow once")
		hook.Signal(t, syscall.SIGTERM)
		c.wantRefused(d, hook)
	})
	t.Run("the store is damaged", func(t *testing.T) {
		d := c.afterRefusal(t, `hold = "1h"`)
		d.Write("beckon/state/cards.db", "garbage")
		c.wantRefused(d, c.try(d, hardReset), "cards.db")
	})
	t.Run("the store is held", func(t *testing.T) {
		d := claudePrint.afterRefusal(t, `hold = "1s"`)
		release, err := lockfile.Acquire(d.Beckon+"/state/cards.lock", 0)
		testkit.Check(t, err)
		defer release()
		claudePrint.wantRefused(d, claudePrint.try(d, hardReset))
	})
}

func TestShadowOnlyRecordsAndOffIsOff(t *testing.T) {
	c := claudePrint
	d := c.at(t, `mode = "shadow"`)
	d.Run("off")
	d.wantNothing(d.outputOf(c.try(d, hardReset)))
	testkit.Lacks(t, d.Read("beckon/state/verdicts.jsonl"), "guard")
	d.Run("on")
	d.wantNothing(d.outputOf(c.try(d, hardReset)))
	d.wantNothing(d.outputOf(c.try(d, hardReset)))
	testkit.Contains(t, d.Read("beckon/state/verdicts.jsonl"), `"action":"refusal"`, `"action":"card"`)
}

func TestAFaultBeforeTheVerdictLetsTheCommandRunAndSaysSo(t *testing.T) {
	c := claudePrint
	d := c.at(t, "")
	release, err := lockfile.Acquire(d.Beckon+"/state/sessions/s1/lock", 0)
	testkit.Check(t, err)
	defer release()
	output := d.outputOf(c.try(d, hardReset))
	testkit.Contains(t, output, "could not check this step")
	testkit.Lacks(t, output, "permissionDecision")

	// An ordinary command needs neither that lock nor the store.
	d.Write("beckon/state/cards.db", "garbage")
	d.wantNothing(d.outputOf(c.try(d, "go test ./...")))
}

func TestCodexIsJudgedInTheFolderThatItsCallNames(t *testing.T) {
	d := guardedCodex.at(t, "")
	clean := testkit.NewRepo(t)
	row := `{"type":"response_item","payload":{"type":"function_call","call_id":"call_2","arguments":%q}}` + "\n"
	path := d.Write("rollout.jsonl", fmt.Sprintf(row, fmt.Sprintf(`{"workdir":%q}`, clean.Dir)))
	fields := bash(hardReset) + fmt.Sprintf(`,"tool_use_id":"call_2","transcript_path":%q`, path)
	d.wantNothing(d.Feed(d.event("PreToolUse", fields), "hook", "codex").Stdout)
	testkit.Check(t, os.Remove(path))
	testkit.Contains(t, d.Feed(d.event("PreToolUse", fields), "hook", "codex").Stdout, denies)
}

func TestDoctorSaysToInstallAgainOverHooksThatCannotGuard(t *testing.T) {
	for client, c := range map[string]struct{ file, now, before string }{
		"claude": {".claude/settings.json", `"PreToolUse"`, `"PostToolUse"`},
		"codex":  {".codex/hooks.json", mayWait + " ", ""},
		"gemini": {".gemini/settings.json", mayWait + " ", ""},
	} {
		h := testkit.NewHome(t, "")
		h.Run("install", client, "--yes")
		current := h.Read(c.file)
		h.Write(c.file, strings.Replace(current, c.now, c.before, 1))
		testkit.Contains(t, h.Feed("", "doctor", client).Stdout, "beckon install "+client+" --yes")
		h.Run("install", client, "--yes")
		if again := h.Read(c.file); len(again) != len(current) || !strings.Contains(again, c.now) {
			t.Errorf("installing again gave:\n%s", again)
		}
	}
}

func TestDoctorSaysWhenClaudeCodeDoesNotLoadTheAgentsFile(t *testing.T) {
	d := newDesk(t, "")
	d.repo.Write("AGENTS.md", "Use pnpm.\n")
	d.repo.Write("CLAUDE.md", "Be brief.\n")
	const advice = "does not load AGENTS.md"
	testkit.Lacks(t, d.Feed("", "doctor").Stdout, advice)
	d.Run("install", "claude", "--yes")
	testkit.Contains(t, d.Feed("", "doctor").Stdout, advice)
}

func TestACardThatTheDeskCannotAnswerDoesNotWaitForTheOwnerToLeave(t *testing.T) {
	c := guardedGemini
	d := c.afterRefusal(t, `hold = "1h"`)
	d.Write("beckon/config.toml", strings.Replace(d.Read("beckon/config.toml"), `grace = "0s"`, `grace = "1h"`, 1))
	d.serve()
	hook := c.try(d, hardReset)
	d.dm.Tap(d.dm.Await(hardReset), "Allow once")
	d.wantNothing(d.outputOf(hook))
}
