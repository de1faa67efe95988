package fakechat

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
	"unicode/utf8"
)

// The fake bot's token, and its owner.
const (
	TelegramToken = "700100:fake-token"
	TelegramOwner = 4242
)

// Telegram is a Bot API server. It keeps updates until an offset confirms them.
type Telegram struct {
	*DM
	server     *httptest.Server
	updates    []tgUpdate
	lastUpdate int64
	// tell has the Acknowledged of each tap, by its id.
	tell map[string]func()
	// news is closed and replaced to end the long polls.
	news chan struct{}
	code []string
	menu []string
	// rival is how many more polls another program will cut into.
	rival int
}

type tgUpdate struct {
	id  int64
	raw json.RawMessage
	// kept is until when the server holds it.
	kept time.Time
}

// NewTelegram starts a server that stops with the test.
func NewTelegram(t testing.TB) *Telegram {
	tg := &Telegram{news: make(chan struct{}), lastUpdate: 5000, tell: map[string]func(){}}
	tg.DM = newDM(t, "Telegram", tg)
	server := httptest.NewServer(tg.dated(http.HandlerFunc(tg.handle)))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	tg.server, tg.URL = server, server.URL
	tg.Config = fmt.Sprintf("[telegram]\ntoken = %q\nowner = %d\napi_url = %q\n",
		TelegramToken, TelegramOwner, server.URL)
	return tg
}

// Push queues an update given by its fields other than update_id, as in `"message":{…}`.
func (tg *Telegram) Push(fields string) {
	tg.mu.Lock()
	defer tg.mu.Unlock()
	tg.push(fields)
}

func (tg *Telegram) push(fields string) {
	life := 24 * time.Hour
	if strings.HasPrefix(fields, `"callback_query"`) {
		life = 150 * time.Second
	}
	tg.lastUpdate++
	tg.updates = append(tg.updates, tgUpdate{
		tg.lastUpdate, fmt.Appendf(nil, `{"update_id":%d,%s}`, tg.lastUpdate, fields), time.Now().Add(life),
	})
	tg.endPolls()
}

func (tg *Telegram) endPolls() {
	close(tg.news)
	tg.news = make(chan struct{})
}

// Menu returns the commands that the bot has registered.
func (tg *Telegram) Menu() []string {
	tg.mu.Lock()
	defer tg.mu.Unlock()
	return tg.menu
}

// listening is always so, since taps are kept for a while.
func (*Telegram) listening() bool { return true }

func (tg *Telegram) disconnect() { tg.server.CloseClientConnections() }

func (tg *Telegram) addRival() {
	tg.mu.Lock()
	defer tg.mu.Unlock()
	tg.rival = 3
	tg.endPolls()
}

// RestartIDs makes update ids begin again from a low number, as after a quiet week.
func (tg *Telegram) RestartIDs() {
	tg.mu.Lock()
	defer tg.mu.Unlock()
	tg.lastUpdate = 10
}

// Unconfirmed counts the updates that the bot has not confirmed.
func (tg *Telegram) Unconfirmed() int {
	tg.mu.Lock()
	defer tg.mu.Unlock()
	return len(tg.updates)
}

// Code returns the stretches of the latest text that were marked as code, and so cannot be tapped.
func (tg *Telegram) Code() []string {
	tg.mu.Lock()
	defer tg.mu.Unlock()
	return tg.code
}

func (tg *Telegram) deliver(a Act) (again func()) {
	tg.mu.Lock()
	defer tg.mu.Unlock()
	sender := TelegramOwner
	if a.Stranger {
		sender = 666
	}
	from := fmt.Sprintf(`"from":{"id":%d,"is_bot":false,"first_name":"Someone"}`, sender)
	chat := fmt.Sprintf(`"chat":{"id":%d,"type":"private"}`, sender)
	if a.InGroup {
		chat = `"chat":{"id":-100777,"type":"supergroup"}`
	}

	// A tapped message comes as an old one does, with no text or sender.
	id := fmt.Sprint(tg.lastUpdate + time.Now().UnixNano())
	tg.tell[id] = a.Acknowledged
	fields := fmt.Sprintf(`"callback_query":{"id":%q,%s,"message":{"message_id":%s,%s,"date":0},"data":%s}`,
		id, from, a.On, chat, quote(a.Data))
	if a.Data == "" {
		kind, now := "message", tg.now().Unix()
		body := fmt.Sprintf(`"message_id":%d,%s,%s,"date":%d,"text":%s`, tg.nextID(), from, chat, now, quote(a.Text))
		if m := tg.message(a.On); m != nil {
			body += fmt.Sprintf(`,"reply_to_message":{"message_id":%s,"from":{"id":700100,"is_bot":true},%s,"text":%s}`,
				m.ID, chat, quote(m.Text))
		}
		if a.Forwarded {
			body += `,"forward_origin":{"type":"hidden_user","date":1,"sender_user_name":"Someone"}`
		}
		if a.Edited {
			kind, body = "edited_message", fmt.Sprintf(`%s,"edit_date":%d`, body, now)
		}
		fields = fmt.Sprintf(`%q:{%s}`, kind, body)
	}
	tg.push(fields)
	return func() { tg.Push(fields) }
}

func (tg *Telegram) handle(w http.ResponseWriter, r *http.Request) {
	method, authorized := strings.CutPrefix(r.URL.Path, "/bot"+TelegramToken+"/")
	limited := func() {
		tgReply(w, http.StatusTooManyRequests,
			`"description":"Too Many Requests: retry after 1","parameters":{"retry_after":1}`)
	}
	switch {
	case r.ParseForm() != nil: // The client was killed in mid-request.
	case !authorized:
		tgError(w, http.StatusUnauthorized, "Unauthorized")
	case method == "getMe":
		tgResult(w, `{"id":700100,"is_bot":true,"username":"fake_beckon_bot"}`)
	case method == "setMyCommands":
		tg.setMenu(w, r)
	case method == "getUpdates" && tg.takeConflict():
		tgError(w, http.StatusConflict,
			"Conflict: terminated by other getUpdates request; make sure that only one bot instance is running")
		// Without it, an earlier program's filter stays.
	case method == "getUpdates" && strings.Contains(r.FormValue("allowed_updates"), "callback_query"):
		tg.waitForUpdates(r)
		tg.serve(w, Receive, limited, tg.listUpdates)
	case method == "sendMessage":
		tg.serve(w, Send, limited, func(w http.ResponseWriter) { tg.write(w, r, false) })
	case method == "editMessageText":
		tg.serve(w, Edit, limited, func(w http.ResponseWriter) { tg.write(w, r, true) })
	case method == "answerCallbackQuery" && utf8.RuneCountInString(r.FormValue("text")) <= 200:
		tg.mu.Lock()
		defer tg.mu.Unlock()
		tg.noteAcknowledged(r.FormValue("text"), tg.tell[r.FormValue("callback_query_id")])
		tgResult(w, "true")
	default:
		tg.t.Errorf("Telegram: bad request to %s: %v", method, r.Form)
		tgError(w, http.StatusNotFound, "Not Found")
	}
}

func (tg *Telegram) takeConflict() bool {
	tg.mu.Lock()
	defer tg.mu.Unlock()
	tg.rival--
	return tg.rival >= 0
}

func (tg *Telegram) setMenu(w http.ResponseWriter, r *http.Request) {
	var commands []struct{ Command, Description string }
	if json.Unmarshal([]byte(r.FormValue("commands")), &commands) != nil {
		tg.t.Errorf("Telegram: bad commands: %v", r.Form)
	}
	tg.mu.Lock()
	defer tg.mu.Unlock()
	tg.menu = nil
	for _, c := range commands {
		if strings.Trim(c.Command, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" || c.Description == "" ||
			len(c.Description) > 256 {
			tg.t.Errorf("Telegram: bad command: %+v", c)
		}
		tg.menu = append(tg.menu, c.Command)
	}
	tgResult(w, "true")
}

func (tg *Telegram) waitForUpdates(r *http.Request) {
	offset, _ := strconv.ParseInt(r.FormValue("offset"), 10, 64)
	seconds, _ := strconv.Atoi(r.FormValue("timeout"))
	tg.mu.Lock()
	tg.updates = slices.DeleteFunc(tg.updates, func(u tgUpdate) bool {
		return u.id < offset && offset <= tg.lastUpdate+1 || time.Now().After(u.kept)
	})
	news, ready := tg.news, len(tg.updates) > 0 || len(tg.faults[Receive]) > 0
	tg.mu.Unlock()
	if !ready {
		select {
		case <-news:
		case <-time.After(time.Duration(seconds) * time.Second):
		case <-r.Context().Done():
		}
	}
}

func (tg *Telegram) listUpdates(w http.ResponseWriter) {
	var batch []string
	for _, u := range tg.updates[:min(len(tg.updates), 100)] {
		batch = append(batch, string(u.raw))
	}
	tgResult(w, "["+strings.Join(batch, ",")+"]")
}

func (tg *Telegram) write(w http.ResponseWriter, r *http.Request, isEdit bool) {
	written, problem := tg.parseMessage(r)
	if problem != "" {
		tg.t.Errorf("Telegram: %s: %v", problem, r.Form)
		tgError(w, http.StatusBadRequest, "Bad Request: "+problem)
		return
	}
	m := tg.message(r.FormValue("message_id"))
	switch {
	case tg.rejects(written.Text):
		tgError(w, http.StatusBadRequest, "Bad Request: text is invalid")
		return
	case !isEdit:
		written.ID, written.Arrived = strconv.FormatInt(tg.nextID(), 10), time.Now()
		m = &written
		tg.messages = append(tg.messages, m)
	case m == nil:
		tgError(w, http.StatusBadRequest, "Bad Request: message to edit not found")
		return
	case m.Text == written.Text && slices.Equal(m.Buttons, written.Buttons):
		tgError(w, http.StatusBadRequest,
			"Bad Request: message is not modified: specified new message content and reply markup are exactly the same")
		return
	default:
		m.Text, m.Buttons = written.Text, written.Buttons
	}
	tgResult(w, fmt.Sprintf(`{"message_id":%s,"date":%d,"chat":{"id":%d,"type":"private"}}`,
		m.ID, time.Now().Unix(), TelegramOwner))
}

func (tg *Telegram) parseMessage(r *http.Request) (m Message, problem string) {
	m = Message{Text: r.FormValue("text"), Silent: r.FormValue("disable_notification") == "true"}
	units := utf16.Encode([]rune(m.Text))
	var (
		markup struct {
			Rows [][]struct {
				Text string `json:"text"`
				Data string `json:"callback_data"`
			} `json:"inline_keyboard"`
		}
		entities []struct{ Offset, Length int }
	)
	switch {
	case r.FormValue("chat_id") != strconv.Itoa(TelegramOwner):
		return m, "a message to someone other than the owner"
	case strings.TrimSpace(m.Text) == "" || len(units) > 4096 || !utf8.ValidString(m.Text):
		return m, "the text is empty, too long or not UTF-8"
	case r.FormValue("parse_mode") != "" || r.FormValue("disable_web_page_preview") != "true":
		return m, "markup or previews are on"
	case r.Form.Has("reply_markup") &&
		(json.Unmarshal([]byte(r.FormValue("reply_markup")), &markup) != nil || markup.Rows == nil):
		return m, "can't parse reply keyboard markup"
	case r.Form.Has("entities") && json.Unmarshal([]byte(r.FormValue("entities")), &entities) != nil,
		len(entities) > 100:
		return m, "can't parse entities"
	}
	buttons, wide := slices.Concat(markup.Rows...), false
	for _, row := range markup.Rows {
		wide = wide || len(row) == 0 || len(row) > 8
	}
	if wide || len(buttons) > 100 || len(r.FormValue("reply_markup")) > 10_000 {
		return m, "reply markup is too long"
	}
	tg.code = nil
	for _, e := range entities {
		if e.Offset < 0 || e.Length < 1 || e.Offset+e.Length > len(units) {
			return m, "an entity is outside the text"
		}
		tg.code = append(tg.code, string(utf16.Decode(units[e.Offset:e.Offset+e.Length])))
	}
	for _, b := range buttons {
		if strings.TrimSpace(b.Text) == "" || len(b.Data) < 1 || len(b.Data) > 64 {
			return m, "BUTTON_DATA_INVALID"
		}
		m.Buttons = append(m.Buttons, Button{b.Text, b.Data})
	}
	return m, ""
}

func tgResult(w http.ResponseWriter, result string) {
	writeJSON(w, http.StatusOK, json.RawMessage(`{"ok":true,"result":`+result+`}`))
}

func tgError(w http.ResponseWriter, code int, description string) {
	tgReply(w, code, fmt.Sprintf(`"description":%s`, quote(description)))
}

func tgReply(w http.ResponseWriter, code int, fields string) {
	writeJSON(w, code, json.RawMessage(fmt.Appendf(nil, `{"ok":false,"error_code":%d,%s}`, code, fields)))
}
