package claude

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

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

func (row transcriptRow) isBookkeeping() bool {
	return transcript.HasAnyPrefix(row.Type, "api-request", "file-history-") || slices.Contains([]string{
		"attachment", "system", "mode", "permission-mode", "atis-latch", "tools-used", "last-prompt", "call-started",
		"queue-operation", "cost-state", "summary", "progress", "custom-title", "ai-title",
	}, row.Type)
}

// isBulk tells from its start whether a whole row is a copy of what went to the model. Those are most of a file.
func isBulk(row []byte) bool {
	const opening = 150
	start := string(row[:min(len(row), opening)])
	return bytes.HasSuffix(row, []byte("}\n")) &&
		(strings.HasPrefix(start, `{"type":"api-request`) ||
			strings.Contains(start, `"attachment":{"type":"prompt_snapshot"`))
}

// typed returns what the owner typed, if that is what a user row holds.
func (row transcriptRow) typed() string {
	if row.Meta || row.Summary || row.Source == "system" || !row.Origin.maybeOwner() {
		return ""
	}
	return row.Message.Content.typed()
}

type origin struct{ Kind string }

// maybeOwner allows for no origin: older clients give none, and neither does `claude -p`.
func (o origin) maybeOwner() bool { return o.Kind == "" || o.Kind == "human" }

// An attachment of type queued_command is a prompt or a notification that came in mid-turn.
type attachment struct {
	Type   string  `json:"type"`
	Prompt content `json:"prompt"`
	Mode   string  `json:"commandMode"`
	Origin origin  `json:"origin"`
	Meta   bool    `json:"isMeta"`
}

func (a attachment) typed() string {
	if a.Meta || a.Mode != "" && a.Mode != "prompt" || !a.Origin.maybeOwner() {
		return ""
	}
	return a.Prompt.typed()
}

type contentBlock struct {
	Type  string          `json:"type"`
	Text  string          `json:"text"`
	ID    string          `json:"id"`
	Name  string          `json:"name"`
	Input json.RawMessage `json:"input"`

	ResultOf string          `json:"tool_use_id"`
	Output   json.RawMessage `json:"content"`
	Failed   bool            `json:"is_error"`
}

// content is written as a list of blocks, or as one string.
type content []contentBlock

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]contentBlock)(c))
	}
	*c = content{{Type: "text"}}
	return json.Unmarshal(data, &(*c)[0].Text)
}

func (c content) text() string {
	var parts []string
	for _, block := range c {
		if block.Type == "text" {
			parts = append(parts, block.Text)
		}
	}
	return strings.Join(parts, "\n")
}

// typed returns the text as the prompt hook had it, or nothing if the client wrote it.
func (c content) typed() string {
	text := transcript.Without(c.text(),
		"system-reminder", "ide_opened_file", "ide_selection", "user-prompt-submit-hook")
	// A command that prompts the model. The client's own begin with their name.
	if strings.HasPrefix(text, "<command-message>") {
		return strings.TrimSpace(inside(text, "command-name") + " " + inside(text, "command-args"))
	}
	if !Typed(text) {
		return ""
	}
	return text
}

func inside(s, tag string) string {
	_, s, _ = strings.Cut(s, "<"+tag+">")
	s, _, _ = strings.Cut(s, "</"+tag+">")
	return s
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
