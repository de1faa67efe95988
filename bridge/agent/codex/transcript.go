package codex

import (
	"cmp"
	"encoding/json"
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
		Sessions: transcript.DescribedBy(describe),
		Read:     read,
	}
}

func describe(row transcriptRow, s *transcript.Session) bool {
	p := row.Payload
	if row.Type != "session_meta" {
		return false
	}
	s.ID, s.Dir = cmp.Or(p.Session, p.ID), p.Dir
	if source, _ := transcript.Decode[struct{ Subagent json.RawMessage }](p.Source); source.Subagent != nil {
		s.ID, s.Subagent = cmp.Or(p.Session, p.Parent, p.ForkedFrom, p.ID), p.ID
	}
	return true
}

func read(s transcript.Session, out *transcript.Stream) error {
	r := &reader{out: out, calls: newCalls()}
	err := transcript.ReadRows(s.Path, out, func(data []byte) bool {
		if isBulk(data) {
			return true
		}
		row, ok := transcript.Decode[transcriptRow](data)
		if ok {
			r.take(row)
		}
		return ok
	})
	r.finish()
	return err
}

type reader struct {
	out  *transcript.Stream
	now  time.Time
	fork fork
	// working means that the turn has had its prompt. Said is the agent's latest message, and proposed its latest plan.
	working        bool
	said, proposed string
	spent          int64
	// idleSince is when the agent last made a call, had a result, or ended a turn.
	idleSince time.Time

	calls *calls
	// batch is the latest reply's steps. Answered means that a result has gone back, so the next call begins another.
	batch    []detect.Event
	answered bool
	// unrun has the commands of that reply that were refused.
	unrun []string
}

func (r *reader) take(row transcriptRow) {
	p := row.Payload
	r.now = row.Time
	switch {
	case r.fork.isCopy(row), row.Type == "session_meta":
	case row.Type == "event_msg":
		r.event(p)
	case row.Type == "response_item":
		r.response(p)
	case row.Type == "compacted":
		r.say(transcript.Compaction, "")
	case !isIdle(row.Type, p.Type):
		r.out.Skipped.Unknown++
	}
}

func (r *reader) response(p rowPayload) {
	switch p.Type {
	case "function_call", "custom_tool_call":
		if r.answered {
			r.finish()
		}
		r.calls.begin(p)
		r.idleSince = r.now
	case "function_call_output", "custom_tool_call_output":
		r.result(p.CallID, p.Output.String())
		r.idleSince = r.now
	}
}

func (r *reader) event(p rowPayload) {
	switch p.Type {
	case "item_completed", "exec_command_end", "patch_apply_end":
		r.item(p.completed())
	case "user_message":
		r.prompt(p.Message)
	case "task_started":
		if r.working { // The client was killed.
			r.say(transcript.Abort, "")
		}
		r.working = false
	case "task_complete":
		r.working, r.idleSince = false, r.now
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
		if call := r.calls.waiting[item.ID]; call != nil && item.Status == "declined" {
			r.unrun = append(r.unrun, call.command)
		}
		r.batch = append(r.batch, r.calls.item(item)...)
	}
}

func (r *reader) prompt(words string) {
	r.finish()
	words = asTyped(words)
	switch {
	case isWakeUp(words):
	case isDelegated(words):
		r.say(transcript.Task, words)
	case r.working:
		r.out.Typed(transcript.Aside, r.now, words)
	default:
		if r.proposed != "" {
			r.out.Waited(transcript.ForApproval, r.idleSince, r.now)
		}
		r.out.Typed(transcript.Prompt, r.now, words)
		if words == "Implement the plan." && r.proposed != "" { // What the client types for a yes.
			r.say(transcript.Plan, r.proposed)
		}
	}
	r.working, r.proposed = true, ""
}

func (r *reader) result(id, output string) {
	var questions string
	if call := r.calls.waiting[id]; call != nil && call.tool == "request_user_input" {
		questions = call.input
	}
	if call := r.calls.waiting[id]; call != nil && call.command != "" {
		// One that was interrupted may run on, and is then a step when it ends.
		if _, framed := call.outcomeOf(output); !framed && !strings.Contains(output, "aborted by user") {
			r.unrun = append(r.unrun, call.command)
		}
	}
	r.answered = true
	r.batch = append(r.batch, r.calls.result(id, output)...)
	if questions == "" {
		return
	}
	r.finish()
	asked, _ := transcript.Decode[struct{ Questions []transcript.Question }]([]byte(questions))
	got, _ := transcript.Decode[recordedAnswers]([]byte(output))
	if got.Answers != nil || wasCalledOff(output) { // Otherwise the client turned it down without asking.
		r.out.Waited(transcript.ForAnswer, r.idleSince, r.now)
	}
	for _, q := range asked.Questions {
		r.out.Answer(r.now, q, strings.Join(got.Answers[q.ID].Answers, ", "))
	}
}

func (r *reader) say(kind transcript.Kind, words string) {
	r.finish()
	r.out.Emit(transcript.Entry{Kind: kind, Time: r.now, Text: words})
}

func (r *reader) finish() {
	if len(r.batch) > 0 {
		r.out.Emit(transcript.Entry{Kind: transcript.Calls, Time: r.now, Calls: r.batch})
	}
	r.out.Unrun(r.now, "", r.unrun...)
	r.batch, r.unrun, r.answered = nil, nil, false
}
