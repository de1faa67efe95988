package opencode

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"beckon/bridge/agent"
	"beckon/bridge/agent/transcript"
	"beckon/detect"
)

// A v2Part is some text or a call in a reply, as OpenCode 2 stores it. The plugin sends calls in this form too.
type v2Part struct {
	Type, Text, Name string
	State            struct {
		Status          string
		Input, Metadata json.RawMessage
		Content         []part
		Error           v2Error
	}
	Time struct{ Created, Completed int64 }
}

type v2Error struct {
	Type, Message string
	Status        int
}

// failure words an API error. Its status tells the engine whether it will pass by itself.
func (e v2Error) failure() string {
	words := cmp.Or(e.Message, e.Type, "unknown")
	if e.Status != 0 {
		return fmt.Sprintf("HTTP %d, %s", e.Status, words)
	}
	return words
}

// asV1 gives the part as OpenCode 1 would have. A session that began there has such names and errors already.
func (p v2Part) asV1() messagePart {
	old := messagePart{Type: p.Type, Text: p.Text, Tool: p.Name}
	state := &old.State
	state.Status, state.Input, state.Metadata = p.State.Status, p.State.Input, p.State.Metadata
	state.Output, state.Error = textOf(p.State.Content), p.State.Error.asV1()
	state.Time.Start, state.Time.End = p.Time.Created, p.Time.Completed
	switch p.Name {
	case "shell":
		old.Tool = "bash"
		state.Output = textOf(p.State.Content[:min(1, len(p.State.Content))]) // The rest says how it ended.
	case "patch":
		old.Tool = "apply_patch"
	}
	return old
}

func (e v2Error) asV1() string {
	switch {
	case e.Type == "aborted" || e.Type == "tool.interrupted":
		return abortedCall
	case e.Type != "permission.rejected" || isRefusedByClient(e.Message):
		return e.Message
	default:
		return refusedByOwner + withFeedback + e.Message
	}
}

// isRefusedByClient recognises the refusals of a rule and of `opencode run`, which have the type of the owner's own.
func isRefusedByClient(message string) bool {
	return transcript.HasAnyPrefix(message, "Permission denied: ", "This non-interactive run cannot ") ||
		strings.HasSuffix(message, "needs approval, and nobody is present to give it")
}

// events translates a part, if it is a call that has ended.
func (p messagePart) events() []detect.Event {
	switch p.State.Status {
	case "completed":
		return completed(p.Tool, p.State.Input, p.State.Output, p.State.Metadata)
	case "error":
		return thrown(p.Tool, p.State.Input, p.State.Error)
	}
	return nil
}

// result is what the owner said through a call that has ended.
func (p messagePart) result() agent.Result {
	result := answersIn(p.Tool, p.State.Input, p.State.Metadata)
	result.Said = ownersWords(p.Tool, p.State.Error)
	return result
}
