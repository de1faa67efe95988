package fakechat

import (
	"fmt"
	"net/http"
	"strings"
	"time"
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
	s.emit(slackMessageEvent(slackDM, s.botFields(&m)))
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
		before := s.botFields(m)
		m.Text, m.Spans, m.Buttons, m.summary = written.Text, written.Spans, written.Buttons, written.summary
		s.emit(s.changeEvent(slackDM, before, s.botFields(m)+s.editMark(slackBot)))
		slackResult(w, `"channel":%q,"ts":%q`, slackDM, m.ID)
	}
}

// botFields gives a file's caption only as the blocks that it came in.
func (s *Slack) botFields(m *Message) string {
	head := fmt.Sprintf(`"ts":%q,"user":%q,"bot_id":%q,"app_id":"A700100","team":%q`,
		m.ID, slackBot, slackBotID, slackTeam)
	if m.File != nil {
		return fmt.Sprintf(`%s,"text":"","files":[{"id":"F0"}],"blocks":%s`, head, s.captions[m.ID])
	}
	return fmt.Sprintf(`%s,"text":%s`, head, quote(m.summary))
}

type slackText struct {
	Type, Text string
	Emoji      *bool
}

func (t slackText) isPlain(limit int) bool {
	return t.Type == "plain_text" && t.Emoji != nil && !*t.Emoji && slackFits(t.Text, limit)
}

func slackFits(s string, limit int) bool { return s != "" && utf16Len(s) <= limit }

// parseSlackMessage takes what the owner sees from the blocks, as a client does.
func parseSlackMessage(r *http.Request) (m Message, problem string) {
	text := r.FormValue("text")
	switch {
	case text == "" || !utf8.ValidString(text):
		return m, "no_text"
	case len(text) > 4000: // Bytes, as chat.update counts them.
		return m, "msg_too_long"
	case r.FormValue("mrkdwn") != "false" || r.FormValue("parse") != "none" || strings.Contains(text, "<"):
		return m, "markup_is_on"
	}
	m, problem = parseSlackBlocks(r.FormValue("blocks"))
	m.summary = text
	if problem == "" && !slackSumsUp(strings.TrimSpace(text), strings.TrimSpace(slackEscape(m.Text))) {
		return m, "text_is_not_the_blocks_escaped"
	}
	return m, problem
}

// slackSumsUp lets a text that is too long lose its middle.
func slackSumsUp(summary, whole string) bool {
	const end = 100
	isCut := len(whole) > 3900 && len(summary) > 2*end
	return summary == whole ||
		isCut && strings.HasPrefix(whole, summary[:end]) && strings.HasSuffix(whole, summary[len(summary)-end:])
}
