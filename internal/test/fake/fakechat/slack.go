package fakechat

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// The fake app's tokens, and its owner.
const (
	SlackBotToken = "xoxb-700100-fake-token"
	SlackAppToken = "xapp-1-A700100-1-fake"
	SlackOwner    = "U4242"
)

const (
	slackTeam     = "T100"
	slackBot      = "U700100"
	slackBotID    = "B700100"
	slackStranger = "U666"
	slackDM       = "D4242"
)

// Slack is a Web API and Socket Mode server for one workspace.
type Slack struct {
	*DM
	server *httptest.Server
	lastTS int64
	// timeline has the DM's top-level messages, oldest first, and threads their replies by the parent's ts.
	timeline []slackMessage
	threads  map[string][]slackMessage
	refusals map[string]string
	// uploads are the bot's files by id, and captions has the blocks of those that it has shared, by ts.
	uploads                 map[string]*slackUpload
	captions                map[string]string
	lacksFileScopes, onGrid atomic.Bool

	sockets []*slackSocket
	tickets map[string]bool
	// rivals are other programs' connections. refreshed are the bot's own, which the next hello still counts.
	rivals, refreshed int
	unacknowledged    int
	stopped           bool
}

// NewSlack starts a server that stops with the test.
func NewSlack(t testing.TB) *Slack {
	s := &Slack{
		threads: map[string][]slackMessage{}, refusals: map[string]string{}, tickets: map[string]bool{},
		uploads: map[string]*slackUpload{}, captions: map[string]string{},
	}
	s.DM = newDM(t, "Slack", s)
	mux := http.NewServeMux()
	mux.HandleFunc("/api/{method}", s.handle)
	mux.HandleFunc("/link", s.link)
	mux.HandleFunc("POST /upload/{id}", s.receiveFile)
	mux.HandleFunc("GET /files-pri/{id}", s.serveFile)
	mux.HandleFunc("GET /signin", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Sign in") })
	s.server = httptest.NewServer(s.dated(mux))
	t.Cleanup(func() {
		s.mu.Lock()
		s.stopped = true
		s.mu.Unlock()
		s.disconnect()
		s.server.Close()
	})
	s.URL = s.server.URL + "/api"
	s.Config = fmt.Sprintf("[slack]\nbot_token = %q\napp_token = %q\nowner = %q\napi_url = %q\n",
		SlackBotToken, SlackAppToken, SlackOwner, s.URL)
	return s
}

// Refuse makes a method fail from now on with one of Slack's error codes.
func (s *Slack) Refuse(method, code string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.refusals[method] = code
}

// JoinGrid puts the workspace in an Enterprise Grid org, where its owner's home is another workspace.
// Call it before the bot connects.
func (s *Slack) JoinGrid() { s.onGrid.Store(true) }

func (s *Slack) org() string {
	if s.onGrid.Load() {
		return "E100"
	}
	return ""
}

func (s *Slack) membersTeam() string {
	if s.onGrid.Load() {
		return "T200"
	}
	return slackTeam
}

// nextTS follows the clock, and never repeats. Being of one length, ts sort as strings.
func (s *Slack) nextTS() string {
	s.lastTS = max(s.lastTS+1, s.now().UnixMicro())
	return fmt.Sprintf("%d.%06d", s.lastTS/1e6, s.lastTS%1e6)
}

func (s *Slack) handle(w http.ResponseWriter, r *http.Request) {
	if r.ParseForm() != nil {
		return // The client was killed in mid-request.
	}
	method := r.PathValue("method")
	serve := func(op Op, perform func(http.ResponseWriter, *http.Request)) {
		s.serve(w, op, func() {
			w.Header().Set("Retry-After", "1")
			writeJSON(w, http.StatusTooManyRequests, json.RawMessage(`{"ok":false,"error":"ratelimited"}`))
		}, func(w http.ResponseWriter) { perform(w, r) })
	}
	switch code := s.refusal(method, r); {
	case code != "":
		slackError(w, code)
	case method == "auth.test":
		slackResult(w, `"user":"fake_beckon_bot","team_id":%q,"user_id":%q,"bot_id":%q,"enterprise_id":%q`,
			slackTeam, slackBot, slackBotID, s.org())
	case method == "apps.connections.open":
		s.issueTicket(w)
	case method == "conversations.open":
		s.openDM(w, r.FormValue("users"))
	case strings.HasPrefix(method, "files."):
		s.handleFiles(w, r, method)
	case r.FormValue("channel") != slackDM:
		s.violation(w, r, "channel_not_found")
	case method == "chat.postMessage":
		serve(Send, s.post)
	case method == "chat.update":
		serve(Edit, s.update)
	case method == "conversations.history":
		serve(Receive, s.history)
	case method == "conversations.replies":
		serve(Receive, s.replies)
	default:
		s.violation(w, r, "unknown_method")
	}
}

func (s *Slack) refusal(method string, r *http.Request) (code string) {
	token := cmp.Or(strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer "), r.PostFormValue("token"))
	switch {
	case token == "":
		return "not_authed"
	case token != SlackBotToken && token != SlackAppToken:
		return "invalid_auth"
	case (token == SlackAppToken) != (method == "apps.connections.open"):
		return "not_allowed_token_type"
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.refusals[method]
}

func (s *Slack) openDM(w http.ResponseWriter, member string) {
	if member != SlackOwner && member != slackStranger {
		slackError(w, "user_not_found")
		return
	}
	slackResult(w, `"channel":{"id":%q,"is_im":true,"user":%q}`, slackDMWith(member), member)
}

func slackDMWith(member string) string { return "D" + member[1:] }

// violation refuses a request that beckon should never make.
func (s *Slack) violation(w http.ResponseWriter, r *http.Request, code string) {
	s.t.Errorf("Slack: %s from %s: %v", code, r.URL.Path, r.Form)
	slackError(w, code)
}

func slackResult(w http.ResponseWriter, fields string, args ...any) {
	writeJSON(w, http.StatusOK, json.RawMessage(`{"ok":true,`+fmt.Sprintf(fields, args...)+`}`))
}

func slackError(w http.ResponseWriter, code string) {
	writeJSON(w, http.StatusOK, json.RawMessage(fmt.Appendf(nil, `{"ok":false,"error":%s}`, quote(code))))
}
