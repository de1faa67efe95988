package fakechat

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// The fake bot's token and id, its owner, and the channel of their DM.
const (
	DiscordToken   = "OTAwMDAwMDAwMDAwMDAwMTAw.fake.token"
	DiscordBot     = "900000000000000100"
	DiscordOwner   = "800000000000004242"
	DiscordChannel = "910000000000000001"
)

const (
	dcStranger        = "800000000000000666"
	dcStrangerChannel = "910000000000000002"
	dcGroupChannel    = "910000000000000003"
	dcBotUser         = `{"id":"` + DiscordBot + `","username":"fake_beckon_bot","bot":true}`
)

// Discord is the REST API and the Gateway.
// What is typed stays in the DM's history, but a tap that finds no session is lost.
// Forgetful also excuses a late acknowledgement or heartbeat, as from a bot that was stalled.
type Discord struct {
	*DM
	server *httptest.Server
	// history is the owner's DM, oldest first.
	history []*dcEntry
	nonces  map[string]*dcEntry
	// taps are those that were delivered, by token.
	taps  map[string]*dcTap
	rival bool
	// signature is what the address of a file must hold.
	signature int

	sockets   map[*dcSocket]bool
	serving   sync.WaitGroup
	stopped   bool
	deaf      bool
	logins    int
	greetings []func(*dcSocket)
}

// NewDiscord starts a server that stops with the test.
func NewDiscord(t testing.TB) *Discord {
	dc := &Discord{
		nonces: map[string]*dcEntry{}, taps: map[string]*dcTap{}, sockets: map[*dcSocket]bool{},
	}
	dc.DM = newDM(t, "Discord", dc)
	dc.server = httptest.NewServer(dc.dated(dc.routes()))
	t.Cleanup(func() {
		dc.mu.Lock()
		dc.stopped = true
		dc.mu.Unlock()
		dc.disconnect()
		dc.server.Close()
		dc.serving.Wait()
	})
	dc.URL = dc.server.URL + "/api"
	dc.Config = fmt.Sprintf("[discord]\ntoken = %q\nowner = %q\napi_url = %q\n", DiscordToken, DiscordOwner, dc.URL)
	return dc
}

func (dc *Discord) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /socket/", dc.serveSocket)
	mux.HandleFunc("GET /attachments/{id}", dc.serveFile)
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { dc.violation(w, r, "there is no such route") })
	mux.HandleFunc("GET /api/v9/gateway", func(w http.ResponseWriter, _ *http.Request) {
		dcReply(w, http.StatusOK, `{"url":"ws://`+dc.server.Listener.Addr().String()+`/socket"}`)
	})
	for route, handle := range map[string]func(http.ResponseWriter, *http.Request, []byte){
		"GET /api/v9/users/@me":                           dcConstant(dcBotUser),
		"GET /api/v9/applications/@me":                    dcConstant(`{"id":"` + DiscordBot + `","name":"fake"}`),
		"POST /api/v9/users/@me/channels":                 dc.openDM,
		"GET /api/v9/channels/{channel}/messages":         dc.readHistory,
		"GET /api/v9/channels/{channel}/messages/{id}":    dc.readMessage,
		"POST /api/v9/channels/{channel}/messages":        dc.create,
		"PATCH /api/v9/channels/{channel}/messages/{id}":  dc.edit,
		"POST /api/v9/interactions/{id}/{token}/callback": dc.acknowledge,
	} {
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			body, err := io.ReadAll(r.Body)
			switch channel := r.PathValue("channel"); {
			case err != nil: // The client was killed in mid-request.
				panic(http.ErrAbortHandler)
			case r.Header.Get("Authorization") != "Bot "+DiscordToken && r.PathValue("token") == "":
				dcError(w, http.StatusUnauthorized, 0, "401: Unauthorized")
			case !strings.HasPrefix(r.UserAgent(), "DiscordBot (") ||
				len(body) > 0 && r.Header.Get("Content-Type") != "application/json" && !dcIsUpload(r):
				dc.violation(w, r, "the user agent or the content type is wrong")
			case channel != "" && channel != DiscordChannel:
				dc.violation(w, r, "that is not the owner's DM")
			default:
				handle(w, r, body)
			}
		})
	}
	return mux
}

func (dc *Discord) openDM(w http.ResponseWriter, r *http.Request, body []byte) {
	var request struct {
		Recipient string `json:"recipient_id"`
	}
	if err := dcDecode(body, &request); err != nil {
		dc.violation(w, r, err.Error())
		return
	}
	channel, known := map[string]string{DiscordOwner: DiscordChannel, dcStranger: dcStrangerChannel}[request.Recipient]
	if !known {
		dcError(w, http.StatusBadRequest, 50033, "Invalid Recipient(s)")
		return
	}
	dcReply(w, http.StatusOK, fmt.Sprintf(`{"id":%q,"type":1,"recipients":[%s]}`, channel, dcUser(request.Recipient)))
}

// newID makes a snowflake. The caller holds the lock.
func (dc *Discord) newID() string {
	const epoch, timeShift = 1420070400000, 22
	dc.lastID = max(dc.lastID, (dc.now().UnixMilli()-epoch)<<timeShift)
	return strconv.FormatInt(dc.nextID(), 10)
}

func (dc *Discord) violation(w http.ResponseWriter, r *http.Request, problem string) {
	dc.t.Errorf("Discord: %s %s: %s", r.Method, r.URL, problem)
	dcError(w, http.StatusBadRequest, 50035, "Invalid Form Body")
}

func dcUser(id string) string { return `{"id":"` + id + `","username":"someone"}` }

func dcTime(t time.Time) string { return t.UTC().Format(`"2006-01-02T15:04:05.000000+00:00"`) }

func dcConstant(result string) func(http.ResponseWriter, *http.Request, []byte) {
	return func(w http.ResponseWriter, _ *http.Request, _ []byte) { dcReply(w, http.StatusOK, result) }
}

func dcRateLimit(w http.ResponseWriter) func() {
	return func() {
		w.Header().Set("Retry-After", "1")
		dcReply(w, http.StatusTooManyRequests,
			`{"message":"You are being rate limited.","retry_after":1.0,"global":false}`)
	}
}

func dcError(w http.ResponseWriter, status, code int, message string) {
	dcReply(w, status, fmt.Sprintf(`{"code":%d,"message":%q}`, code, message))
}

func dcReply(w http.ResponseWriter, status int, body string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, body) // The client may have been killed.
}
