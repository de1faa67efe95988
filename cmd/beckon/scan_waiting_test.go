package main

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"beckon/cmd/beckon/internal/scan"
	"beckon/internal/test/testkit"
)

const refusedAtDesk = "The user doesn't want to proceed with this tool use."

func timeAt(minute int) time.Time { return time.Date(2026, 3, 2, 9, minute, 0, 0, time.UTC) }

// at stamps the latest row.
func (s *script) at(minute int) *script {
	last := &s.rows[len(s.rows)-1]
	*last = fmt.Sprintf(`{"timestamp":%q,%s`, timeAt(minute).Format(time.RFC3339), (*last)[1:])
	return s
}

func toolUse(tool string) string {
	return fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%[1]q,"input":{"file_path":"a.go","command":"make"}}`, tool)
}

func (s *script) returns(tool, output string, failed bool) *script {
	const result = `{"content":[{"type":"tool_result","tool_use_id":%q,"content":%s,"is_error":%t}]}`
	return s.row("user", fmt.Sprintf(result, tool, asJSONString(output), failed))
}

func waitingIn(t *testing.T, h *testkit.Home) scan.Waiting {
	t.Helper()
	return testkit.Decode[scan.Report](t, h.Run("scan", "--json", "--days", "36500")).Waiting
}

func TestScanCountsOnlyTimeSpentAtADialog(t *testing.T) {
	for name, c := range map[string]struct {
		tool, output string
		failed       bool
		minutes      int
		want         scan.Waiting
	}{
		"a prompt answer":  {"AskUserQuestion", "ok", false, 5, scan.Waiting{Asked: 1}},
		"a late answer":    {"AskUserQuestion", "ok", false, 6, scan.Waiting{Asked: 1, Questions: 1, Seconds: 360}},
		"a night":          {"ExitPlanMode", refusedAtDesk, true, 600, scan.Waiting{Asked: 1, Plans: 1, Seconds: 3600}},
		"an invalid call":  {"AskUserQuestion", "<tool_use_error>No.</tool_use_error>", true, 9, scan.Waiting{}},
		"an edit":          {"Edit", "ok", false, 10, scan.Waiting{Permissions: 1, Seconds: 600}},
		"a slow command":   {"Bash", "ok", false, 10, scan.Waiting{}},
		"Esc in a command": {"Bash", refusedAtDesk, true, 10, scan.Waiting{}},
		"a worded refusal": {
			"Bash", refusedAtDesk + " the user said:\nNot now.", true, 10, scan.Waiting{Permissions: 1, Seconds: 600},
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := testkit.NewHome(t, "")
			for _, id := range []string{"first", "resumed"} {
				s := (&script{id: id}).prompt("Go.").reply(toolUse(c.tool)).at(0)
				s.returns(c.tool, c.output, c.failed).at(c.minutes).save(h)
			}
			if got := waitingIn(t, h); got != c.want {
				t.Errorf("got %+v, want %+v", got, c.want)
			}
		})
	}
}

func TestScanLeadsWithTheWaitAndLeavesOutASlowCallBeforeIt(t *testing.T) {
	h := testkit.NewHome(t, "")
	s := (&script{id: "s"}).prompt("Go.").reply(toolUse("Bash") + "," + toolUse("AskUserQuestion")).at(0)
	path := s.returns("Bash", "ok", false).at(30).returns("AskUserQuestion", "ok", false).at(42).save(h)
	r := h.Feed("", "scan")
	if !strings.HasPrefix(r.Stdout, "Your agents waited 12 minutes for you.") || r.Stderr != "" {
		t.Errorf("got %+v", r)
	}
	testkit.Contains(t, r.Stdout, "1 of 1 questions", "Not counted", "stayed quiet", "Read 1 session")
	testkit.Contains(t, h.Run("replay", path), "12 minutes for you, at a question")
}

func TestScanCountsTheOtherClientsWaits(t *testing.T) {
	stamp := func(minute int) string { return timeAt(minute).Format(time.RFC3339) }
	codex := func(minute int, kind, payload string) string {
		return fmt.Sprintf(`{"timestamp":%q,"type":%q,"payload":{%s}}`+"\n", stamp(minute), kind, payload)
	}
	h := testkit.NewHome(t, "")
	h.Write(".codex/sessions/rollout-s.jsonl", codex(0, "session_meta", `"id":"s"`)+
		codex(0, "event_msg", `"type":"user_message","message":"Plan it."`)+
		codex(1, "response_item", `"type":"function_call","call_id":"c","name":"request_user_input","arguments":"{}"`)+
		codex(8, "response_item", `"type":"function_call_output","call_id":"c","output":"{\"answers\":{}}"`)+
		codex(9, "event_msg", `"type":"item_completed","item":{"type":"Plan","text":"Add a cache."}`)+
		codex(10, "event_msg", `"type":"task_complete"`)+
		codex(30, "event_msg", `"type":"user_message","message":"Implement the plan."`))
	h.Write(".gemini/tmp/p/chats/session-s.jsonl", `{"sessionId":"s","projectHash":"p"}`+"\n"+fmt.Sprintf(
		`{"id":"m","type":"gemini","timestamp":%q,"toolCalls":[{"name":"ask_user","status":"success","timestamp":%q}]}`,
		stamp(0), stamp(10)))
	want := scan.Waiting{Asked: 3, Questions: 2, Plans: 1, Seconds: (7 + 20 + 10) * 60}
	if got := waitingIn(t, h); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	export := h.Write("export.json", fmt.Sprintf(`{"info":{"id":"s"},"messages":[{"info":{"role":"assistant"},"parts":[`+
		`{"type":"tool","tool":"question","state":{"status":"completed","time":{"start":%d,"end":%d}}}]}]}`,
		timeAt(0).UnixMilli(), timeAt(8).UnixMilli()))
	testkit.Contains(t, h.Run("replay", export), "8 minutes for you, at a question")
}
