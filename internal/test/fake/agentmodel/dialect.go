package agentmodel

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// A dialect streams one response of a vendor's API.
type dialect func(w io.Writer, model string, turn Turn, number int)

func dialectOf(path string) dialect {
	switch {
	case path == "/v1/messages":
		return anthropic
	case path == "/v1/responses":
		return responses
	case path == "/v1/chat/completions":
		return completions
	case strings.HasSuffix(path, ":streamGenerateContent"):
		return gemini
	}
	return nil
}

func quote(s string) []byte {
	quoted, _ := json.Marshal(s) // A string always marshals.
	return quoted
}

// callsShell makes a Bash turn a call of one client's own tool. The format is given the command and the number.
func (t Turn) callsShell(tool, format string, number int) Turn {
	if t.command != "" {
		t.Tool, t.Input = tool, fmt.Sprintf(format, quote(t.command), number)
	}
	return t
}

// described varies from step to step, as a real model's description does.
const described = `{"command":%s,"description":"Step %d"}`

func event(w io.Writer, name, fields string) {
	fmt.Fprintf(w, "event: %s\ndata: {\"type\":%[1]q%s}\n\n", name, fields)
}

func anthropic(w io.Writer, model string, turn Turn, number int) {
	block, delta, content, reason := `{"type":"text","text":""}`, `"type":"text_delta","text"`, turn.Text, "end_turn"
	if turn.Tool != "" {
		block = fmt.Sprintf(`{"type":"tool_use","id":"toolu_%d","name":%q,"input":{}}`, number, turn.Tool)
		delta, content, reason = `"type":"input_json_delta","partial_json"`, turn.Input, "tool_use"
	}
	event(w, "message_start", fmt.Sprintf(
		`,"message":{"id":"msg_%d","type":"message","role":"assistant","model":%q,"content":[],`+
			`"usage":{"input_tokens":50,"output_tokens":1}}`, number, model))
	event(w, "content_block_start", `,"index":0,"content_block":`+block)
	event(w, "content_block_delta", fmt.Sprintf(`,"index":0,"delta":{%s:%s}`, delta, quote(content)))
	event(w, "content_block_stop", `,"index":0`)
	event(w, "message_delta", fmt.Sprintf(`,"delta":{"stop_reason":%q},"usage":{"output_tokens":5}`, reason))
	event(w, "message_stop", "")
}

// responses is OpenAI's Responses API, for Codex. An Input that is not JSON is a free-form call, such as a patch.
func responses(w io.Writer, _ string, turn Turn, number int) {
	turn = turn.callsShell("exec_command", `{"cmd":%[1]s}`, number)
	item := fmt.Sprintf(`{"type":"message","role":"assistant","id":"msg_%d","content":[{"type":"output_text",`+
		`"text":%s}]}`, number, quote(turn.Text))
	if json.Valid([]byte(turn.Input)) {
		item = fmt.Sprintf(`{"type":"function_call","call_id":"call_%d","name":%q,"arguments":%s}`,
			number, turn.Tool, quote(turn.Input))
		if turn.Namespace != "" {
			item = fmt.Sprintf(`{"namespace":%q,%s`, turn.Namespace, item[1:])
		}
	} else if turn.Tool != "" {
		item = fmt.Sprintf(`{"type":"custom_tool_call","call_id":"call_%d","name":%q,"input":%s}`,
			number, turn.Tool, quote(turn.Input))
	}
	event(w, "response.created", fmt.Sprintf(`,"response":{"id":"resp_%d"}`, number))
	event(w, "response.output_item.done", `,"item":`+item)
	event(w, "response.completed", fmt.Sprintf(
		`,"response":{"id":"resp_%d","usage":{"input_tokens":50,"output_tokens":5,"total_tokens":55}}`, number))
}

// completions is OpenAI's chat completions, for OpenCode.
func completions(w io.Writer, model string, turn Turn, number int) {
	turn = turn.callsShell("bash", described, number)
	delta, reason := fmt.Sprintf(`"content":%s`, quote(turn.Text)), "stop"
	if turn.Tool != "" {
		const call = `{"index":%d,"id":"call_%d_%[1]d","type":"function","function":{"name":%[3]q,"arguments":%s}}`
		calls := fmt.Sprintf(call, 0, number, turn.Tool, quote(turn.Input))
		if turn.SecondInput != "" {
			calls += "," + fmt.Sprintf(call, 1, number, turn.Tool, quote(turn.SecondInput))
		}
		delta, reason = `"tool_calls":[`+calls+`]`, "tool_calls"
	}
	for _, choice := range []string{
		`"delta":{"role":"assistant",` + delta + `}`, `"delta":{},"finish_reason":"` + reason + `"`,
	} {
		fmt.Fprintf(w, `data: {"id":"chat_%d","object":"chat.completion.chunk","created":1,"model":%q,`+
			`"choices":[{"index":0,%s}]}`+"\n\n", number, model, choice)
	}
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func gemini(w io.Writer, _ string, turn Turn, number int) {
	turn = turn.callsShell("run_shell_command", described, number)
	part := fmt.Sprintf(`{"text":%s}`, quote(turn.Text))
	if turn.Tool != "" {
		part = fmt.Sprintf(`{"functionCall":{"name":%q,"args":%s}}`,
			turn.Tool, strings.ReplaceAll(turn.Input, "\n", " "))
	}
	fmt.Fprintf(w, `data: {"candidates":[{"index":0,"finishReason":"STOP","content":{"role":"model","parts":[%s]}}],`+
		`"usageMetadata":{"totalTokenCount":55}}`+"\n\n", part)
}
