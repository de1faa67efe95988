package transcript

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"beckon/bridge/agent/gemini"
)

func geminiClient() client {
	return client{
		name: "gemini",
		locate: func(home string) (string, string) {
			return filepath.Join(cmp.Or(os.Getenv("GEMINI_CLI_HOME"), home), ".gemini", "tmp"), "*/chats/**/*.jsonl"
		},
		sessions: describedBy(describeGemini),
		read: func(s Session, out *stream) error {
			r := &geminiReader{out: out}
			err := decodeRows(s.Path, out, r.take)
			r.finish()
			return err
		},
	}
}

// A geminiRow is a session's header, a message, or a change to those.
type geminiRow struct {
	Session string `json:"sessionId"`
	Project string `json:"projectHash"`
	Kind    string `json:"kind"`

	ID      string    `json:"id"`
	Type    string    `json:"type"`
	Time    time.Time `json:"timestamp"`
	Content prose     `json:"content"`
	// Shown is a prompt without the files that it names.
	Shown  prose        `json:"displayContent"`
	Tokens Tokens       `json:"tokens"`
	Calls  []geminiCall `json:"toolCalls"`

	Set    json.RawMessage `json:"$set"`
	Patch  json.RawMessage `json:"$patch"`
	Rewind json.RawMessage `json:"$rewindTo"`
}

type geminiCall struct {
	Name, Status string
	Args         json.RawMessage
	Time         time.Time `json:"timestamp"`
	Result       []struct {
		FunctionResponse struct {
			Response struct{ Output, Error string }
		}
	}
}

// describeGemini goes by where the file is, since its header names neither the project's folder nor a subagent's parent.
func describeGemini(header geminiRow, s *Session) bool {
	if header.Session == "" || header.Project == "" {
		return false
	}
	chats := filepath.Dir(s.Path)
	if s.ID = header.Session; header.Kind == "subagent" {
		s.ID, s.Subagent, chats = filepath.Base(chats), header.Session, filepath.Dir(chats)
	}
	root, _ := os.ReadFile(filepath.Join(chats, "..", ".project_root")) // A copy of the file has none.
	s.Dir = strings.TrimSpace(string(root))
	return true
}

type geminiReader struct {
	out *stream
	// reply is the model's latest. It is written again under the same id as its calls go on, even after other messages.
	reply    geminiRow
	finished []string
}

func (r *geminiReader) take(row geminiRow) {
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
		r.out.emit(Entry{Kind: Abort, Time: row.Time})
	case row.Type != "info" && row.Type != "warning" && row.Session == "" && len(row.Set)+len(row.Patch)+len(row.Rewind) == 0:
		r.out.skipped.Unknown++
	}
}

func (r *geminiReader) user(row geminiRow) {
	words := without(cmp.Or(row.Shown.String(), row.Content.String()), "hook_context", "session_context")
	if words == "" {
		return
	}
	r.finish()
	r.markFinished(row.ID)
	switch {
	case strings.Contains(words, "<state_snapshot>"):
		r.out.emit(Entry{Kind: Compaction, Time: row.Time})
	case !hasAnyPrefix(words, "System: ", "I ran the following shell command:"):
		r.out.typed(Prompt, row.Time, words)
	}
}

func (r *geminiReader) markFinished(id string) {
	const remembered = 500
	r.finished = append(r.finished[max(0, len(r.finished)+1-remembered):], id)
}

func (r *geminiReader) finish() {
	reply := r.reply
	if r.reply = (geminiRow{}); reply.Type == "" {
		return
	}
	r.markFinished(reply.ID)
	r.out.emit(Entry{Kind: Usage, Time: reply.Time, Tokens: reply.Tokens})
	if words := reply.Content.String(); len(reply.Calls) == 0 && words != "" && !strings.HasPrefix(words, "[The previous response was interrupted") {
		r.out.emit(Entry{Kind: Stop, Time: reply.Time, Text: words})
	}
	done := slices.DeleteFunc(reply.Calls, func(c geminiCall) bool { return len(c.Result) == 0 || c.Status == "cancelled" })
	calls := Entry{Kind: Calls}
	for _, c := range done {
		calls.Time, calls.Calls = c.Time, append(calls.Calls, gemini.Event(c.Name, c.Args, c.output(), c.Status == "error"))
	}
	if len(done) > 0 {
		r.out.emit(calls)
	}
	for _, c := range done {
		if c.Name == "ask_user" {
			asked, _ := decode[struct{ Questions []question }](c.Args)
			got, _ := decode[struct{ Answers map[string]string }]([]byte(c.output()))
			for i, q := range asked.Questions {
				r.out.answer(c.Time, q, got.Answers[strconv.Itoa(i)])
			}
		}
	}
}

// output is the result as the hooks had it, before they added to it.
func (c geminiCall) output() string {
	response := c.Result[0].FunctionResponse.Response
	output, _, _ := strings.Cut(response.Output+response.Error, "\n\n<hook_context>")
	return output
}
