package gemini

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"beckon/bridge/agent/transcript"
)

func transcripts() transcript.Format {
	return transcript.Format{
		Client: name,
		Locate: func(home string) (string, string) {
			return filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini", "tmp"), "*/chats/**/*.jsonl"
		},
		Sessions: transcript.DescribedBy(describe),
		Read: func(s transcript.Session, out *transcript.Stream) error {
			r := &reader{out: out}
			err := transcript.DecodeRows(s.Path, out, r.take)
			r.finish()
			return err
		},
	}
}

// A transcriptRow is a session's header, a message, or a change to those.
type transcriptRow struct {
	Session string `json:"sessionId"`
	Project string `json:"projectHash"`
	Kind    string `json:"kind"`

	ID      string           `json:"id"`
	Type    string           `json:"type"`
	Time    time.Time        `json:"timestamp"`
	Content transcript.Prose `json:"content"`
	// Shown is a prompt without the files that it names.
	Shown  transcript.Prose  `json:"displayContent"`
	Tokens transcript.Tokens `json:"tokens"`
	Calls  []recordedCall    `json:"toolCalls"`

	Set    json.RawMessage `json:"$set"`
	Patch  json.RawMessage `json:"$patch"`
	Rewind json.RawMessage `json:"$rewindTo"`
}

type recordedCall struct {
	Name, Status string
	Args         json.RawMessage
	Time         time.Time `json:"timestamp"`
	Result       []struct {
		FunctionResponse struct {
			Response struct{ Output, Error string }
		}
	}
}

// describe goes by where the file is, since its header names neither the project's folder nor a subagent's parent.
func describe(header transcriptRow, s *transcript.Session) bool {
	if header.Session == "" || header.Project == "" {
		return false
	}
	chats := filepath.Dir(s.Path)
	s.ID = header.Session
	if header.Kind == "subagent" {
		s.ID, s.Subagent, chats = filepath.Base(chats), header.Session, filepath.Dir(chats)
	}
	root, _ := os.ReadFile(filepath.Join(chats, "..", ".project_root")) // A copy of the file has none.
	s.Dir = strings.TrimSpace(string(root))
	return true
}

type reader struct {
	out *transcript.Stream
	// reply is the model's latest. It is written again under the same id as its calls go on, even after other messages.
	reply    transcriptRow
	finished []string
}

func (r *reader) take(row transcriptRow) {
	switch {
	case row.ID != "" && slices.Contains(r.finished, row.ID):
	case row.Type == "gemini":
		if row.ID != r.reply.ID {
			r.finish()
		}
		r.reply = row
	case row.Type == "user":
		r.user(row)
	case row.Type == "error", row.Type == "info" && row.Content.String() == "Request cancelled.":
		r.finish()
		r.out.Emit(transcript.Entry{Kind: transcript.Abort, Time: row.Time})
	case row.Type != "info" && row.Type != "warning" && row.Session == "" &&
		len(row.Set)+len(row.Patch)+len(row.Rewind) == 0:
		r.out.Skipped.Unknown++
	}
}

func (r *reader) user(row transcriptRow) {
	words := transcript.Without(cmp.Or(row.Shown.String(), row.Content.String()), "hook_context", "session_context")
	if words == "" {
		return
	}
	r.finish()
	r.markFinished(row.ID)
	switch {
	case strings.Contains(words, "<state_snapshot>"):
		r.out.Emit(transcript.Entry{Kind: transcript.Compaction, Time: row.Time})
	case !transcript.HasAnyPrefix(words, "System: ", "I ran the following shell command:"):
		r.out.Typed(transcript.Prompt, row.Time, words)
	}
}

func (r *reader) markFinished(id string) {
	const remembered = 500
	r.finished = append(r.finished[max(0, len(r.finished)+1-remembered):], id)
}

func (r *reader) finish() {
	reply := r.reply
	r.reply = (transcriptRow{})
	if reply.Type == "" {
		return
	}
	r.markFinished(reply.ID)
	r.out.Emit(transcript.Entry{Kind: transcript.Usage, Time: reply.Time, Tokens: reply.Tokens})
	words := reply.Content.String()
	if len(reply.Calls) == 0 && words != "" && !strings.HasPrefix(words, "[The previous response was interrupted") {
		r.out.Emit(transcript.Entry{Kind: transcript.Stop, Time: reply.Time, Text: words})
	}
	r.emitWaits(reply)
	var unrun []string
	for _, c := range reply.Calls {
		if c.Name == "run_shell_command" && c.Status == "cancelled" {
			args, _ := transcript.Decode[struct{ Command string }](c.Args) // Without one there is no entry.
			unrun = append(unrun, args.Command)
		}
	}
	done := slices.DeleteFunc(reply.Calls, func(c recordedCall) bool {
		return len(c.Result) == 0 || c.Status == "cancelled"
	})
	calls := transcript.Entry{Kind: transcript.Calls}
	for _, c := range done {
		calls.Time, calls.Calls = c.Time, append(calls.Calls, Event(c.Name, c.Args, c.output(), c.Status == "error"))
	}
	if len(done) > 0 {
		r.out.Emit(calls)
	}
	r.out.Unrun(reply.Time, "", unrun...)
	for _, c := range done {
		if c.Name == "ask_user" {
			asked, _ := transcript.Decode[struct{ Questions []transcript.Question }](c.Args)
			got, _ := transcript.Decode[struct{ Answers map[string]string }]([]byte(c.output()))
			for i, q := range asked.Questions {
				r.out.Answer(c.Time, q, got.Answers[strconv.Itoa(i)])
			}
		}
	}
}

// emitWaits goes by when each call ended, since none says when it began.
func (r *reader) emitWaits(reply transcriptRow) {
	idleSince := reply.Time
	for _, c := range reply.Calls {
		switch {
		case c.Status != "success" && c.Status != "cancelled":
		case c.Name == "ask_user":
			r.out.Waited(transcript.ForAnswer, idleSince, c.Time)
		case c.Name == "exit_plan_mode":
			r.out.Waited(transcript.ForApproval, idleSince, c.Time)
		}
		if c.Time.After(idleSince) {
			idleSince = c.Time
		}
	}
}

// output is the result as the hooks had it, before they added to it.
func (c recordedCall) output() string {
	response := c.Result[0].FunctionResponse.Response
	output, _, _ := strings.Cut(response.Output+response.Error, "\n\n<hook_context>")
	return output
}
