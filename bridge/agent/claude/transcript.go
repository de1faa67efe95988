package claude

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"beckon/bridge/agent/transcript"
)

func transcripts() transcript.Format {
	return transcript.Format{
		Client: name,
		Locate: func(home string) (string, string) {
			settings := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
			return filepath.Join(settings, "projects"), "*/{*,*/subagents/**/*}.jsonl"
		},
		Sessions: transcript.DescribedBy(describe),
		Read:     read,
	}
}

// A headerRow is a transcriptRow whose content may have either form.
type headerRow struct {
	transcriptRow
	Message struct{ Content json.RawMessage } `json:"message"`
}

func describe(row headerRow, s *transcript.Session) bool {
	s.ID = cmp.Or(row.Session, strings.TrimSuffix(filepath.Base(s.Path), ".jsonl"))
	s.Subagent, s.Dir = row.subagent(), row.Dir
	return (row.Type == "user" || row.Type == "assistant") && row.Message.Content != nil
}

func read(s transcript.Session, out *transcript.Stream) error {
	r := &reader{out: out, replies: map[string]*modelReply{}, early: map[string]recordedResult{}}
	out.Subagent = "" // Each row says whose it is.
	err := transcript.ReadRows(s.Path, out, func(data []byte) bool {
		if isBulk(data) {
			return true
		}
		row, ok := decodeRow(data)
		if ok {
			r.take(row)
		}
		return ok
	})
	for _, subagent := range slices.Sorted(maps.Keys(r.replies)) {
		r.finish(subagent)
	}
	return err
}

type reader struct {
	out *transcript.Stream
	// replies holds each agent's latest. Older clients write subagents' rows among the main agent's.
	replies map[string]*modelReply
	// early has results that were written before their calls, by id.
	early map[string]recordedResult
	queue queue
	// midTurn means that the main agent's latest reply made calls, so that another was due.
	midTurn bool
	// promptParent is the row that the latest prompt followed, unless that turn was aborted.
	promptParent string
}

func (r *reader) take(row transcriptRow) {
	switch row.Type {
	case "assistant":
		r.assistant(row)
	case "user":
		r.user(row)
	case "queue-operation":
		r.queue.change(row)
	case "attachment":
		words := row.Attachment.typed()
		if row.Attachment.Type == "queued_command" && words != "" && r.queue.attached(words) {
			r.say(row, transcript.Aside, words)
		}
	case "system":
		if row.Subtype == "compact_boundary" {
			r.say(row, transcript.Compaction, "")
		}
	default:
		if !isBookkeeping(row.Type) {
			r.out.Skipped.Unknown++
		}
	}
}

func (r *reader) say(row transcriptRow, kind transcript.Kind, text string) {
	r.finish(row.subagent())
	if kind == transcript.Abort && !row.Sidechain {
		r.midTurn, r.promptParent = false, ""
	}
	r.out.Emit(transcript.Entry{Kind: kind, Time: row.Time, Subagent: row.subagent(), Text: text})
}

func (r *reader) finish(subagent string) {
	if reply := r.replies[subagent]; reply != nil {
		delete(r.replies, subagent)
		reply.emit(r.out, subagent)
	}
}

func (r *reader) assistant(row transcriptRow) {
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
		r.sayTaken(row)
		reply = &modelReply{id: row.Message.ID, began: row.Time, places: map[string]int{}}
		r.replies[row.subagent()] = reply
	}
	reply.add(row)
	for _, block := range row.Message.Content {
		if result, isEarly := r.early[block.ID]; isEarly {
			delete(r.early, block.ID)
			reply.takeResult(result)
		}
	}
	if !row.Sidechain {
		r.midTurn = len(reply.calls) > 0
	}
}

// sayTaken gives the queued prompts that the main agent's next reply will have seen.
func (r *reader) sayTaken(next transcriptRow) {
	if next.Sidechain {
		return
	}
	for _, words := range r.queue.give() {
		r.say(next, transcript.Aside, words)
	}
}

func (r *reader) user(row transcriptRow) {
	if slices.ContainsFunc(row.Message.Content, func(b contentBlock) bool { return b.Type == "tool_result" }) {
		r.results(row)
		return
	}
	if transcript.HasAnyPrefix(row.Message.Content.text(), interrupted, blockedPrompt) {
		if reply := r.replies[row.subagent()]; reply != nil && reply.stopReason == "" {
			reply.texts = nil // It was cut off in mid-sentence.
		}
		r.say(row, transcript.Abort, "")
	} else if words := row.typed(); words != "" {
		r.prompt(row, words)
	}
}

func (r *reader) prompt(row transcriptRow, words string) {
	if !row.Sidechain {
		r.queue.told(words)
		// Esc before the first reply, a rewind and a killed client write no row. The next prompt shows them.
		replaces := r.promptParent == row.Parent && row.Parent != ""
		if replaces || r.midTurn {
			r.say(row, transcript.Abort, "")
		}
		r.promptParent = row.Parent
	}
	kind := transcript.Prompt
	if isHandedPlan(words) {
		kind = transcript.Task
	}
	r.say(row, kind, words)
}

func (r *reader) results(row transcriptRow) {
	const mostEarly = 100
	reply, beside := r.replies[row.subagent()], row.typed()
	for _, block := range row.Message.Content {
		if block.Type != "tool_result" {
			continue
		}
		result := recordedResult{block: block, at: row.Time, details: row.Details, beside: beside}
		beside = ""
		if reply != nil && reply.takeResult(result) {
			continue
		}
		if len(r.early) >= mostEarly {
			clear(r.early) // Their calls are not in this file.
		}
		r.early[block.ResultOf] = result
	}
}
