package activity

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"slices"
	"strings"

	"beckon/cards"
)

// A row is a line of any client's transcript, as far as it has the agent's words or the size of its context.
type row struct {
	Type string `json:"type"`

	// Claude Code's.
	IsSidechain bool `json:"isSidechain"`
	Message     struct {
		Content []part `json:"content"`
		Usage   struct {
			Input        int `json:"input_tokens"`
			CacheWritten int `json:"cache_creation_input_tokens"`
			CacheRead    int `json:"cache_read_input_tokens"`
			Output       int `json:"output_tokens"`
		} `json:"usage"`
	} `json:"message"`
	Subtype string `json:"subtype"`

	// Codex CLI's.
	Payload struct {
		Item struct {
			Type    string `json:"type"`
			Content []part `json:"content"`
		} `json:"item"`
		Info struct {
			Last struct {
				Total int `json:"total_tokens"`
			} `json:"last_token_usage"`
			Window int `json:"model_context_window"`
		} `json:"info"`
	} `json:"payload"`

	// Gemini CLI's.
	Content string `json:"content"`
	Tokens  struct {
		Total int `json:"total"`
	} `json:"tokens"`
}

type part struct {
	Text string `json:"text"`
}

func textOf(parts []part) string {
	var all strings.Builder
	for _, p := range parts {
		all.WriteString(p.Text + "\n")
	}
	return strings.TrimSpace(all.String())
}

func (r row) activity() cards.Activity {
	switch {
	case r.Type == "assistant" && !r.IsSidechain:
		used := r.Message.Usage
		tokens := used.Input + used.CacheWritten + used.CacheRead + used.Output
		return cards.Activity{LastWords: textOf(r.Message.Content), Tokens: tokens}
	case r.Type == "event_msg" && r.Payload.Item.Type == "AgentMessage":
		return cards.Activity{LastWords: textOf(r.Payload.Item.Content)}
	case r.Type == "event_msg":
		return cards.Activity{Tokens: r.Payload.Info.Last.Total, Window: r.Payload.Info.Window}
	case r.Type == "gemini":
		return cards.Activity{LastWords: r.Content, Tokens: r.Tokens.Total}
	}
	return cards.Activity{}
}

// readTranscript fills in what the newest rows say.
func readTranscript(path string, a *cards.Activity) {
	isCompacted := false // Sizes from before a summary no longer hold.
	for _, line := range slices.Backward(bytes.Split(tail(path), []byte("\n"))) {
		var r row
		_ = json.Unmarshal(line, &r) // Other kinds of row use the same names for other types, and the rest still fits.
		found := r.activity()
		isCompacted = isCompacted || r.Subtype == "compact_boundary"
		if !isCompacted {
			a.Tokens = cmp.Or(a.Tokens, found.Tokens)
		}
		a.Window = cmp.Or(a.Window, found.Window)
		a.LastWords = cmp.Or(a.LastWords, found.LastWords)
		if a.LastWords != "" && (a.Tokens > 0 || isCompacted) {
			return
		}
	}
}

// tail returns the end of a file, or nothing if it cannot be read at once.
func tail(path string) []byte {
	const most = 1 << 20
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	data := make([]byte, min(info.Size(), most))
	n, _ := io.ReadFull(io.NewSectionReader(file, info.Size()-int64(len(data)), most), data) // What was read will do.
	return data[:n]
}
