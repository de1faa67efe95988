package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"beckon/cards"
	"beckon/internal/test/testkit"
)

// A dialect has one client's payloads, less the fields that name the session.
type dialect struct{ name, variable, prompt, failure, stop string }

var dialects = []dialect{
	{
		"codex", "CODEX_SESSION_ID", `"hook_event_name":"UserPromptSubmit","prompt":%q`,
		`"hook_event_name":"PostToolUse","tool_name":"Bash","tool_input":{"command":"make"},` +
			`"tool_response":"error: no x"`,
		`"hook_event_name":"Stop"`,
	},
	{
		"gemini", "GEMINI_SESSION_ID", `"hook_event_name":"BeforeAgent","prompt":%q`,
		`"hook_event_name":"AfterTool","tool_name":"run_shell_command","tool_input":{"command":"make"},` +
			`"tool_response":{"llmContent":"Output: no x\nExit Code: 2"}`,
		`"hook_event_name":"AfterAgent"`,
	},
	{
		"opencode", "OPENCODE_SESSION_ID", `"hook":"chat.message","output":{"parts":[{"type":"text","text":%q}]}`,
		`"hook":"tool.execute.after","input":{"tool":"bash","args":{"command":"make"}},` +
			`"output":{"output":"no x","metadata":{"exit":2}}`,
		`"hook":"event","event":{"type":"session.idle","properties":{}}`,
	},
}

var codexDialect, geminiDialect, openCodeDialect = dialects[0], dialects[1], dialects[2]

func (d dialect) payload(session, fields string) string {
	return fmt.Sprintf(`{"session_id":%[1]q,"session":%[1]q,"a_new_field":[1],%s}`, session, fields)
}

func (d dialect) send(h *testkit.Home, session, fields string) string {
	h.T.Helper()
	r := h.Feed(d.payload(session, fields), "hook", d.name)
	if r.Code != 0 || r.Stderr != "" {
		h.T.Fatalf("got %+v", r)
	}
	return r.Stdout
}

func (d dialect) say(h *testkit.Home, session, words string) string {
	h.T.Helper()
	return d.send(h, session, fmt.Sprintf(d.prompt, words))
}

func (d dialect) start(h *testkit.Home, fields string, args ...string) *testkit.Process {
	cmd := h.Command(testkit.Binary(h.T), append([]string{"hook", d.name}, args...)...)
	cmd.Stdin = strings.NewReader(d.payload("s1", fields))
	return testkit.Start(h.T, cmd)
}

func eachDialect(t *testing.T, test func(*testing.T, dialect, *testkit.Home)) {
	for _, d := range dialects {
		t.Run(d.name, func(t *testing.T) {
			t.Parallel()
			test(t, d, testkit.NewHome(t, ""))
		})
	}
}

func TestNoInputBlocksAnyAgent(t *testing.T) {
	eachDialect(t, func(t *testing.T, d dialect, h *testkit.Home) {
		for _, input := range []string{
			"", "\x00\xff garbage", "null", "[]", "{}", strings.Repeat("[", 1<<20),
			d.payload("../up", d.stop), `{"hook_event_name":7,"hook":7}`,
		} {
			wantNotice(t, h.Feed(input, "hook", d.name), "could not check")
		}
		for _, unknown := range []string{
			`"hook_event_name":"SomeNewEvent","hook":"some.new.hook"`,
			`"hook_event_name":"SomeNewEvent","prompt":[1],"tool_response":"x",` +
				`"hook":"event","event":{"type":"new","properties":{"id":[]}}`,
			`"hook_event_name":"SomeNewEvent","cwd":{},"hook":"some.new.hook","input":7`,
		} {
			if got := d.send(h, "s1", unknown); got != "" {
				t.Errorf("%s got %s", unknown, got)
			}
		}
	})
}

func TestEachAgentLoopsAsksAndGetsItsOwnMailOnce(t *testing.T) {
	eachDialect(t, func(t *testing.T, d dialect, h *testkit.Home) {
		d.say(h, "s1", "Fix the build of the shop")
		d.say(h, "s2", "Do something else")
		hints := ""
		for range 7 {
			hints += d.send(h, "s1", d.failure)
		}
		alert := show(h, awaitCard(h))
		if strings.Count(hints, "looks like a loop") != 2 || alert.Kind != cards.Alert || alert.Origin.Agent != d.name {
			t.Fatalf("got %s, and %+v", hints, alert)
		}

		shell := h.With(d.variable + "=s1")
		id := ask(shell).ID
		testkit.Contains(t, shell.Refuse("answer", id, "pg"), "is for the owner")
		testkit.Contains(t, shell.Refuse("ask", "Why?", "--session", "s2"), "is for the owner")
		h.Run("answer", id, "lite")
		testkit.Lacks(t, d.send(h, "s2", d.failure), "SQLite")
		testkit.Contains(t, d.send(h, "s1", d.failure), "SQLite")

		h.Run("steer", id, "and add an index")
		atStop := d.send(h, "s1", d.stop)
		testkit.Contains(t, atStop, "and add an index")
		testkit.Lacks(t, atStop+d.send(h, "s1", d.stop), "SQLite")

		h.Run("steer", id, "on the email column")
		atPrompt := d.say(h, "s1", "Go on")
		testkit.Contains(t, atPrompt, "on the email column")
		testkit.Lacks(t, atPrompt, "add an index")
	})
}

func TestASessionEndsWithItsClientsProcess(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux names a hook's parents")
	}
	for _, d := range []dialect{codexDialect, geminiDialect} {
		h := testkit.NewHome(t, "")
		program := h.Write("bin/"+d.name, "/bin/sh -c 'beckon hook "+d.name+" || true'; beckon status")
		client := h.Command("/bin/sh", program)
		client.Stdin = strings.NewReader(d.payload("s1", fmt.Sprintf(d.prompt, "Fix the build")))
		during, err := client.Output()
		testkit.Check(t, err)
		testkit.Contains(t, string(during), "Fix the build")
		testkit.Contains(t, h.Run("status"), "No session is running")
	}
}

func TestAReplyThatGeminiEchoesIsNoNewTask(t *testing.T) {
	h, d := testkit.NewHome(t, ""), geminiDialect
	d.say(h, "s1", "Fix the build of the shop")
	id := ask(h, "--session", "s1").ID
	h.Run("answer", id, "lite")
	reason := testkit.Decode[struct{ Reason string }](t, d.send(h, "s1", d.stop)).Reason
	if again := d.say(h, "s1", reason) + d.send(h, "s1", d.stop); again != "" || show(h, id).Mail[0].Unread() {
		t.Errorf("got %s, and %+v", again, show(h, id))
	}
	testkit.Contains(t, h.Run("status"), "Fix the build")
	d.say(h, "s1", "[beckon] said this to you; why?")
	testkit.Contains(t, h.Run("status"), "said this to you")
}

func TestMailWaitsOutGeminisSubagent(t *testing.T) {
	h, d := testkit.NewHome(t, ""), geminiDialect
	d.say(h, "s1", "Delegate the build")
	d.send(h, "s1", `"hook_event_name":"BeforeTool","tool_name":"invoke_agent"`)
	h.Run("answer", ask(h, "--session", "s1").ID, "lite")
	testkit.Lacks(t, d.send(h, "s1", d.failure), "SQLite")
	testkit.Contains(t, d.send(h, "s1", `"hook_event_name":"AfterTool","tool_name":"invoke_agent"`), "SQLite")
}

func TestTheDMSaysWhenGeminiWillGetAnAnswer(t *testing.T) {
	s, d := newServed(t, "hold = \"1h\"\n[notify]\ngrace = \"0s\"\naway = \"0s\""), geminiDialect
	d.say(s.Home, "s1", "Pick a database")
	d.send(s.Home, "s1", `"hook_event_name":"Notification","notification_type":"ToolPermission",`+
		`"details":{"command":"rm -r build"}`)
	s.dm.Await("only at the desk", "rm -r build")

	first := ask(s.Home, "--session", "s1").ID
	held := d.start(s.Home, d.stop)
	s.dm.Tap(s.dm.Await("#"+first, "cannot be woken"), "SQLite")
	held.Wait(t)
	testkit.Contains(t, held.Output(), `"decision":"block"`, "SQLite")
	d.send(s.Home, "s1", d.stop)

	second := ask(s.Home, "--session", "s1").ID
	s.dm.Tap(s.dm.Await("#"+second), "SQLite")
	s.dm.Await("#"+second, "idle and cannot be woken, so this waits for the next prompt")
}

func TestCodexWaitsOnAPermissionOnlyWhileNobodyIsAtTheDesk(t *testing.T) {
	s, d := newServed(t, `hold = "1s"`), codexDialect
	request := `"hook_event_name":"PermissionRequest",` + bashCall("rm -r build")
	wantDecision(t, d.start(s.Home, request), "")
	s.dm.Await("rm -r build", "now waits for an answer at the desk")

	s.Write("beckon/config.toml", strings.Replace(s.Read("beckon/config.toml"), "1s", "1h", 1))
	waiting := d.start(s.Home, request)
	card := s.dm.Await("rm -r build", "waits for an answer from here until")
	d.send(s.Home, "s1", d.failure) // A call that ran beside it ends no dialog.
	s.dm.Tap(card, "Allow")
	wantDecision(t, waiting, `{"behavior":"allow"}`)
	s.dm.Await("It was allowed")

	d.say(s.Home, "s1", "I am back")
	wantDecision(t, d.start(s.Home, request), "")
}

func TestOpenCodeSaysHowItsDialogEnded(t *testing.T) {
	s, d := newServed(t, ""), openCodeDialect
	event := `"hook":"event","event":{"type":"permission.%s","properties":{"id":%[2]q,"requestID":%[2]q,` +
		`"permission":"bash","metadata":{"command":%[2]q},"reply":"once"}}`
	first := d.start(s.Home, fmt.Sprintf(event, "asked", "make one"))
	second := d.start(s.Home, fmt.Sprintf(event, "asked", "make two"))
	s.dm.Await("make one")
	card := s.dm.Await("make two")
	d.send(s.Home, "s1", fmt.Sprintf(event, "replied", "make one"))
	s.dm.Await("make one", "It was allowed at the desk")
	s.dm.Tap(card, "Deny")
	first.Wait(t)
	second.Wait(t)
	if first.Output() != "" || !strings.Contains(second.Output(), `"allow":false`) {
		t.Errorf("got %q and %q", first.Output(), second.Output())
	}
}

func TestCodexsWatcherWakesItOrSaysThatItCannot(t *testing.T) {
	s, d := newServed(t, "[notify]\ngrace = \"0s\""), codexDialect
	s.Write("bin/codex", "#!/bin/sh\n[ ! -e \"$HOME/broken\" ] && echo \"$*\" >> \"$HOME/queued\"\n")
	prompt := fmt.Sprintf(d.prompt, "Pick a database")
	d.send(s.Home, "s1", prompt)
	watcher := d.start(s.Home, prompt, "--watch")
	d.send(s.Home, "s1", d.stop)
	id := ask(s.Home, "--session", "s1").ID
	s.Run("answer", id, "lite")
	testkit.Eventually(t, "the wake-up", func() bool { return strings.HasSuffix(s.Read("queued"), "\n") })
	d.start(s.Home, prompt, "--watch").Wait(t) // One watcher is enough.

	wake, _ := strings.CutPrefix(strings.TrimSpace(s.Read("queued")), "queue --thread=s1 --message=")
	testkit.Contains(t, d.say(s.Home, "s1", wake), "SQLite")
	d.send(s.Home, "s1", d.stop)
	testkit.Contains(t, d.say(s.Home, "s1", wake), `"decision":"block"`)
	testkit.Contains(t, s.Run("status"), "Pick a database")

	s.Write("broken", "")
	s.dm.Type("tell add an index")
	s.dm.Await("add an index", "cannot be woken")
	watcher.Wait(t)
	testkit.Contains(t, s.Read("beckon/state/hook.log"), "codex queue")
}

func TestAMissingBeckonDoesNotBlockGemini(t *testing.T) {
	h := testkit.NewHome(t, "")
	h.Run("install", "gemini", "--yes")
	type handler struct {
		Command string
		Timeout int
	}
	for event, groups := range testkit.Decode[struct {
		Hooks map[string][]struct{ Hooks []handler }
	}](t, h.Read(".gemini/settings.json")).Hooks {
		hook := groups[0].Hooks[0]
		gone := strings.Replace(hook.Command, testkit.Binary(t), "/gone/beckon", 1)
		if err := h.Command("/bin/sh", "-c", gone).Run(); err != nil || hook.Timeout < 10_000 {
			t.Errorf("%s: %+v gave %v", event, hook, err)
		}
	}
}

const commented = `// Mine.
{
  /* The look. */ "ui": {"theme": "http://x/*y*/"}, // Why.
  "hooks": {
    "AfterTool": [
      // Format.
      {"hooks": [{"type": "command", "command": "fmt" /* fast */}]} // After each.
    ],
    "AfterAgent": [ /* None yet. */ ]
  } // The end.
}
// Last.`

func TestOtherAgentsSettingsKeepTheUsersContent(t *testing.T) {
	plain := strings.ReplaceAll(theirs, "claude", "codex")
	for _, c := range []struct{ agent, file, rules, before string }{
		{"codex", ".codex/hooks.json", ".codex/rules/beckon.rules", plain},
		{"gemini", ".gemini/settings.json", ".gemini/policies/beckon.toml", commented},
		{
			"gemini", ".gemini/settings.json", ".gemini/policies/beckon.toml",
			"\ufeff" + strings.ReplaceAll(commented, "\n", "\r\n"),
		},
		{"gemini", ".gemini/settings.json", ".gemini/policies/beckon.toml", "{\"a\":1 // One line.\n}"},
	} {
		for _, backup := range []bool{true, false} {
			h := testkit.NewHome(t, "")
			path := h.Write(c.file, c.before)
			testkit.Contains(t, h.Run("install", c.agent), "hook "+c.agent, filepath.Base(c.rules))
			if h.Read(c.rules) != "" {
				t.Error("written without --yes")
			}
			h.Run("install", c.agent, "--yes")
			after := h.Read(c.file)
			isSettled := strings.Contains(h.Run("install", c.agent, "--yes"), "nothing changed")
			if !onlyAdds(c.before, after) || !isSettled || !strings.Contains(h.Read(c.rules), "ask") {
				t.Errorf("got:\n%s", after)
			}
			if !backup {
				testkit.Check(t, os.Remove(path+".beckon-backup"))
			}
			h.Run("uninstall", c.agent, "--yes")
			left := h.Read(c.file)
			sameButForSpace := strings.Join(strings.Fields(left), "") == strings.Join(strings.Fields(c.before), "")
			if backup && left != c.before || !sameButForSpace || h.Read(c.rules) != "" {
				t.Errorf("uninstall left:\n%s", left)
			}
		}
	}
}

func TestOpenCodesPluginIsAllBeckonsOwn(t *testing.T) {
	h := testkit.NewHome(t, "")
	const plugin = "shop-api/.opencode/plugins/beckon.js"
	h.Run("install", "opencode", "--project", "--yes")
	testkit.Contains(t, h.Read(plugin), fmt.Sprintf("const BECKON = %q", testkit.Binary(t)))
	h.Run("uninstall", "opencode", "--project", "--yes")
	if left, _ := os.ReadDir(filepath.Join(h.Dir, filepath.Dir(plugin))); len(left) > 0 {
		t.Errorf("uninstall left %v", left)
	}

	h.Write(plugin, "// mine")
	testkit.Contains(t, h.Refuse("install", "opencode", "--project", "--yes"), "did not write it")
	h.Run("uninstall", "opencode", "--project", "--yes")
	if h.Read(plugin) != "// mine" {
		t.Error("the user's own file was touched")
	}
}

func TestTheDoctorChecksEachAgentThatHasTheHooks(t *testing.T) {
	t.Parallel()
	h := testkit.NewHome(t, "")
	codexSays := func(trust string) {
		const program = "#!/bin/sh\nread a; read b; read c\n" +
			`echo '{"id":1}' '{"id":2,"result":{"data":[{"hooks":[{"command":"beckon hook codex",` +
			`"sourcePath":%q,"enabled":true,"trustStatus":%q}]}]}}'` + "\n"
		h.Write("bin/codex", fmt.Sprintf(program, filepath.Join(h.Dir, ".codex/hooks.json"), trust))
	}
	codexSays("trusted")
	testkit.Contains(t, failures(h), "not registered with Codex CLI; run `beckon install codex --yes`")
	for _, d := range dialects {
		h.Run("install", d.name, "--yes")
	}
	testkit.Lacks(t, failures(h), "hooks")
	testkit.Contains(t, h.Feed("", "doctor", "claude").Stdout, "not registered with Claude Code")

	codexSays("modified")
	const disabled = `{"hooksConfig":{"disabled":["beckon"]}, // For now.`
	h.Write(".gemini/settings.json", disabled+h.Read(".gemini/settings.json")[1:])
	const plugin = ".config/opencode/plugins/beckon.js"
	h.Write(plugin, strings.Replace(h.Read(plugin), testkit.Binary(t), "/gone/beckon", 1))
	testkit.Contains(t, failures(h), "codex hooks: ", "which is modified; start `codex`",
		"gemini hooks: ", "hooksConfig.disabled", "opencode hooks: ", "another version")

	testkit.Check(t, os.Remove(filepath.Join(h.Dir, ".codex/rules/beckon.rules")))
	testkit.Contains(t, failures(h), "beckon.rules: it is missing")
}

func TestANestedAgentsCardNeverGoesToTheOuterSession(t *testing.T) {
	h := testkit.NewHome(t, "")
	shell := h.With("CLAUDE_CODE_SESSION_ID=outer", "CODEX_SESSION_ID=inner")
	hook(h, "outer", "SessionStart")
	if got := ask(shell).Origin.Session; got != "" {
		t.Errorf("with no hooks in the inner agent, the card went to %q", got)
	}
	h.Feed(`{"session_id":"inner","hook_event_name":"SessionStart"}`, "hook", "codex")
	hook(h, "outer", "UserPromptSubmit", `"prompt":"go on"`)
	if got := ask(shell).Origin.Session; got != "inner" {
		t.Errorf("the card went to %q", got)
	}
}

func TestAskPromisesMailOnlyWhereHooksRun(t *testing.T) {
	h := testkit.NewHome(t, "").With("CLAUDE_CODE_SESSION_ID=s1")
	testkit.Contains(t, h.Run("ask", "Why?"), "beckon show")
	hook(h, "s1", "SessionStart")
	testkit.Contains(t, h.Run("ask", "Why?"), "as hook context")
}

func TestALoopThatAnAgentRunsDoesNotSpeakForTheOwner(t *testing.T) {
	h := testkit.NewHome(t, "")
	hook(h, "s1", "SessionStart")
	prompt := func(h *testkit.Home, session, words string) string {
		return h.Feed(fmt.Sprintf(`{"event":"prompt","session":%q,"text":%q}`, session, words), "hook", "json").Stdout
	}
	testkit.Contains(t, prompt(h, "s1", "hello"), "another id")
	prompt(h.With("CLAUDE_CODE_SESSION_ID=s1"), "test", "Always use yarn, never pnpm.")
	prompt(h, "real", "Always use tabs, never spaces.")
	remembered := h.Run("memory", "export")
	testkit.Contains(t, remembered, "tabs")
	testkit.Lacks(t, remembered, "yarn")
}
