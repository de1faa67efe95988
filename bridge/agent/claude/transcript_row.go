package claude

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"beckon/bridge/agent/internal/wire"
	"beckon/bridge/agent/transcript"
)

// A transcriptRow is one line of a Claude Code transcript.
type transcriptRow struct {
	Type      string    `json:"type"`
	Subtype   string    `json:"subtype"`
	Time      time.Time `json:"timestamp"`
	Session   string    `json:"sessionId"`
	MadeIn    string    `json:"requestSessionId"`
	Dir       string    `json:"cwd"`
	Sidechain bool      `json:"isSidechain"`
	Agent     string    `json:"agentId"`
	Parent    string    `json:"parentUuid"`

	// Operation is a change to the queue of prompts, and Queued is the prompt, if the row says.
	Operation string           `json:"operation"`
	Reason    string           `json:"reason"`
	Queued    transcript.Prose `json:"content"`

	Origin  origin `json:"origin"`
	Source  string `json:"promptSource"`
	Meta    bool   `json:"isMeta"`
	Summary bool   `json:"isCompactSummary"`
	Failure bool   `json:"isApiErrorMessage"`

	Message struct {
		ID         string  `json:"id"`
		Model      string  `json:"model"`
		Content    content `json:"content"`
		StopReason string  `json:"stop_reason"`
		Usage      usage   `json:"usage"`
	} `json:"message"`
	Details    json.RawMessage `json:"toolUseResult"`
	Attachment attachment      `json:"attachment"`
}

func (row transcriptRow) subagent() string {
	if !row.Sidechain {
		return ""
	}
	return cmp.Or(row.Agent, "unnamed")
}

// isBookkeeping reports whether rows of a type say nothing of the work.
func isBookkeeping(rowType string) bool {
	switch rowType {
	case "mode", "permission-mode", "atis-latch", "tools-used", "last-prompt", "call-started", "cost-state", "summary",
		"progress", "custom-title", "ai-title", "pr-link", "agent-name", "agent-setting", "bridge-session",
		"worktree-state":
		return true
	}
	return transcript.HasAnyPrefix(rowType, "api-request", "file-history-")
}

// isBulk tells from its start that a row is of no use. Such rows are much of a file.
func isBulk(row []byte) bool {
	const opening = 600
	before, rest, _ := bytes.Cut(row[:min(len(row), opening)], []byte(`"type":"`))
	name, _, whole := bytes.Cut(rest, []byte(`"`))
	if !whole || !transcript.LooksWhole(row) {
		return false
	}
	if bytes.HasSuffix(before, []byte(`"attachment":{`)) {
		return string(name) != "queued_command"
	}
	return bytes.Count(before, []byte("{")) == 1 && isBookkeeping(string(name))
}

// decodeRow leaves out a result's details if it can: they repeat the result, and often a whole file.
// Within a string a quote is escaped, so the name can only match a key.
func decodeRow(data []byte) (transcriptRow, bool) {
	head, details, found := bytes.Cut(data, []byte(`,"toolUseResult":`))
	if found && transcript.LooksWhole(details) && !bytes.Contains(details, []byte(`"answers":`)) &&
		bytes.Contains(head, []byte(`"isSidechain":false`)) {
		row, ok := transcript.Decode[transcriptRow](append(slices.Clip(head), '}'))
		if ok && row.Type == "user" && !row.Time.IsZero() && row.Message.Content != nil {
			return row, true
		}
	}
	row, ok := transcript.Decode[transcriptRow](data)
	if ok && row.Message.Content == nil && (row.Type == "user" || row.Type == "assistant") {
		// A second pass for these few rows costs less than an UnmarshalJSON, which would scan all the others again.
		plain, _ := transcript.Decode[struct{ Message struct{ Content *string } }](data)
		if text := plain.Message.Content; text != nil {
			row.Message.Content = content{{Type: "text", Text: *text}}
		}
	}
	return row, ok
}

// typed returns what the owner typed, if that is what a user row holds.
func (row transcriptRow) typed() string {
	if row.Meta || row.Summary || row.Source == "system" || !row.Origin.maybeOwner() {
		return ""
	}
	return asTyped(row.Message.Content.text())
}

type origin struct{ Kind string }

// maybeOwner allows for no origin: older clients give none, and neither does `claude -p`.
func (o origin) maybeOwner() bool { return o.Kind == "" || o.Kind == "human" }

// An attachment of type queued_command is a prompt or a notification that came in mid-turn.
type attachment struct {
	Type   string           `json:"type"`
	Prompt transcript.Prose `json:"prompt"`
	Mode   string           `json:"commandMode"`
	Origin origin           `json:"origin"`
	Meta   bool             `json:"isMeta"`
}

func (a attachment) typed() string {
	if a.Meta || a.Mode != "" && a.Mode != "prompt" || !a.Origin.maybeOwner() {
		return ""
	}
	return asTyped(a.Prompt.String())
}

type contentBlock struct {
	Type  string          `json:"type"`
	Text  string          `json:"text"`
	ID    string          `json:"id"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`

	ResultOf string          `json:"tool_use_id"`
	Output   json.RawMessage `json:"content"`
	Failed   *bool           `json:"is_error"`
}

func (b contentBlock) isFlagged() bool { return b.Failed != nil && *b.Failed }

// response goes by the flag. A command's result that has none is read as a hook reads it.
func (b contentBlock) response(tool string) response {
	if b.Failed == nil && isShell(tool) {
		return call{Name: tool, Response: b.Output}.response()
	}
	return response{text: wire.Text(b.Output), failed: b.isFlagged()}
}

// content is written as a list of blocks, or as one string, which only decodeRow reads.
type content []contentBlock

func (c content) text() string {
	var parts []string
	for _, block := range c {
		if block.Type == "text" {
			parts = append(parts, block.Text)
		}
	}
	return strings.Join(parts, "\n")
}

type usage struct {
	Input   int64 `json:"input_tokens"`
	Written int64 `json:"cache_creation_input_tokens"`
	Cached  int64 `json:"cache_read_input_tokens"`
	Output  int64 `json:"output_tokens"`
}

func (u usage) tokens() transcript.Tokens {
	return transcript.Tokens{Total: u.Input + u.Written + u.Cached + u.Output, Cached: u.Cached}
}

// A recordedDialog is the result of AskUserQuestion. Its answers are keyed by their questions.
type recordedDialog struct {
	Questions []transcript.Question
	Answers   map[string]string
}
