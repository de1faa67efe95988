package fakechat

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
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
	// wanted is the kinds of update that the bot last asked for. Others are dropped.
	wanted []string
	// lastOffset and lastPoll are of the latest request for updates.
	lastOffset int64
	lastPoll   time.Time
	menu       []string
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
	kind, _, _ := strings.Cut(fields[1:], `"`)
	if len(tg.wanted) > 0 && !slices.Contains(tg.wanted, kind) {
		return
	}
	life := 24 * time.Hour
	if kind == "callback_query" {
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

func (tg *Telegram) handle(w http.ResponseWriter, r *http.Request) {
	method, authorized := strings.CutPrefix(r.URL.Path, "/bot"+TelegramToken+"/")
	limited := func() {
		tgReply(w, http.StatusTooManyRequests,
			`"description":"Too Many Requests: retry after 1","parameters":{"retry_after":1}`)
	}
	switch {
	case !readForm(r): // The client was killed in mid-request.
	case strings.HasPrefix(r.URL.Path, "/file/bot"+TelegramToken+"/files/"):
		tg.download(w, path.Base(r.URL.Path))
	case !authorized:
		tgError(w, http.StatusUnauthorized, "Unauthorized")
	case method == "getMe":
		tgResult(w, fmt.Sprintf(`{"id":700100,"is_bot":true,"username":"fake_beckon_bot","has_topics_enabled":%t}`,
			tg.Topics() != nil))
	case method == "getFile":
		tg.findFile(w, r.FormValue("file_id"))
	case method == "createForumTopic":
		tg.createTopic(w, r)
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
		tg.serve(w, Send, limited, func(w http.ResponseWriter) { tg.create(w, r, "") })
	case method == "sendDocument" || method == "sendPhoto":
		field := strings.ToLower(strings.TrimPrefix(method, "send"))
		tg.serve(w, Upload, limited, func(w http.ResponseWriter) { tg.create(w, r, field) })
	case method == "editMessageText":
		tg.serve(w, Edit, limited, func(w http.ResponseWriter) { tg.edit(w, r) })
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
			len(c.Description) > 256 || len(c.Command) > 32 {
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
	tg.wanted = nil
	if json.Unmarshal([]byte(r.FormValue("allowed_updates")), &tg.wanted) != nil {
		tg.t.Errorf("Telegram: bad allowed_updates: %v", r.Form)
	}
	const leastRepeat = 3 // A poll that repeats an offset within so many seconds waits for at least as many.
	if offset == tg.lastOffset && time.Since(tg.lastPoll) < leastRepeat*time.Second {
		seconds = max(seconds, leastRepeat)
	}
	tg.lastOffset, tg.lastPoll = offset, time.Now()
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

func tgResult(w http.ResponseWriter, result string) {
	writeJSON(w, http.StatusOK, json.RawMessage(`{"ok":true,"result":`+result+`}`))
}

func tgError(w http.ResponseWriter, code int, description string) {
	tgReply(w, code, fmt.Sprintf(`"description":%s`, quote(description)))
}

func tgReply(w http.ResponseWriter, code int, fields string) {
	writeJSON(w, code, json.RawMessage(fmt.Appendf(nil, `{"ok":false,"error_code":%d,%s}`, code, fields)))
}
