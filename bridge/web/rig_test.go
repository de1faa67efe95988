package web

import (
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"testing"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/proc"
	"beckon/internal/test/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// rig is a served page, and a client of it.
type rig struct {
	t           testing.TB
	dir, origin string
	cfg         config.Config
	store       *cards.Store
	// cookie is empty until signIn.
	cookie string
}

func newRig(t testing.TB, tunnel string) *rig {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	r := &rig{t: t, dir: t.TempDir(), origin: "http://" + listener.Addr().String(), cfg: config.Default()}
	r.cfg.Web = config.Web{Listen: netip.MustParseAddrPort(listener.Addr().String()), URL: tunnel}
	r.store = cards.Open(r.dir)
	ctx, stop := context.WithCancel(context.Background())
	stopped := make(chan error)
	go func() { stopped <- Serve(ctx, listener, r.dir, r.cfg, slog.New(slog.DiscardHandler)) }()
	t.Cleanup(func() {
		stop()
		testkit.Check(t, <-stopped)
	})
	return r
}

func signedIn(t testing.TB) *rig {
	r := newRig(t, "")
	r.signIn()
	return r
}

// link returns a new link's path and query.
func (r *rig) link() string {
	link, err := NewLink(r.dir, r.cfg.Web)
	testkit.Check(r.t, err)
	return link[strings.Index(link, signInPath):]
}

func (r *rig) signIn() {
	r.cookie, _, _ = strings.Cut(r.send("GET", r.link(), "").want(http.StatusSeeOther).header.Get("Set-Cookie"), ";")
}

type reply struct {
	t       testing.TB
	request string
	status  int
	header  http.Header
	body    string
}

// send makes a request as the page would. Headers are given as "Name: value", and an empty value leaves one out.
func (r *rig) send(method, path, body string, headers ...string) reply {
	r.t.Helper()
	request, err := http.NewRequest(method, r.origin+path, strings.NewReader(body))
	testkit.Check(r.t, err)
	request.Close = true
	if method == "POST" {
		headers = append([]string{"Origin: " + r.origin, "Content-Type: application/json"}, headers...)
	}
	for _, header := range append([]string{"Cookie: " + r.cookie}, headers...) {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
		if value == "" {
			request.Header.Del(name)
		}
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultTransport.RoundTrip(request)
	testkit.Check(r.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	testkit.Check(r.t, err)
	return reply{
		r.t,
		method + " " + path + " " + strings.Join(headers, ", "),
		response.StatusCode,
		response.Header,
		string(data),
	}
}

func (r reply) want(status int) reply {
	r.t.Helper()
	if r.status != status {
		r.t.Errorf("%s: got %d, want %d: %s", r.request, r.status, status, r.body)
	}
	return r
}

func get[T any](r *rig, path string) T {
	r.t.Helper()
	return testkit.Decode[T](r.t, r.send("GET", path, "").want(http.StatusOK).body)
}

func (r *rig) update(change func(*cards.Tx)) {
	r.t.Helper()
	testkit.Check(r.t, r.store.Update(func(tx *cards.Tx) error { change(tx); return nil }))
}

func (r *rig) registerSession(origin cards.Origin) {
	r.update(func(tx *cards.Tx) { tx.RegisterSession(origin, proc.Process{}, false) })
}

func decision() cards.Card {
	return cards.Card{
		Title: "Ship the migration?", Origin: cards.Origin{Session: "s1"}, Default: "hold",
		Options: []cards.Option{{Key: "ship", Label: "Ship it"}, {Key: "hold", Label: "Hold"}},
	}
}

// raise returns the card's route.
func (r *rig) raise(draft cards.Card) string {
	r.t.Helper()
	card, err := r.store.Raise(draft)
	testkit.Check(r.t, err)
	return "/api/cards/" + card.ID
}

func (r *rig) mailbox() (letters []cards.Letter) {
	r.update(func(tx *cards.Tx) { letters = tx.Mailbox("s1") })
	return letters
}

func (r *rig) wantUntouched(route string) {
	r.t.Helper()
	if card := get[cards.Card](r, route); card.Status != cards.StatusOpen || card.Revision != 1 {
		r.t.Errorf("the card was changed: %+v", card)
	}
}
