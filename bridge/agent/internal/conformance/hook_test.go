package conformance

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"beckon/bridge/agent"
	"beckon/bridge/agent/claude"
	"beckon/bridge/agent/codex"
	"beckon/bridge/agent/custom"
	"beckon/bridge/agent/gemini"
	"beckon/bridge/agent/opencode"
	"beckon/cards"
	"beckon/config"
	"beckon/detect"
	"beckon/internal/sys/text"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

type adapter struct {
	name   string
	client func() agent.Client
	// heeds has the fields of an output that the client acts on, by event. Those under "" are good in any, and @
	// is hookSpecificOutput.
	heeds map[string]string
}

var (
	claudeCode = adapter{"claude", func() agent.Client { return &claude.Client{} }, map[string]string{
		"": "systemMessage", "SessionStart": "@additionalContext @watchPaths",
		"UserPromptSubmit":   "@additionalContext decision reason",
		"PreToolUse":         "@permissionDecision @permissionDecisionReason",
		"PostToolBatch":      "@additionalContext continue stopReason",
		"PostToolUse":        "@additionalContext continue stopReason",
		"PostToolUseFailure": "@additionalContext continue stopReason", "PermissionRequest": "@decision",
		"Stop": "@additionalContext decision reason", "SubagentStop": "@additionalContext decision reason",
	}}
	codexCLI = adapter{"codex", func() agent.Client { return &codex.Client{} }, map[string]string{
		"": "systemMessage", "SessionStart": "@additionalContext",
		"UserPromptSubmit":  "@additionalContext decision reason",
		"PreToolUse":        "@additionalContext @permissionDecision @permissionDecisionReason",
		"PostToolUse":       "@additionalContext",
		"PermissionRequest": "@decision", "Stop": "decision reason", "SubagentStop": "decision reason",
	}}
	geminiCLI = adapter{"gemini", func() agent.Client { return &gemini.Client{} }, map[string]string{
		"": "systemMessage", "SessionStart": "@additionalContext", "BeforeAgent": "@additionalContext",
		"BeforeTool": "@tool_input continue stopReason decision reason",
		"AfterTool":  "@additionalContext continue stopReason",
		"AfterAgent": "decision reason",
	}}
	openCode = adapter{"opencode", func() agent.Client { return &opencode.Client{} }, map[string]string{
		"": "context mail systemMessage halt refuse wake watch decision among run terminals",
	}}
	ownLoop = adapter{"custom", func() agent.Client { return custom.Hook{} }, map[string]string{
		"": "context halt refuse notice",
	}}
)

// confined keeps a made-up payload to the test's own session and folder, and from waiting beside a dialog.
type confined struct {
	agent.Client
	dir string
	in  agent.Input
}

func (c *confined) Decode(payload []byte) (_ agent.Input, err error) {
	c.in, err = c.Client.Decode(payload)
	c.in.Dir, c.in.PID, c.in.Unattended = c.dir, 0, c.in.Unattended || c.in.Moment == agent.Asking
	if cards.CheckSessionID(c.in.Session) == nil {
		c.in.Session = "s1"
	}
	return c.in, err
}

// The states that a payload can find its session in.
const (
	fresh = iota
	hasMail
	halted
	states
)

const ownersWords = "use the staging database"

func prepare(t *testing.T, state uint8) config.Paths {
	dir := t.TempDir()
	paths := config.Paths{Config: filepath.Join(dir, "config.toml"), State: filepath.Join(dir, "state")}
	testkit.Check(t, os.WriteFile(paths.Config, []byte(`hold = "0s"`), 0o600))
	if state == fresh {
		return paths
	}
	start := agent.Input{Moment: agent.Started, Session: "s1", Dir: dir}
	faultOf := func(_ agent.Output, fault error) error { return fault }
	testkit.Check(t, agent.NewEngine(paths.State, config.Config{}).Handle(start, faultOf))
	testkit.Check(t, cards.Open(paths.State).Update(func(tx *cards.Tx) (err error) {
		if _, err = tx.Tell("s1", ownersWords, "Telegram"); err == nil && state == halted {
			_, err = tx.Halt("s1", "Telegram")
		}
		return err
	}))
	return paths
}

// accepts fails the test unless the output is nothing, or one object that holds only what the client heeds at this
// event.
func (a adapter) accepts(t *testing.T, payload, output []byte) {
	t.Helper()
	var (
		header struct {
			Event string `json:"hook_event_name"`
		}
		fields, inner map[string]json.RawMessage
	)
	_ = json.Unmarshal(payload, &header) // Garbage has no event.
	if len(output) == 0 && a.name != ownLoop.name {
		return
	}
	testkit.Check(t, json.Unmarshal(output, &fields))
	if raw, has := fields["hookSpecificOutput"]; has {
		testkit.Check(t, json.Unmarshal(raw, &inner))
		if string(inner["hookEventName"]) != `"`+header.Event+`"` {
			t.Errorf("%s was answered with %s", header.Event, output)
		}
		delete(fields, "hookSpecificOutput")
		delete(inner, "hookEventName")
	}
	for name, value := range inner {
		fields["@"+name] = value
	}
	for name := range maps.Keys(fields) {
		if !slices.Contains(strings.Fields(a.heeds[""]+" "+a.heeds[header.Event]), name) {
			t.Errorf("%s does not heed %s at %s: %s", a.name, name, header.Event, output)
		}
	}
	context, has := fields["@additionalContext"]
	if has && text.Len(testkit.Decode[string](t, string(context))) > 10_000 {
		t.Errorf("the context would be cut: %s", context)
	}
}

func (a adapter) check(t *testing.T, payload []byte, state uint8) {
	var stdout, stderr bytes.Buffer
	paths := prepare(t, state)
	client := &confined{Client: a.client(), dir: t.TempDir()}
	hook := &agent.Hook{
		NewClient: func() agent.Client { return client }, Paths: paths,
		Stdin: bytes.NewReader(payload), Stdout: &stdout, Stderr: &stderr,
		Exit: func(int) { panic("the hook hung until its watchdog ended it") },
	}
	code := hook.Run()
	wakes := a.name == claudeCode.name && client.in.Moment == agent.BellChanged && state == hasMail
	if !wakes && (code != 0 || stderr.Len() > 0) {
		t.Errorf("exit code %d, with %q", code, &stderr)
	}
	a.accepts(t, payload, stdout.Bytes())
	testkit.Lacks(t, stdout.String(), "internal error")
	if state != halted && client.in.Moment != agent.Stopping && client.in.Moment != agent.WakePrompt {
		testkit.Lacks(t, stdout.String(), `"decision":`, `"continue":`, `"permissionDecision":`, `"halt":`)
	}
	if state != fresh { // One hook can offer mail, but cannot yet know that the model has seen it.
		testkit.Check(t, cards.Open(paths.State).View(func(tx *cards.Tx) error {
			if !slices.ContainsFunc(tx.Mailbox("s1"), func(l cards.Letter) bool { return l.Text == ownersWords }) {
				t.Errorf("the mail is gone, after %s", &stdout)
			}
			return nil
		}))
	}
	if d := client.in.Dialog; d != nil && client.in.Dialogs != agent.DeskOnly {
		stdout.Reset()
		// An input that cannot be echoed gives an error and no output, which leaves the dialog to the desk.
		allow := &agent.Decision{Allow: true, Answers: make([]string, len(d.Questions))}
		_, _ = client.Encode(agent.Output{Decision: allow}, &stdout, &stderr)
		a.accepts(t, payload, stdout.Bytes())
	}
}

func (a adapter) fuzz(f *testing.F, more ...string) {
	recorded, err := filepath.Glob(filepath.Join("..", "..", a.name, "testdata", "*.json"))
	testkit.Check(f, err)
	for _, path := range recorded {
		payload, err := os.ReadFile(path)
		testkit.Check(f, err)
		more = append(more, strings.ReplaceAll(string(payload), "/home/dev/", "/no/such/folder/"))
	}
	for _, payload := range more {
		for state := range uint8(states) {
			f.Add([]byte(payload), state)
		}
	}
	f.Fuzz(func(t *testing.T, payload []byte, state uint8) { a.check(t, payload, state%states) })
}

func FuzzClaudeHook(f *testing.F) {
	claudeCode.fuzz(f,
		`{"hook_event_name":"PermissionRequest","session_id":"s","tool_name":"ExitPlanMode","tool_input":null}`,
		`{"hook_event_name":"PostToolBatch","session_id":"s","tool_calls":[{"tool_name":"AskUserQuestion",`+
			`"tool_response":"\"Add Redis?\"=\"Yes\"."}]}`)
}

func FuzzCodexHook(f *testing.F) {
	codexCLI.fuzz(f, `{"hook_event_name":"Interrupt","session_id":"s"}`)
}

func FuzzGeminiHook(f *testing.F) {
	geminiCLI.fuzz(f,
		`{"hook_event_name":"BeforeTool","session_id":"s","tool_name":"run_shell_command",`+
			`"tool_input":{"command":"a=$(timeout 9 beckon ask x)"}}`,
		`{"hook_event_name":"BeforeTool","session_id":"s","tool_name":"invoke_agent"}`)
}

func FuzzOpenCodeHook(f *testing.F) {
	openCode.fuzz(f, `{"hook":"start","session":"s"}`, `{"hook":"bell","session":"s"}`, `{"hook":"wake","session":"s"}`,
		`{"hook":"tool.execute.after","session":"s","input":{"tool":"question",`+
			`"args":{"questions":[{"question":"Redis?"}]}},"output":{"metadata":{"answers":[["Yes"]]}}}`)
}

func FuzzCustomHook(f *testing.F) {
	ownLoop.fuzz(f, `{"event":"start","session":"s"}`, `{"event":"prompt","session":"s","text":"Never use an ORM."}`,
		`{"event":"stop","session":"s","text":"Done."}`,
		`{"event":"step","session":"s","steps":[{"tool":"shell","input":"make","output":"no","failed":true},`+
			`{"tool":"edit","path":"a","old":"b","new":"c"}]}`)
}

func (a adapter) decode(t *testing.T, payload string) (agent.Client, agent.Input) {
	t.Helper()
	client := a.client()
	in, err := client.Decode([]byte(payload))
	testkit.Check(t, err)
	return client, in
}

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc + max(after.StackSys, before.StackSys) - before.StackSys
}

// A hook cannot give up while it decodes, so the cost of that must follow the payload's size whatever its shape.
func TestNoShapeOfPayloadMultipliesItsCost(t *testing.T) {
	t.Setenv("BECKON_PLUGIN", "1")
	const tool = `{"hook_event_name":%q,"tool_name":%q,"tool_input":%s}`
	nested := strings.Repeat("[", 9000) + strings.Repeat("]", 9000)
	edits := `{"edits":[` + strings.Repeat(`{"old_string":"aaaaaaaaaaaaaaaaaaaa","new_string":"b"},`, 5000) + `{}]}`
	command := func(depth int) string {
		return `{"command":"beckon ask ` + strings.Repeat("$(a ", depth) + strings.Repeat(")", depth) + `"}`
	}
	for _, c := range []struct {
		adapter
		payload string
	}{
		{claudeCode, fmt.Sprintf(tool, "PermissionRequest", "mcp__a__b", nested)},
		{claudeCode, fmt.Sprintf(tool, "PermissionRequest", "MultiEdit", edits)},
		{claudeCode, fmt.Sprintf(tool, "PermissionRequest", "Bash", command(50_000))},
		{codexCLI, fmt.Sprintf(tool, "PermissionRequest", "mcp__a__b", nested)},
		{geminiCLI, fmt.Sprintf(tool, "BeforeTool", "run_shell_command", command(3000))},
		{geminiCLI, fmt.Sprintf(tool, "BeforeTool", "run_shell_command", command(50_000))},
		{openCode, `{"hook":"event","event":{"type":"permission.asked","properties":{"metadata":` + nested + `}}}`},
	} {
		cost := allocated(func() {
			client, _ := c.decode(t, `{"session_id":"s",`+c.payload[1:])
			_, err := client.Encode(agent.Output{}, new(bytes.Buffer), nil)
			testkit.Check(t, err)
		})
		if cost > 32<<20 {
			t.Errorf("%s took %d MiB for %.90s", c.name, cost>>20, c.payload)
		}
	}
}

func TestAPayloadNestedPastTheLimitIsRefused(t *testing.T) {
	for _, a := range []adapter{claudeCode, codexCLI, geminiCLI, openCode, ownLoop} {
		nested := strings.Repeat("[", 10_000) + strings.Repeat("]", 10_000)
		_, err := a.client().Decode([]byte(`{"hook_event_name":"SessionEnd","hook":"end","a":` + nested + "}"))
		testkit.Contains(t, fmt.Sprint(err), "max depth")
	}
}

func TestCheckingACardAgainIsWaitingAndNoLoop(t *testing.T) {
	for _, c := range []struct {
		adapter
		payload string
	}{
		{claudeCode, `{"hook_event_name":"PostToolBatch","tool_calls":[{"tool_name":"mcp__beckon__check"}]}`},
		{codexCLI, `{"hook_event_name":"PostToolUse","tool_name":"mcp__beckon__check"}`},
		{geminiCLI, `{"hook_event_name":"AfterTool","tool_name":"mcp_beckon_check"}`},
		{openCode, `{"hook":"tool.execute.after","input":{"tool":"beckon_check"}}`},
		{openCode, `{"api":2,"hook":"execute.after","call":{"name":"beckon_check","state":{"status":"completed"}}}`},
	} {
		for server, want := range map[string]detect.Tool{"beckon": detect.Wait, "spelling": detect.Other} {
			if _, in := c.decode(t, strings.ReplaceAll(c.payload, "beckon", server)); in.Calls[0].Tool != want {
				t.Errorf("%s, %s: got %+v", c.name, server, in.Calls)
			}
		}
	}
}

func TestEveryResumedSessionIsBriefed(t *testing.T) {
	const start = `{"hook_event_name":"SessionStart","session_id":"s"}`
	const prompt = `{"hook_event_name":%q,"session_id":"s","prompt":"Mend the retry in the mail client"}`
	for _, c := range []struct {
		adapter
		start, prompt string
	}{
		{codexCLI, start, fmt.Sprintf(prompt, "UserPromptSubmit")},
		{geminiCLI, start, fmt.Sprintf(prompt, "BeforeAgent")},
		{openCode, `{"hook":"start","session":"s"}`,
			`{"hook":"chat.message","session":"s","output":{"parts":[{"type":"text","text":"Mend the retry in ` +
				`the mail client"}]}}`},
		{openCode, `{"api":2,"hook":"start","session":"s"}`,
			`{"api":2,"hook":"prompt","session":"s","prompt":"Mend the retry in the mail client"}`},
		{ownLoop, `{"event":"start","session":"s"}`,
			`{"event":"prompt","session":"s","text":"Mend the retry in the mail client"}`},
	} {
		engine, dir := agent.NewEngine(t.TempDir(), config.Config{}), t.TempDir()
		send := func(payload string) (context string) {
			_, in := c.decode(t, payload)
			in.Dir = dir
			testkit.Check(t, engine.Handle(in, func(out agent.Output, fault error) error {
				context = out.Context
				return fault
			}))
			return context
		}
		testkit.Lacks(t, send(c.start), "The task began")
		send(c.prompt)
		testkit.Contains(t, send(c.start), "The task began", "Mend the retry")
	}
}
