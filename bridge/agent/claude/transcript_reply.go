package claude

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"beckon/bridge/agent/transcript"
	"beckon/detect"
)

// A modelReply is one message of the model. It comes as a row for each block, and results can come between those.
type modelReply struct {
	id, stopReason string
	texts          []string
	began, ended   time.Time
	// latest is the last time at which the model wrote or a call ended. Rows are not always in that order.
	latest time.Time
	tokens transcript.Tokens
	calls  []recordedCall
	// places has the index in calls of each one's id.
	places map[string]int
}

type recordedCall struct {
	call
	// result is nil until the call has ended.
	result *recordedResult
	// idleSince is the last sign of work before that.
	idleSince time.Time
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
	reply.moved(row.Time)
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
		reply.calls[i].idleSince = reply.latest
		reply.moved(result.at)
	}
	return made
}

func (reply *modelReply) moved(at time.Time) {
	if at.After(reply.latest) {
		reply.latest = at
	}
}

// emit gives the reply's calls as one batch, and then what the owner said in them. A call with no result is no step.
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
		unrun  []string
	)
	for _, c := range reply.calls {
		if c.result == nil {
			unrun = append(unrun, c.shellCommand())
			continue
		}
		given := c.result.block.response(c.Name)
		event, attempted := c.event(given)
		if attempted {
			batch.Calls = append(batch.Calls, event)
		}
		if !attempted || event.Tool != detect.Shell {
			unrun = append(unrun, c.shellCommand())
		}
		if dialog := c.waitedFor(event, given); dialog != "" && subagent == "" {
			out.Waited(dialog, c.idleSince, c.result.at)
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
	out.Unrun(reply.ended, subagent, unrun...)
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

// shellCommand returns "" for a call of any other tool.
func (c recordedCall) shellCommand() string {
	if c.Name != "Bash" {
		return ""
	}
	return c.request().Input
}

// waitedFor returns the dialog that all of the call's time was spent at, if there was one.
func (c recordedCall) waitedFor(event detect.Event, given response) transcript.Dialog {
	const longestEdit = time.Minute // With its hooks.
	refused := given.failed && strings.HasPrefix(given.text, refusedByOwner)
	switch {
	case given.failed && !refused: // The client turned it down without asking.
		return ""
	case c.Name == askTool:
		return transcript.ForAnswer
	case c.Name == planTool:
		return transcript.ForApproval
	case event.Tool == detect.Edit && c.result.at.Sub(c.idleSince) > longestEdit:
		return transcript.ForPermission
	case c.ownersWords(given) != "": // A bare refusal is also what Esc leaves of a command that was running.
		return transcript.ForPermission
	}
	return ""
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
