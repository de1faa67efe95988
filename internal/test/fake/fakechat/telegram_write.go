package fakechat

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf16"
	"unicode/utf8"
)

// create makes a message, with the file in a field of the form if one is named.
func (tg *Telegram) create(w http.ResponseWriter, r *http.Request, field string) {
	const mostForFiles, mostForPhotos = 50 << 20, 10 << 20
	m, ok := tg.read(w, r, field)
	switch {
	case !ok:
	case m.File != nil && len(m.File.Content) > mostForFiles:
		tgError(w, http.StatusRequestEntityTooLarge, "Request Entity Too Large")
	case field == "photo" && (len(m.File.Content) > mostForPhotos || !isPicture(m.File.Content)):
		tgError(w, http.StatusBadRequest, "Bad Request: IMAGE_PROCESS_FAILED")
	case m.Topic != "" && tg.topics[m.Topic] == "":
		tgError(w, http.StatusBadRequest, "Bad Request: message thread not found")
	default:
		m.ID, m.Arrived = strconv.FormatInt(tg.nextID(), 10), time.Now()
		tg.messages = append(tg.messages, &m)
		tgWritten(w, m.ID)
	}
}

func (tg *Telegram) edit(w http.ResponseWriter, r *http.Request) {
	written, ok := tg.read(w, r, "")
	switch m := tg.message(r.FormValue("message_id")); {
	case !ok:
	case m == nil:
		tgError(w, http.StatusBadRequest, "Bad Request: message to edit not found")
	case m.File != nil:
		tgError(w, http.StatusBadRequest, "Bad Request: there is no text in the message to edit")
	case m.Text == written.Text && slices.Equal(m.Spans, written.Spans) && slices.Equal(m.Buttons, written.Buttons):
		tgError(w, http.StatusBadRequest,
			"Bad Request: message is not modified: specified new message content and reply markup are exactly the same")
	default:
		m.Text, m.Spans, m.Buttons = written.Text, written.Spans, written.Buttons
		tgWritten(w, m.ID)
	}
}

func tgWritten(w http.ResponseWriter, id string) {
	tgResult(w, fmt.Sprintf(`{"message_id":%s,"date":%d,"chat":{"id":%d,"type":"private"}}`,
		id, time.Now().Unix(), TelegramOwner))
}

// read has answered the request if it returns false.
func (tg *Telegram) read(w http.ResponseWriter, r *http.Request, field string) (Message, bool) {
	m, problem := tgParseMessage(r, field)
	if problem != "" {
		tg.t.Errorf("Telegram: %s: %v", problem, r.Form)
	} else if tg.rejects(m.Text) {
		problem = "text is invalid"
	}
	if problem != "" {
		tgError(w, http.StatusBadRequest, "Bad Request: "+problem)
	}
	return m, problem == ""
}

func tgParseMessage(r *http.Request, field string) (m Message, problem string) {
	m = Message{
		Text: r.FormValue("text"), Topic: r.FormValue("message_thread_id"),
		Silent: r.FormValue("disable_notification") == "true",
	}
	entities, limit := r.FormValue("entities"), 4096
	if field != "" {
		m.Text, m.File = r.FormValue("caption"), formFile(r, field)
		entities, limit = r.FormValue("caption_entities"), 1024
	}
	switch {
	case r.FormValue("chat_id") != strconv.Itoa(TelegramOwner):
		return m, "a message to someone other than the owner"
	case field != "" && (m.File == nil || len(m.File.Content) == 0):
		return m, "file must be non-empty"
	case field == "" && strings.TrimSpace(m.Text) == "" || utf16Len(m.Text) > limit || !utf8.ValidString(m.Text):
		return m, "the text is empty, too long or not UTF-8"
	case r.FormValue("parse_mode") != "" || field == "" && r.FormValue("disable_web_page_preview") != "true":
		return m, "markup or previews are on"
	}
	if field == "photo" {
		m.File.Image = true
	}
	m.Spans, problem = tgParseEntities(m.Text, entities)
	if problem == "" && r.Form.Has("reply_markup") {
		m.Buttons, problem = tgParseKeyboard(r.FormValue("reply_markup"))
	}
	return m, problem
}

func tgParseKeyboard(raw string) (buttons []Button, problem string) {
	var markup struct {
		Rows [][]struct {
			Text string `json:"text"`
			Data string `json:"callback_data"`
		} `json:"inline_keyboard"`
	}
	if json.Unmarshal([]byte(raw), &markup) != nil || markup.Rows == nil {
		return nil, "can't parse reply keyboard markup"
	}
	for _, row := range markup.Rows {
		if len(row) == 0 || len(row) > 8 || len(buttons)+len(row) > 100 || len(raw) > 10_000 {
			return nil, "reply markup is too long"
		}
		for _, b := range row {
			if strings.TrimSpace(b.Text) == "" || len(b.Data) < 1 || len(b.Data) > 64 {
				return nil, "BUTTON_DATA_INVALID"
			}
			buttons = append(buttons, Button{b.Text, b.Data})
		}
	}
	return buttons, ""
}

func utf16Len(s string) int { return len(utf16.Encode([]rune(s))) }

// tgParseEntities takes only the types that format, nested as Telegram would keep them.
func tgParseEntities(text, raw string) (spans []Span, problem string) {
	var entities []struct {
		Type, Language string
		Offset, Length int
	}
	if raw != "" && json.Unmarshal([]byte(raw), &entities) != nil || len(entities) > 100 {
		return nil, "can't parse entities"
	}
	kinds := map[string]string{
		"bold": "bold", "italic": "italic", "strikethrough": "strike", "code": "code", "pre": "block",
		"blockquote": "quote",
	}
	// places has the byte at each offset, and -1 in the middle of a character.
	var places []int
	for i, r := range text {
		places = append(places, i)
		if utf16.RuneLen(r) == 2 {
			places = append(places, -1)
		}
	}
	places = append(places, len(text))
	for _, e := range entities {
		end := e.Offset + e.Length
		if e.Offset < 0 || e.Length < 1 || end >= len(places) || places[e.Offset] < 0 || places[end] < 0 {
			return nil, "an entity is outside the text, or splits a character"
		}
		span := Span{kinds[e.Type], places[e.Offset], places[end], e.Language}
		if span.Kind == "" || slices.ContainsFunc(spans, span.clashes) {
			return nil, "an entity is of another type, or overlaps one that it may not"
		}
		spans = append(spans, span)
	}
	return spans, tgFindTappable(text, spans)
}

func (s Span) isFixedWidth() bool { return s.Kind == "code" || s.Kind == "block" }

func (s Span) clashes(earlier Span) bool {
	if s.Start >= earlier.End {
		return false
	}
	isInside := s.Start >= earlier.Start && s.End <= earlier.End
	mayNest := !earlier.isFixedWidth() && s.Kind != "quote" && (!s.isFixedWidth() || earlier.Kind == "quote")
	return !isInside || !mayNest
}

// These are some of what Telegram finds by itself. Each starts with a literal, which makes it fast.
var tgTappable = sync.OnceValue(func() (rules []*regexp.Regexp) {
	for _, pattern := range []string{
		`://\w`, ` @\w{5}`, ` /\w+ `, `\.(?:com|org|net|io|dev)/`, `\.\d{1,3}\.\d{1,3}\.\d{1,3}/`,
	} {
		rules = append(rules, regexp.MustCompile(pattern))
	}
	return rules
})

// tgFindTappable goes by the rule that Telegram drops an entity that it finds if that meets one in fixed width.
func tgFindTappable(text string, spans []Span) (problem string) {
	spaced := " " + strings.ReplaceAll(text, "\n", " ") + " "
	for _, rule := range tgTappable() {
		for _, match := range rule.FindAllStringIndex(spaced, -1) {
			second := match[0] // In the text, which lacks the first space.
			isDomain := spaced[match[0]] == '.'
			if isDomain && !tgEndsInName(spaced[:match[0]]) {
				continue
			}
			covers := func(s Span) bool { return s.isFixedWidth() && s.Start <= second && second < s.End }
			if !slices.ContainsFunc(spans, covers) {
				return fmt.Sprintf("%q can be tapped", spaced[match[0]:match[1]])
			}
		}
	}
	return ""
}

func tgEndsInName(s string) bool {
	last := s[len(s)-1]
	return '0' <= last && last <= '9' || 'a' <= last && last <= 'z'
}

func (tg *Telegram) createTopic(w http.ResponseWriter, r *http.Request) {
	tg.mu.Lock()
	defer tg.mu.Unlock()
	switch name := r.FormValue("name"); {
	case r.FormValue("chat_id") != strconv.Itoa(TelegramOwner) || name == "" || utf8.RuneCountInString(name) > 128:
		tg.t.Errorf("Telegram: bad topic: %v", r.Form)
		tgError(w, http.StatusBadRequest, "Bad Request: TOPIC_TITLE_EMPTY")
	case tg.topics == nil:
		tgError(w, http.StatusBadRequest, "Bad Request: the chat is not a forum")
	default:
		id := strconv.FormatInt(tg.nextID(), 10)
		tg.topics[id] = name
		tg.push(fmt.Sprintf(`"message":{"message_id":%[1]s,"message_thread_id":%[1]s,"is_topic_message":true,`+
			`"from":{"id":700100,"is_bot":true},"chat":{"id":%d,"type":"private"},"date":%d,`+
			`"forum_topic_created":{"name":%s,"icon_color":7322096}}`, id, TelegramOwner, tg.now().Unix(), quote(name)))
		tgResult(w, fmt.Sprintf(`{"message_thread_id":%s,"name":%s,"icon_color":7322096}`, id, quote(name)))
	}
}
