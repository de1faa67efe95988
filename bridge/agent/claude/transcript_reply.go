package claude

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"beckon/bridge/agent/transcript"
)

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
	call
	// result is nil until the call has ended.
	result *recordedResult
}

type recordedResult struct {
	block   contentBlock
	at      time.Time
	details json.RawMessage
	// beside is what the owner typed as they allowed the call.
	beside string
}

func (reply *modelReply) add(row transcriptRow) {
	// Every row repeats the message's usage, and the last has all of it.
	reply.tokens, reply.stopReason, reply.ended = row.Message.Usage.tokens(), row.Message.StopReason, row.Time
	for _, block := range row.Message.Content {
		switch block.Type {
		case "text":
			reply.texts = append(reply.texts, block.Text)
		case "tool_use":
			reply.places[block.ID] = len(reply.calls)
			reply.calls = append(reply.calls, recordedCall{call: call{Name: block.Name, Input: block.Input}})
		}
	}
}

// takeResult reports false for the result of a call that the reply has not made.
func (reply *modelReply) takeResult(result recordedResult) bool {
	i, made := reply.places[result.block.ResultOf]
	if made {
		reply.calls[i].result, reply.ended = &result, result.at
	}
	return made
}

// emit gives the reply's calls as one batch, and then what the owner said in them. A call with no result is left out.
func (reply *modelReply) emit(out *transcript.Stream, subagent string) {
	out.Emit(transcript.Entry{Kind: transcript.Usage, Time: reply.began, Subagent: subagent, Tokens: reply.tokens})
	words := strings.TrimSpace(strings.Join(reply.texts, "\n"))
	if len(reply.calls) == 0 && words != "" && reply.stopReason != "tool_use" && reply.stopReason != "max_tokens" {
		out.Emit(transcript.Entry{Kind: transcript.Stop, Time: reply.ended, Subagent: subagent, Text: words})
	}
	batch := transcript.Entry{Kind: transcript.Calls, Time: reply.ended, Subagent: subagent}
	var (
		plan   string
		asides []string
	)
	for _, c := range reply.calls {
		if c.result == nil {
			continue
		}
		given := c.result.block.response(c.Name)
		event, attempted := c.event(given)
		if attempted {
			batch.Calls = append(batch.Calls, event)
		}
		if c.Name == planTool {
			plan = c.call.result(event).Plan
		}
		if words := c.wordsIn(given); words != "" {
			asides = append(asides, words)
		}
	}
	if len(batch.Calls) > 0 {
		out.Emit(batch)
	}
	if subagent != "" {
		return // Its parent may be the one who answered.
	}
	if plan != "" {
		out.Emit(transcript.Entry{Kind: transcript.Plan, Time: reply.ended, Text: plan})
	}
	reply.emitAnswers(out)
	for _, words := range slices.Compact(asides) { // One refusal is repeated for the calls behind it.
		out.Typed(transcript.Aside, reply.ended, words)
	}
}

// wordsIn returns what the owner typed as they refused or allowed the call.
func (c recordedCall) wordsIn(given response) string {
	if c.result.block.isFlagged() {
		return cmp.Or(c.ownersWords(given), c.result.beside)
	}
	return c.result.beside
}

func (reply *modelReply) emitAnswers(out *transcript.Stream) {
	for _, c := range reply.calls {
		if c.Name != askTool || c.result == nil || c.result.block.isFlagged() {
			continue
		}
		dialog, _ := transcript.Decode[recordedDialog](c.result.details) // Without it there are no answers.
		for _, q := range dialog.Questions {
			out.Answer(reply.ended, q, dialog.Answers[q.Question])
		}
	}
}
