package codex

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
	"time"

	"beckon/bridge/agent/transcript"
	"beckon/detect"
)

func transcripts() transcript.Format {
	return transcript.Format{
		Client: name,
		Locate: func(home string) (string, string) {
			folder := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
			return folder, "{sessions,archived_sessions}/**/rollout-*.jsonl"
		},
		Sessions: transcript.DescribedBy(func(row transcriptRow, s *transcript.Session) bool {
			p := row.Payload
			if row.Type != "session_meta" {
				return false
			}
			s.ID, s.Dir = cmp.Or(p.Session, p.ID), p.Dir
			if p.Source.Subagent != nil {
				s.Subagent = p.ID
			}
			return true
		}),
		Read: func(s transcript.Session, out *transcript.Stream) error {
			r := &reader{out: out, pending: map[string]*recordedCall{}}
			err := transcript.DecodeRows(s.Path, out, r.take)
			r.finish()
			return err
		},
	}
}

type reader struct {
	out *transcript.Stream
	now time.Time
	// begins is the ordinal of a subagent's first row. Those before it are a copy of its parent's.
	begins int
	// working means that the turn has had its prompt. Said is the agent's latest message, and proposed its latest plan.
	working        bool
	said, proposed string
	spent          int64
	// items counts the calls that an item has reported.
	items int

	// These make up the latest reply. Answered means that a result has gone back, so that another call begins a
	// new one.
	pending  map[string]*recordedCall
	calls    []detect.Event
	answered bool
}

func (r *reader) take(row transcriptRow) {
	p := row.Payload
	r.now = row.Time
	switch {
	case row.Type == "session_meta":
		r.begins = max(r.begins, p.Begins)
	case row.Ordinal < r.begins:
	case row.Type == "event_msg":
		r.event(p)
	case row.Type == "response_item" && (p.Type == "function_call" || p.Type == "custom_tool_call"):
		if r.answered {
			r.finish()
		}
		r.pending[p.CallID] = &recordedCall{rowPayload: p, itemsBefore: r.items}
	case row.Type == "response_item" && (p.Type == "function_call_output" || p.Type == "custom_tool_call_output"):
		r.result(p.CallID, p.Output.String())
	case row.Type == "compacted":
		r.say(transcript.Compaction, "")
	case !row.isBookkeeping():
		r.out.Skipped.Unknown++
	}
}

func (r *reader) event(p rowPayload) {
	switch p.Type {
	case "item_completed":
		r.item(p.Item)
	case "user_message":
		r.prompt(p.Message)
	case "task_started":
		r.working = false
	case "task_complete":
		r.working = false
		if p.LastWords != "" {
			r.say(transcript.Stop, p.LastWords)
		}
	case "turn_aborted":
		r.working = false
		r.say(transcript.Abort, "")
	case "token_count":
		// The same count is written again whenever something else in the row changes.
		if total := p.Info.Total.Total; total != r.spent && total > 0 {
			r.spent = total
			r.out.Emit(transcript.Entry{Kind: transcript.Usage, Time: r.now, Tokens: transcript.Tokens(p.Info.Last)})
		}
		if r.answered { // The count comes after a reply's results.
			r.finish()
		}
	}
}

func (r *reader) item(item completedItem) {
	switch item.Type {
	case "UserMessage":
		r.prompt(item.Content.String())
	case "AgentMessage":
		r.said = item.Content.String()
	case "HookPrompt": // A hook turned back a stop.
		r.say(transcript.Stop, r.said)
	case "Plan":
		r.proposed = item.Text
	case "CommandExecution", "FileChange", "McpToolCall":
		call := r.pending[item.ID]
		if item.Source == "user_shell" || call != nil && item.Type != "CommandExecution" {
			return
		}
		// A command's item has its exit code, and a script's calls have nothing but their items.
		r.calls = append(r.calls, item.events()...)
		if r.items++; call != nil {
			call.reported = true
		}
	}
}

func (r *reader) prompt(words string) {
	r.finish()
	switch {
	case IsWakeUp(words):
	case r.working:
		r.out.Typed(transcript.Aside, r.now, words)
	default:
		r.out.Typed(transcript.Prompt, r.now, words)
		if words == "Implement the plan." && r.proposed != "" { // What the client types for a yes.
			r.say(transcript.Plan, r.proposed)
		}
	}
	r.working, r.proposed = true, ""
}

func (r *reader) result(id, output string) {
	call := r.pending[id]
	delete(r.pending, id)
	r.answered = true
	if call == nil || call.reported || call.Name == scriptTool && r.items > call.itemsBefore {
		return
	}
	r.calls = append(r.calls, call.events(output)...)
	if call.Name == "request_user_input" {
		r.finish()
		asked, _ := transcript.Decode[struct{ Questions []transcript.Question }]([]byte(call.Arguments))
		got, _ := transcript.Decode[recordedAnswers]([]byte(output))
		for _, q := range asked.Questions {
			r.out.Answer(r.now, q, strings.Join(got.Answers[q.ID].Answers, ", "))
		}
	}
}

func (r *reader) say(kind transcript.Kind, words string) {
	r.finish()
	r.out.Emit(transcript.Entry{Kind: kind, Time: r.now, Text: words})
}

func (r *reader) finish() {
	if len(r.calls) > 0 {
		r.out.Emit(transcript.Entry{Kind: transcript.Calls, Time: r.now, Calls: r.calls})
	}
	r.calls, r.answered = nil, false
}
