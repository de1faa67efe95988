package custom_test

import (
	"fmt"
	"strings"
	"testing"

	"beckon/bridge/agent/custom"
	"beckon/cards"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestALoopIsHaltedAndGetsTheReplyWithItsNextPrompt(t *testing.T) {
	h := testkit.NewHome(t, `mode = "stop"`)
	t.Setenv("BECKON_HOME", h.Beckon)
	must := func(reply custom.Reply, err error) custom.Reply {
		t.Helper()
		testkit.Check(t, err)
		return reply
	}
	s, other := custom.Session{ID: "s1", Agent: "builder", Dir: h.Project}, custom.Session{ID: "s2", Dir: h.Project}
	testkit.Contains(t, must(s.Start()).Context, "  beckon ask ")
	must(s.Prompt("Make the build pass"))
	var last custom.Reply
	hints := 0
	for range 7 {
		last = must(s.Step(custom.Step{Tool: "shell", Input: "make", Output: "expected 3, got 2", Failed: new(true)}))
		hints += strings.Count(last.Context, "looks like a loop")
	}
	open := testkit.Decode[[]cards.Card](t, h.Run("list", "--json"))
	if hints != 2 || last.Halt == "" || len(open) != 1 || open[0].Origin.Agent != "builder" {
		t.Fatalf("%d hints, then %+v, with the cards %+v", hints, last, open)
	}

	testkit.Contains(t, h.With(s.Env()).Refuse("steer", open[0].ID, "go on"), "is for the owner")
	h.Run("steer", open[0].ID, "regenerate the fixture")
	testkit.Lacks(t, must(other.Prompt("Something else")).Context, "regenerate")
	testkit.Contains(t, must(s.Prompt("Go on")).Context, "regenerate the fixture")
	testkit.Lacks(t, must(s.Step(custom.Step{Tool: "read", Path: "fixture.json"})).Context, "regenerate")
	testkit.Contains(t, h.Run("show", open[0].ID), "picked up")
}

func TestRiskyDriftIsSentBackAtTheStop(t *testing.T) {
	h := testkit.NewHome(t, "")
	h.Env = append(h.Env, "PATH=/usr/bin:/bin")
	h.Write("shop-api/db/migrations/001.sql", "CREATE TABLE orders;\n")
	const commit = "-c user.name=Test -c user.email=test@example.com commit -qm Start"
	for _, args := range []string{"init -q", "add .", commit} {
		testkit.Check(t, h.Command("git", strings.Fields(args)...).Run())
	}
	send := func(fields string) string { return h.Feed(`{"session":"s1",`+fields+"}", "hook", "json").Stdout }
	send(`"event":"prompt","text":"Fix the typo in the greeting"`)
	h.Write("shop-api/db/migrations/001.sql", "DROP TABLE orders;\n")
	send(`"event":"step","steps":[{"tool":"edit","path":"db/migrations/001.sql","old":"CREATE","new":"DROP"}]`)
	testkit.Contains(t, testkit.Decode[custom.Reply](t, send(`"event":"stop","text":"Fixed."`)).Context,
		"Before you finish", "001.sql")
}

func TestTheHookAlwaysAnswersWithAnObject(t *testing.T) {
	h := testkit.NewHome(t, "")
	for input, notice := range map[string]string{
		"\ufeff" + `{"event":"prompt","session":"s1","text":"Go","new_field":[1]}` + "\r\n": "",
		"":                                 "not a JSON event",
		"\x00\xff":                         "not a JSON event",
		`{"event":"setp","session":"s1"}`:  "unknown event",
		`{"event":"step","session":"s1"}`:  "at least one call",
		`{"event":"start"}`:                "not a session id",
		`{"event":"end","session":"../x"}`: "not a session id",
		`{"version":2,"event":{}}`:         "newer version",
		`{"event":"step","session":"s1","steps":[{"tool":"bash"}]}`: "unknown kind of tool",
	} {
		r := h.Feed(input, "hook", "json")
		reply := testkit.Decode[custom.Reply](t, r.Stdout)
		if r.Code != 0 || reply.Context+reply.Halt != "" || !strings.Contains(reply.Notice, notice) ||
			notice == "" && reply.Notice != "" {
			t.Errorf("%q got %+v, want the notice %q", input, r, notice)
		}
	}
}

func TestReadsOfDifferentFilesAreNoLoop(t *testing.T) {
	h := testkit.NewHome(t, "")
	t.Setenv("BECKON_HOME", h.Beckon)
	for i := range 8 {
		step := custom.Step{Tool: "read", Path: fmt.Sprint("file", i)}
		reply, err := custom.Session{ID: "s1", Dir: h.Project}.Step(step)
		if err != nil || reply != (custom.Reply{}) {
			t.Fatalf("step %d got %+v, %v", i, reply, err)
		}
	}
}
