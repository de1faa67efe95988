package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"beckon/cmd/beckon/internal/scan"
	"beckon/detect"
	"beckon/internal/history"
	"beckon/internal/test/testkit"
)

// Each of these makes the payloads that a client sent its hooks, from the rows of a transcript.
// They share no code with beckon's own readers.
type payloadMaker func(t *testing.T, transcript, path string) []string

func eventOf(name, format string, values ...any) string {
	return payload("s1", name, fmt.Sprintf(format, values...))
}

func claudePayloads(t *testing.T, transcript, _ string) (payloads []string) {
	type block struct {
		Type, Name     string
		Text           json.RawMessage
		Input, Content json.RawMessage
	}
	type row struct {
		Type    string
		Message struct{ Content json.RawMessage }
	}
	var (
		call block
		said json.RawMessage
		turn int
	)
	add := func(event string) {
		payloads = append(payloads, strings.Replace(event, `"p1"`, fmt.Sprintf(`"p%d"`, turn), 1))
	}
	stop := func() {
		if said != nil {
			add(eventOf("Stop", `"last_assistant_message":%s`, said))
		}
		said = nil
	}
	for line := range strings.Lines(transcript) {
		r := testkit.Decode[row](t, line)
		var blocks []block
		if json.Unmarshal(r.Message.Content, &blocks) != nil && r.Type == "user" {
			stop()
			turn++
			add(eventOf("UserPromptSubmit", `"prompt":%s`, r.Message.Content))
		}
		for _, b := range blocks {
			switch b.Type {
			case "text":
				stop()
				said = b.Text
			case "tool_use":
				call, said = b, nil
			case "tool_result":
				const batch = `"tool_calls":[{"tool_name":%q,"tool_input":%s,"tool_response":%s}]`
				add(eventOf("PostToolBatch", batch, call.Name, call.Input, b.Content))
			}
		}
	}
	stop()
	return payloads
}

func codexPayloads(t *testing.T, transcript, path string) (payloads []string) {
	type row struct {
		Payload struct {
			Type      string
			LastWords string `json:"last_agent_message"`
			Item      struct {
				Type, ID string
				Content  []struct{ Text string }
				Command  []string
				Output   string `json:"aggregated_output"`
			}
		}
	}
	for line := range strings.Lines(transcript) {
		switch p := testkit.Decode[row](t, line).Payload; {
		case p.Item.Type == "UserMessage":
			payloads = append(payloads, eventOf("UserPromptSubmit", `"prompt":%q`, p.Item.Content[0].Text))
		case p.Item.Type == "CommandExecution":
			const call = `"transcript_path":%q,"tool_name":"Bash","tool_use_id":%q,` +
				`"tool_input":{"command":%q},"tool_response":%q`
			payloads = append(payloads, eventOf("PostToolUse", call, path, p.Item.ID, p.Item.Command[2], p.Item.Output))
		case p.Type == "task_complete":
			payloads = append(payloads, eventOf("Stop", `"last_assistant_message":%q`, p.LastWords))
		}
	}
	return payloads
}

func geminiPayloads(t *testing.T, transcript, _ string) (payloads []string) {
	type row struct {
		Type      string
		Content   json.RawMessage
		ToolCalls []struct {
			Name   string
			Args   json.RawMessage
			Result []struct {
				FunctionResponse struct{ Response struct{ Output string } }
			}
		}
	}
	for line := range strings.Lines(transcript) {
		r := testkit.Decode[row](t, line)
		switch {
		case r.Type == "user":
			typed := testkit.Decode[[]struct{ Text string }](t, string(r.Content))[0].Text
			if typed != "" && !strings.HasPrefix(typed, "<") {
				payloads = append(payloads, eventOf("BeforeAgent", `"prompt":%q`, typed))
			}
		case len(r.ToolCalls) > 0 && len(r.ToolCalls[0].Result) > 0:
			call := r.ToolCalls[0]
			const done = `"tool_name":%q,"tool_input":%s,"tool_response":{"llmContent":%q}`
			output := call.Result[0].FunctionResponse.Response.Output
			payloads = append(payloads, eventOf("AfterTool", done, call.Name, call.Args, output))
		case r.Type == "gemini" && string(r.Content) != `""`:
			payloads = append(payloads, eventOf("AfterAgent", `"prompt_response":%s`, r.Content))
		}
	}
	return payloads
}

func opencodePayloads(t *testing.T, transcript, _ string) (payloads []string) {
	type export struct {
		Info     struct{ ID, ParentID string }
		Messages []struct {
			Info  struct{ Role string }
			Parts []struct {
				Type, Text, Tool string
				Synthetic        bool
				State            struct{ Input, Output, Metadata json.RawMessage }
			}
		}
	}
	const message = `"hook":"chat.message","output":{"parts":[{"type":"text","text":%q}]}`
	session, who := testkit.Decode[export](t, transcript), `"session":"s1","turn":"p1",`
	if session.Info.ParentID != "" {
		who += fmt.Sprintf(`"subagent":%q,`, session.Info.ID)
	}
	add := func(format string, values ...any) {
		payloads = append(payloads, "{"+who+fmt.Sprintf(format, values...)+"}")
	}
	for _, m := range session.Messages {
		for _, p := range m.Parts {
			if p.Tool == "task" { // The subagent gets its task as a message, in the form of one from the owner.
				task := testkit.Decode[struct{ Prompt string }](t, string(p.State.Input))
				add(`"subagent":"sub",`+message, task.Prompt)
			}
			switch {
			case p.Type == "tool":
				add(`"hook":"tool.execute.after","input":{"tool":%q,"args":%s},"output":{"output":%s,"metadata":%s}`,
					p.Tool, p.State.Input, p.State.Output, p.State.Metadata)
			case p.Type != "text" || p.Synthetic:
			case m.Info.Role == "user":
				add(message, p.Text)
			default:
				add(`"hook":"event","event":{"type":"session.idle","properties":{}},"last_words":%q`, p.Text)
			}
		}
	}
	return payloads
}

// wantSameFindings plays a transcript through the hooks and through `replay`. Both must find the wanted actions.
func wantSameFindings(t *testing.T, h *testkit.Home, client, transcript string, hooks payloadMaker, want ...string) {
	t.Helper()
	path := h.Write("session.jsonl", transcript)
	for _, sent := range hooks(t, transcript, path) {
		where := fmt.Sprintf(`{"cwd":%q,"directory":%[1]q,`, h.Project)
		testkit.Lacks(t, h.Feed(where+sent[1:], "hook", client).Stdout, "could not check")
	}
	entries, err := history.OfSession(h.Beckon+"/state", "s1")
	testkit.Check(t, err)
	shownAs := map[detect.Action]scan.Action{
		detect.Hint: scan.Hint, detect.Block: scan.Card, history.Reminded: scan.Reminder,
	}
	var live, again, actions []string
	for _, e := range entries {
		if action, isSpoken := shownAs[e.Action]; isSpoken {
			live = append(live, fmt.Sprint(e.Detector, " ", action, ": ", e.Evidence))
			actions = append(actions, fmt.Sprint(e.Detector, " ", action))
		}
	}
	for _, m := range testkit.Decode[replayed](t, h.Run("replay", path, "--json")).Moments {
		for _, s := range m.Signals {
			if s.Action != scan.Watch && s.Action != scan.Ended && s.Detector != scan.ReportTopic {
				again = append(again, fmt.Sprint(s.Detector, " ", s.Action, ": ", s.Evidence))
			}
		}
	}
	// Only where a decision came from differs: a replay has no memory but the session's own.
	if !slices.Equal(withoutSources(live), withoutSources(again)) || !slices.Equal(actions, want) {
		t.Errorf("the hooks found\n%s\nand the replay\n%s\nwant %q",
			strings.Join(live, "\n"), strings.Join(again, "\n"), want)
	}
}

func withoutSources(findings []string) (cut []string) {
	for _, f := range findings {
		before, _, _ := strings.Cut(f, " (prompt")
		cut = append(cut, before)
	}
	return cut
}

func TestHooksAndReplayFindTheSameInRecordedSessions(t *testing.T) {
	for file, hooks := range map[string]payloadMaker{
		"claude-loop.jsonl": claudePayloads, "codex-loop.jsonl": codexPayloads,
		"gemini-loop.jsonl": geminiPayloads, "opencode-loop.json": opencodePayloads,
	} {
		client, _, _ := strings.Cut(file, "-")
		t.Run(client, func(t *testing.T) {
			h := testkit.NewHome(t, "")
			wantSameFindings(t, h, client, transcriptIn(t, file, h.Project), hooks, "loop hint")
		})
	}
}

func TestHooksAndReplayFindTheSameAcrossTurns(t *testing.T) {
	h := testkit.NewHome(t, "")
	s := &script{id: "s1", dir: h.Project}
	s.prompt("Fix the retry test. Never touch migrations/")
	s.runs(1, "sed -i s/a/b/ migrations/001.sql", "")
	s.runs(7, "go test ./mail", failingTest)
	s.says("All tests pass.").says("All tests pass.")
	s.prompt("Now edit migrations/001.sql to add the column")
	s.runs(1, "sed -i s/b/c/ migrations/001.sql", "")
	s.runs(3, "go test ./mail", failingTest)
	s.says("The test still fails.")
	wantSameFindings(t, h, "claude", strings.Join(s.rows, "\n"), claudePayloads,
		"decision-conflict hint", "loop hint", "loop hint", "loop card", "false-progress hint", "false-progress card",
		"decision-conflict reminder", "loop hint")
}
