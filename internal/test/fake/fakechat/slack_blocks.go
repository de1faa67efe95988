package fakechat

import (
	"encoding/json"
	"strings"
)

// A slackNode is a block, or any element within one.
type slackNode struct {
	Type, Value, Language string
	ActionID              string `json:"action_id"`
	// Text is a string in rich text, and an object on a button.
	Text     json.RawMessage
	Style    map[string]bool
	Elements []slackNode
}

// parseSlackBlocks takes no section, which Slack may fold.
func parseSlackBlocks(raw string) (m Message, problem string) {
	var blocks []slackNode
	if json.Unmarshal([]byte(raw), &blocks) != nil || len(blocks) == 0 || len(blocks) > 50 {
		return m, "invalid_blocks_format"
	}
	for _, block := range blocks {
		isValid := false
		switch block.Type {
		case "rich_text":
			isValid = m.addRichText(block.Elements)
		case "actions":
			isValid = m.addButtons(block.Elements)
		}
		if !isValid || len(block.Elements) == 0 {
			return m, "invalid_blocks"
		}
	}
	if utf16Len(m.Text) > 11_000 { // The least that is reported to be refused.
		return m, "msg_blocks_too_long"
	}
	return m, ""
}

// addRichText starts each element on a new line.
func (m *Message) addRichText(elements []slackNode) bool {
	kinds := map[string]string{"rich_text_section": "", "rich_text_preformatted": "block", "rich_text_quote": "quote"}
	for i, e := range elements {
		kind, known := kinds[e.Type]
		if !known || len(e.Elements) == 0 {
			return false
		}
		outer := len(m.Spans)
		if kind != "" {
			m.Spans = append(m.Spans, Span{Kind: kind, Start: len(m.Text), Language: e.Language})
		}
		for _, run := range e.Elements {
			if !m.addRun(run) {
				return false
			}
		}
		if kind != "" {
			m.Spans[outer].End = len(m.Text)
		}
		if i < len(elements)-1 && (kind != "" || !strings.HasSuffix(m.Text, "\n")) {
			m.Text += "\n"
		}
	}
	return true
}

// addRun takes only text. Links, mentions and emoji are elements of other types.
func (m *Message) addRun(run slackNode) bool {
	var text string
	if run.Type != "text" || json.Unmarshal(run.Text, &text) != nil || text == "" {
		return false
	}
	for _, kind := range []string{"bold", "italic", "strike", "code"} {
		if run.Style[kind] {
			m.Spans = append(m.Spans, Span{Kind: kind, Start: len(m.Text), End: len(m.Text) + len(text)})
		}
	}
	m.Text += text
	return true
}

func (m *Message) addButtons(elements []slackNode) bool {
	taken := map[string]bool{}
	for _, b := range elements {
		var label slackText
		isLabelled := json.Unmarshal(b.Text, &label) == nil && label.isPlain(75)
		fits := slackFits(b.Value, 2000) && slackFits(b.ActionID, 255)
		if b.Type != "button" || !isLabelled || !fits || taken[b.ActionID] {
			return false
		}
		taken[b.ActionID] = true
		m.Buttons = append(m.Buttons, Button{label.Text, b.Value})
	}
	return len(elements) <= 25
}
