package opencode

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"beckon/bridge/agent/transcript"
	"beckon/detect"
)

// A message is one message with its parts, in the form of an export.
type message struct {
	Info  messageInfo
	Parts []messagePart
}

type messageInfo struct {
	Role, Finish string
	Time         struct{ Created, Completed int64 }
	Summary      bool
	Error        *struct{}
	Tokens       struct {
		Total, Input, Output, Reasoning int64
		Cache                           struct{ Read, Write int64 }
	}
}

type messagePart struct {
	Type, Text, Tool string
	// Command is the slash command that a subtask comes from.
	Command   string
	Synthetic bool
	State     struct {
		Status, Output, Error string
		Input, Metadata       json.RawMessage
		Time                  struct{ Start, End int64 }
	}
}

type reader struct {
	out *transcript.Stream
	// busyUntil is when the latest reply ended. A prompt from before then was typed in mid-turn.
	busyUntil int64
	// aborted means that the latest reply ended in an error.
	aborted bool
}

func (r *reader) take(m message) {
	switch m.Info.Role {
	case "user":
		kind := transcript.Prompt
		if m.Info.Time.Created < r.busyUntil {
			kind = transcript.Aside
		}
		r.out.Typed(kind, millis(m.Info.Time.Created), m.words())
	case "assistant":
		r.busyUntil = m.Info.Time.Completed
		r.reply(m)
	default:
		r.out.Skipped.Unknown++
	}
}

func (r *reader) reply(m message) {
	at, t := millis(max(m.Info.Time.Created, m.Info.Time.Completed)), m.Info.Tokens
	if t.Total == 0 {
		t.Total = t.Input + t.Output + t.Reasoning + t.Cache.Read + t.Cache.Write
	}
	tokens := transcript.Tokens{Total: t.Total, Cached: t.Cache.Read}
	r.out.Emit(transcript.Entry{Kind: transcript.Usage, Time: at, Tokens: tokens})
	var calls []detect.Event
	for _, p := range m.Parts {
		calls = append(calls, p.events()...)
	}
	if len(calls) > 0 {
		r.out.Emit(transcript.Entry{Kind: transcript.Calls, Time: at, Calls: calls})
	}
	for _, p := range m.Parts {
		if p.Tool == "bash" && p.State.Status == "error" {
			input, _ := transcript.Decode[struct{ Command string }](p.State.Input) // Without one there is no entry.
			r.out.Unrun(at, "", input.Command)
		}
		r.out.Typed(transcript.Aside, at, ownersWords(p.Tool, p.State.Error))
		if p.Tool == "question" {
			r.out.Waited(transcript.ForAnswer, millis(p.State.Time.Start), millis(p.State.Time.End))
			asked, _ := transcript.Decode[struct{ Questions []transcript.Question }](p.State.Input)
			got, _ := transcript.Decode[struct{ Answers [][]string }](p.State.Metadata)
			for i, q := range asked.Questions[:min(len(asked.Questions), len(got.Answers))] {
				r.out.Answer(at, q, strings.Join(got.Answers[i], ", "))
			}
		}
	}
	switch {
	case m.Info.Error != nil:
		r.out.Emit(transcript.Entry{Kind: transcript.Abort, Time: at})
	case m.Info.Summary:
		r.out.Emit(transcript.Entry{Kind: transcript.Compaction, Time: at})
	case m.Info.Finish != "" && m.Info.Finish != "tool-calls" && !slices.ContainsFunc(m.Parts, isCall):
		r.out.Emit(transcript.Entry{Kind: transcript.Stop, Time: at, Text: m.words()})
	}
}

func isCall(p messagePart) bool { return p.Tool != "" }

// words leaves out what OpenCode and its plugins add to a message.
func (m message) words() string {
	var words []string
	for _, p := range m.Parts {
		if p.Type == "text" && !p.Synthetic {
			words = append(words, p.Text)
		} else if p.Type == "subtask" && p.Command != "" {
			words = append(words, "/"+p.Command)
		}
	}
	return strings.Join(words, "\n")
}

func millis(since1970 int64) time.Time {
	const year5000 = 1e14
	if since1970 <= 0 || since1970 > year5000 {
		return time.Time{}
	}
	return time.UnixMilli(since1970)
}
