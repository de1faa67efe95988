package mcp

import (
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"beckon/cards"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

const database = `{"title":"Which database for the orders?","options":[{"key":"pg","label":"Postgres"},` +
	`{"key":"lite","label":"SQLite"}],"default":"pg"`

// client is the SDK's, with the real binary as its server.
type client struct {
	*testkit.Home
	session *sdk.ClientSession
	meta    sdk.Meta
}

func connect(t *testing.T, h *testkit.Home) client {
	transport := &sdk.CommandTransport{Command: h.Command(testkit.Binary(t), "mcp")}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil)
	testkit.Check(t, err)
	t.Cleanup(func() { testkit.Check(t, session.Close()) }) // It reports the server's exit code.
	return client{Home: h, session: session}
}

func (c client) asCodex(session string) client {
	c.meta = sdk.Meta{"x-codex-turn-metadata": struct{}{}, "sessionId": session}
	return c
}

func (c client) call(tool, args string) (text string, failed bool) {
	c.T.Helper()
	result, err := c.session.CallTool(c.T.Context(), &sdk.CallToolParams{
		Meta: c.meta, Name: tool, Arguments: json.RawMessage(args),
	})
	if err != nil {
		return err.Error(), true
	}
	return result.Content[0].(*sdk.TextContent).Text, result.IsError
}

func (c client) must(tool, args string) standing {
	c.T.Helper()
	text, failed := c.call(tool, args)
	if failed {
		c.T.Fatalf("%s failed: %s", tool, text)
	}
	return testkit.Decode[standing](c.T, text)
}

func (c client) refuses(tool, args, why string) {
	c.T.Helper()
	if text, failed := c.call(tool, args); !failed || !strings.Contains(text, why) {
		c.T.Errorf("%s %.80s got %q, want a refusal with %q", tool, args, text, why)
	}
}

func (c client) card(id string) cards.Card {
	return testkit.Decode[cards.Card](c.T, c.Run("show", id, "--json"))
}

// hook plays Claude Code, whose process is pid.
func (c client) hook(pid int, session, event string) string {
	payload := fmt.Sprintf(`{"session_id":%q,"hook_event_name":%q,"prompt":"Pick one","cwd":%q}`,
		session, event, c.Project)
	return c.With(fmt.Sprint("CLAUDE_PID=", pid)).Feed(payload, "hook", "claude").Stdout
}

func id(s standing) string { return fmt.Sprintf(`{"id":%q}`, s.ID) }

func TestItOffersNothingOfTheOwners(t *testing.T) {
	c := connect(t, testkit.NewHome(t, ""))
	listed, err := c.session.ListTools(t.Context(), nil)
	testkit.Check(t, err)
	var names []string
	for _, tool := range listed.Tools {
		names = append(names, tool.Name)
	}
	slices.Sort(names)
	if strings.Join(names, " ") != "ask check recall send withdraw" {
		t.Errorf("the tools are %v", names)
	}
}

func TestBadQuestionsRaiseNothing(t *testing.T) {
	c := connect(t, testkit.NewHome(t, ""))
	for args, why := range map[string]string{
		`{}`:                                    "title",
		`{"title":" "}`:                         "needs a title",
		`{"title":"x","options":[{"key":"a"}]}`: `add "default" with one of: a`,
		`{"title":"x","default":"a","options":[{"key":"a","halts":true}]}`: "halts",
		database + `,"session":"s2"}`:                                      "session",
		database + `,"deadline":"soon"}`:                                   "such as 30m",
		database + `,"deadline":"0s"}`:                                     "at least 1s",
		database + `,"wait_seconds":51}`:                                   "from 0 to 50",
		database + `,"summary":"` + strings.Repeat("x", 300<<10) + `"}`:    "256 KiB",
	} {
		c.refuses("ask", args, why)
	}
	c.refuses("check", `{"id":"zz99"}`, "no such card")
	c.refuses("recall", `{"query":" "}`, "some words")
	testkit.Contains(t, c.Run("list"), "No open cards")
}

func TestWithNoSessionTheAnswerIsCheckedAndThenRemembered(t *testing.T) {
	c := connect(t, testkit.NewHome(t, ""))
	asked := c.must("ask", database+`,"wait_seconds":1,"facts":["password=hunter2hunter2"]}`)
	testkit.Contains(t, fmt.Sprint(asked), "open", "Call check", "chat")
	testkit.Lacks(t, c.Run("show", asked.ID), "hunter2")

	answered := make(chan string)
	go func() {
		text, _ := c.call("check", fmt.Sprintf(`{"id":%q,"wait_seconds":50}`, asked.ID))
		answered <- text
	}()
	c.Run("answer", asked.ID, "lite")
	testkit.Contains(t, <-answered, `"answered"`, `"label":"SQLite"`)
	testkit.Contains(t, c.Run("show", asked.ID), "picked up")

	recalled, _ := c.call("recall", `{"query":"orders database"}`)
	testkit.Contains(t, recalled, "SQLite", asked.ID)
	again := c.must("ask", database+`,"deadline":"1s","wait_seconds":50}`)
	testkit.Contains(t, again.Earlier, "SQLite")
	testkit.Contains(t, c.card(again.ID).Facts[0], "SQLite")
	testkit.Contains(t, again.Next, "The owner did not choose it")
}

func TestTheSessionIsTheOnlyOneOfTheServersOwnClient(t *testing.T) {
	h := testkit.NewHome(t, "")
	c := connect(t, h.With("CLAUDE_CODE_SESSION_ID=first"))
	want := func(session string) standing {
		t.Helper()
		asked := c.must("ask", database+"}")
		got := c.card(asked.ID).Origin.Session
		if got != session || strings.Contains(asked.Next, "hook context") != (session != "") {
			t.Errorf("the card is for %q, want %q; the agent was told: %s", got, session, asked.Next)
		}
		return asked
	}
	c.hook(os.Getppid(), "outer", "UserPromptSubmit") // An agent that started this client.
	want("")
	c.hook(os.Getpid(), "first", "UserPromptSubmit")
	old := want("first")

	c.hook(os.Getpid(), "first", "SessionEnd") // As at /clear.
	c.hook(os.Getpid(), "second", "UserPromptSubmit")
	h.Run("answer", want("second").ID, "lite")
	testkit.Lacks(t, c.hook(os.Getppid(), "outer", "PostToolBatch"), "SQLite")
	testkit.Contains(t, c.hook(os.Getpid(), "second", "PostToolBatch"), "[beckon] Mail", "SQLite")
	c.refuses("check", id(old), "its answer goes there")

	c.hook(os.Getpid(), "third", "UserPromptSubmit")
	want("")
}

func TestAnAgentWithdrawsOnlyItsOwnQuestion(t *testing.T) {
	h := testkit.NewHome(t, "")
	c := connect(t, h)
	mine, theirs := c.asCodex("s1").must("ask", database+"}"), c.asCodex("s2").must("ask", database+"}")
	loose, script := c.must("ask", database+"}"), testkit.Decode[standing](t, h.Run("ask", "Deploy?", "--json"))
	alert, err := cards.Open(h.Beckon + "/state").Raise(cards.Card{
		Kind: cards.Alert, Title: "Stuck", Origin: cards.Origin{Session: "s1"},
	})
	testkit.Check(t, err)

	c.asCodex("s1").refuses("withdraw", id(theirs), "for the owner")
	c.asCodex("s1").refuses("withdraw", id(standing{ID: alert.ID}), "for the owner")
	c.refuses("withdraw", id(script), "for the owner")
	connect(t, h).refuses("withdraw", id(loose), "for the owner")
	connect(t, h.With("CODEX_SESSION_ID=s1")).asCodex("s2").refuses("withdraw", id(theirs), "naming another session")

	c.asCodex("s1").must("withdraw", id(mine))
	c.must("withdraw", id(loose))
	c.refuses("withdraw", id(loose), "already cancelled")
	open := testkit.Decode[[]cards.Card](t, h.Run("list", "--json"))
	if len(open) != 3 || c.card(mine.ID).Status != cards.StatusCancelled {
		t.Errorf("the open cards are %+v", open)
	}
}

func TestOnlyAStoreThatMayNotBeWrittenSuggestsTheServer(t *testing.T) {
	t.Setenv("BECKON_HOME", "/my state")
	for _, cause := range []error{syscall.EROFS, syscall.EACCES, syscall.EPERM} {
		err := Suggest(&fs.PathError{Op: "open", Path: "cards.db", Err: cause}, "codex")
		testkit.Contains(t, err.Error(), "cards.db", "codex mcp add beckon --env BECKON_HOME='/my state' -- /")
	}
	testkit.Lacks(t, Suggest(syscall.ENOSPC, "codex").Error(), "MCP")
}

func TestALineThatIsNoMessageIsAnsweredAndTheServerGoesOn(t *testing.T) {
	h := testkit.NewHome(t, "")
	server := h.Command(testkit.Binary(t), "mcp")
	requests, err := server.StdinPipe()
	testkit.Check(t, err)
	running := testkit.Start(t, server)
	const ping = `{"jsonrpc":"2.0","id":7,"method":"ping"}`
	bad := []string{
		"Starting…", `{"id":`, "7", "[]", "[" + ping + "]", `{"id":1}`, strings.Repeat("[", 1<<20),
		strings.Repeat("x", 2*maxMessage),
	}
	_, err = io.WriteString(requests, strings.Join(bad, "\n")+"\n\n\ufeff"+ping+" \r\n")
	testkit.Check(t, err)
	testkit.Eventually(t, "the ping's answer", func() bool {
		return strings.Contains(running.Output(), `"id":7,"result"`) || running.Exited()
	})
	testkit.Contains(t, running.Output(), `"id":7,"result"`, "not JSON", "limit of 2 MiB")
	testkit.Check(t, requests.Close())
	refused, code := strings.Count(running.Output(), `"id":null,"error"`), running.Wait(t)
	if refused != len(bad) || code != 0 {
		t.Errorf("%d lines were refused, and it exited with %d", refused, code)
	}
}
