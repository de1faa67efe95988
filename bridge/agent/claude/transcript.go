package claude

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"beckon/bridge/agent/transcript"
)

func transcripts() transcript.Format {
	return transcript.Format{
		Client: name,
		Locate: func(home string) (string, string) {
			settings := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
			return filepath.Join(settings, "projects"), "*/{*,*/subagents/**/*}.jsonl"
		},
		Sessions: transcript.DescribedBy(func(row transcriptRow, s *transcript.Session) bool {
			s.ID = cmp.Or(row.Session, strings.TrimSuffix(filepath.Base(s.Path), ".jsonl"))
			s.Subagent, s.Dir = row.subagent(), row.Dir
			return (row.Type == "user" || row.Type == "assistant") && row.Message.Content != nil
		}),
		Read: func(s transcript.Session, out *transcript.Stream) error {
			r := reader{out: out, replies: map[string]*modelReply{}}
			out.Ignores = isBulk
			out.Subagent = "" // Each row says whose it is.
			err := transcript.DecodeRows(s.Path, out, r.take)
			for _, subagent := range slices.Sorted(maps.Keys(r.replies)) {
				r.finish(subagent)
			}
			return err
		},
	}
}

type reader struct {
	out *transcript.Stream
	// replies holds each agent's latest. Older clients write subagents' rows among the main agent's.
	replies map[string]*modelReply
}

// A modelReply is one message of the model. It comes as a row for each block, and results can come between those.
type modelReply struct {
	id, stopReason string
	texts          []string
	began, ended   time.Time
	tokens         transcript.Tokens
	calls          []recordedCall
	// places has the index in calls of each one's id.
	places map[string]int
}

type recordedCall struct {
	use, result contentBlock
	// details is kept only for a question.
	details json.RawMessage
}

func (r reader) take(row transcriptRow) {
	switch {
	case row.Type == "assistant":
		r.assistant(row)
	case row.Type == "user":
		r.user(row)
	case row.Type == "attachment" && row.Attachment.Type == "queued_command":
		if text := row.Attachment.typed(); text != "" {
			r.say(row, transcript.Aside, text)
		}
	case row.Type == "system" && row.Subtype == "compact_boundary":
		r.say(row, transcript.Compaction, "")
	case !row.isBookkeeping():
		r.out.Skipped.Unknown++
	}
}

func (r reader) say(row transcriptRow, kind transcript.Kind, text string) {
	r.finish(row.subagent())
	r.out.Emit(transcript.Entry{Kind: kind, Time: row.Time, Subagent: row.subagent(), Text: text})
}

func (r reader) assistant(row transcriptRow) {
	if row.MadeIn != "" && row.MadeIn != row.Session {
		return // A fork begins with a copy of its parent, whose own file has this.
	}
	if row.Failure {
		r.say(row, transcript.Abort, "")
	}
	if row.Failure || row.Message.Model == "<synthetic>" {
		return
	}
	reply := r.replies[row.subagent()]
	if reply == nil || reply.id != row.Message.ID || reply.id == "" {
		r.finish(row.subagent())
		reply = &modelReply{id: row.Message.ID, began: row.Time, places: map[string]int{}}
		r.replies[row.subagent()] = reply
	}
	// Every row repeats the message's usage, and the last has all of it.
	reply.tokens, reply.stopReason, reply.ended = row.Message.Usage.tokens(), row.Message.StopReason, row.Time
	for _, block := range row.Message.Content {
		switch block.Type {
		case "text":
			reply.texts = append(reply.texts, block.Text)
		case "tool_use":
			reply.places[block.ID] = len(reply.calls)
			reply.calls = append(reply.calls, recordedCall{use: block})
		}
	}
}

func (r reader) user(row transcriptRow) {
	if slices.ContainsFunc(row.Message.Content, func(b contentBlock) bool { return b.Type == "tool_result" }) {
		if reply := r.replies[row.subagent()]; reply != nil {
			reply.takeResults(row)
		}
		return
	}
	if strings.HasPrefix(row.Message.Content.text(), "[Request interrupted by user") {
		if reply := r.replies[row.subagent()]; reply != nil && reply.stopReason == "" {
			reply.texts = nil // It was cut off in mid-sentence.
		}
		r.say(row, transcript.Abort, "")
	} else if text := row.typed(); text != "" {
		r.say(row, transcript.Prompt, text)
	}
}

func (reply *modelReply) takeResults(row transcriptRow) {
	for _, block := range row.Message.Content {
		i, asked := reply.places[block.ResultOf]
		if !asked || block.Type != "tool_result" {
			continue
		}
		reply.calls[i].result, reply.ended = block, row.Time
		if reply.calls[i].use.Name == "AskUserQuestion" && !block.Failed {
			reply.calls[i].details = row.Details
		}
	}
}

// finish emits an agent's latest reply. A call that has no result yet is left out.
func (r reader) finish(subagent string) {
	reply := r.replies[subagent]
	if reply == nil {
		return
	}
	delete(r.replies, subagent)
	r.out.Emit(transcript.Entry{Kind: transcript.Usage, Time: reply.began, Subagent: subagent, Tokens: reply.tokens})
	words := strings.TrimSpace(strings.Join(reply.texts, "\n"))
	if len(reply.calls) == 0 && words != "" && reply.stopReason != "tool_use" && reply.stopReason != "max_tokens" {
		r.out.Emit(transcript.Entry{Kind: transcript.Stop, Time: reply.ended, Subagent: subagent, Text: words})
	}
	calls, approved := transcript.Entry{Kind: transcript.Calls, Time: reply.ended, Subagent: subagent}, ""
	for _, c := range reply.calls {
		if c.result.Type != "" {
			event, plan := Recorded(c.use.Name, c.use.Input, c.result.Output, c.result.Failed)
			calls.Calls, approved = append(calls.Calls, event), cmp.Or(plan, approved)
		}
	}
	if len(calls.Calls) > 0 {
		r.out.Emit(calls)
	}
	if subagent != "" {
		return // Its parent may be the one who answered.
	}
	if approved != "" {
		r.out.Emit(transcript.Entry{Kind: transcript.Plan, Time: reply.ended, Text: approved})
	}
	for _, c := range reply.calls {
		var dialog recordedDialog
		_ = json.Unmarshal(c.details, &dialog) // Without it there are no answers.
		for _, q := range dialog.Questions {
			r.out.Answer(reply.ended, q, dialog.Answers[q.Question])
		}
	}
}
