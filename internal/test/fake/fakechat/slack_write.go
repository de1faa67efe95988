package fakechat

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode/utf16"
	"unicode/utf8"
)

var slackEscape = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace

func (s *Slack) post(w http.ResponseWriter, r *http.Request) {
	m, problem := parseSlackMessage(r)
	if r.FormValue("unfurl_links") != "false" || r.FormValue("unfurl_media") != "false" {
		problem = "previews_are_on"
	}
	if problem != "" {
		s.violation(w, r, problem)
		return
	}
	if s.rejects(m.Text) {
		slackError(w, "invalid_blocks")
		return
	}
	m.ID, m.Arrived = s.nextTS(), time.Now()
	s.messages = append(s.messages, &m)
	s.timeline = append(s.timeline, slackMessage{ts: m.ID})
	s.emit(slackMessageEvent(slackDM, slackBotFields(&m)))
	slackResult(w, `"channel":%q,"ts":%q`, slackDM, m.ID)
}

func (s *Slack) update(w http.ResponseWriter, r *http.Request) {
	written, problem := parseSlackMessage(r)
	switch m := s.message(r.FormValue("ts")); {
	case problem != "":
		s.violation(w, r, problem)
	case s.rejects(written.Text):
		slackError(w, "invalid_blocks")
	case m == nil:
		slackError(w, "message_not_found")
	default:
		before := slackBotFields(m)
		m.Text, m.Buttons = written.Text, written.Buttons
		s.emit(s.changeEvent(slackDM, before, slackBotFields(m)+s.editMark(slackBot)))
		slackResult(w, `"channel":%q,"ts":%q`, slackDM, m.ID)
	}
}

func slackBotFields(m *Message) string {
	return fmt.Sprintf(`"ts":%q,"user":%q,"bot_id":%q,"app_id":"A700100","team":%q,"text":%s`,
		m.ID, slackBot, slackBotID, slackTeam, quote(slackEscape(m.Text)))
}

type slackText struct {
	Type, Text string
	Emoji      *bool
}

func (t slackText) isPlain(limit int) bool {
	return t.Type == "plain_text" && t.Emoji != nil && !*t.Emoji && slackFits(t.Text, limit)
}

func slackFits(s string, limit int) bool { return s != "" && len(utf16.Encode([]rune(s))) <= limit }

type slackBlock struct {
	Type     string
	Text     slackText
	Elements []struct {
		Type, Value string
		Text        slackText
		ActionID    string `json:"action_id"`
	}
}

// parseSlackMessage takes what the owner sees from the blocks, as a client does.
func parseSlackMessage(r *http.Request) (m Message, problem string) {
	var blocks []slackBlock
	text := r.FormValue("text")
	switch {
	case text == "" || !utf8.ValidString(text):
		return m, "no_text"
	case len(text) > 4000: // Bytes, as chat.update counts them.
		return m, "msg_too_long"
	case r.FormValue("mrkdwn") != "false" || r.FormValue("parse") != "none":
		return m, "markup_is_on"
	case json.Unmarshal([]byte(r.FormValue("blocks")), &blocks) != nil || len(blocks) == 0 || len(blocks) > 50:
		return m, "invalid_blocks_format"
	}
	for _, block := range blocks {
		switch {
		case block.Type == "section" && block.Text.isPlain(3000):
			m.Text += block.Text.Text
		case block.Type != "actions" || len(block.Elements) == 0 || len(block.Elements) > 25:
			return m, "invalid_blocks"
		}
		taken := map[string]bool{}
		for _, b := range block.Elements {
			fits := b.Text.isPlain(75) && slackFits(b.Value, 2000) && slackFits(b.ActionID, 255)
			if b.Type != "button" || !fits || taken[b.ActionID] {
				return m, "invalid_blocks"
			}
			taken[b.ActionID] = true
			m.Buttons = append(m.Buttons, Button{b.Text.Text, b.Value})
		}
	}
	if strings.TrimSpace(text) != strings.TrimSpace(slackEscape(m.Text)) {
		return m, "text_is_not_the_blocks_escaped"
	}
	return m, ""
}
