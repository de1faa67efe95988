package web

import (
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"beckon/config"
	"beckon/internal/test/testkit"
)

const ship = `{"option":"ship","text":"ship"}`

func TestWithoutTheCookieNoRouteRevealsOrChangesAnything(t *testing.T) {
	r := signedIn(t)
	card := r.raise(decision())
	name, _, _ := strings.Cut(r.cookie, "=")
	_, unusedLink, _ := strings.Cut(r.link(), "=")
	expired, err := keyringIn(r.dir).issue(scriptKey, -time.Second, "")
	testkit.Check(t, err)
	for _, cookie := range []string{
		"", name + "=", name + "=guess", name + "=../cards.db", name + "=" + unusedLink, name + "=" + expired,
	} {
		for _, path := range []string{
			"/", "/main.js", "/missing", "/api/cards", card, "/api/cards/zzz9", "/api/inbox", "/api/sessions",
			"/api/sessions/s1",
			"/api/metrics", "/api/repos", "/api/memory?q=ship", "/api/cards?token=" + unusedLink, "//api/cards",
		} {
			testkit.Lacks(t, r.send("GET", path, "", "Cookie: "+cookie).want(http.StatusUnauthorized).body, "migration")
		}
		for _, path := range []string{
			card + "/answer", card + "/steer", card + "/cancel", card + "/send-back", card + "/seen", "/api/sign-out",
			"/api/sessions/s1/tell", "/api/sessions/s1/halt", "/api/sessions/s1/resume", "/api/sessions/s1/revoke",
		} {
			r.send("POST", path, ship, "Cookie: "+cookie).want(http.StatusUnauthorized)
		}
	}
	r.wantUntouched(card)
}

func TestALinkWorksOnce(t *testing.T) {
	r := newRig(t, "")
	link := r.link()
	r.send("HEAD", link, "").want(http.StatusUnauthorized)
	r.send("GET", link, "", "Host: other.example").want(http.StatusForbidden)

	var racing sync.WaitGroup
	replies := make([]reply, 8)
	for i := range replies {
		racing.Go(func() { replies[i] = r.send("GET", link, "") })
	}
	racing.Wait()
	winners := slices.DeleteFunc(replies, func(r reply) bool { return r.header.Get("Set-Cookie") == "" })
	if len(winners) != 1 || winners[0].header.Get("Location") != "/" {
		t.Fatalf("signed in: %+v", winners)
	}
	testkit.Contains(t, winners[0].header.Get("Set-Cookie"), "HttpOnly", "SameSite=Strict")
}

func TestOnlyAFreshLinkSignsIn(t *testing.T) {
	r := signedIn(t)
	keys := keyringIn(r.dir)
	expired, err := keys.issue(linkKey, -time.Second, "")
	testkit.Check(t, err)
	testkit.Check(t, os.WriteFile(keys.path(linkKey, "newer"),
		[]byte(`{"version":2,"expires":"2999-01-01T00:00:00Z"}`), 0o600))
	_, cookie, _ := strings.Cut(r.cookie, "=")
	for _, secret := range []string{"", "guess", expired, "newer", cookie} {
		got := r.send("GET", "/sign-in?token="+secret, "").want(http.StatusUnauthorized)
		if got.header.Get("Set-Cookie") != "" {
			t.Errorf("%q got a cookie", secret)
		}
	}
	r.link()
	if _, err := os.Stat(keys.path(linkKey, expired)); err == nil {
		t.Error("the expired link was not cleared away")
	}
}

func TestOnlyDigestsAreStored(t *testing.T) {
	r := signedIn(t)
	_, link, _ := strings.Cut(r.link(), "=")
	_, cookie, _ := strings.Cut(r.cookie, "=")
	files, _ := filepath.Glob(filepath.Join(r.dir, "page", "*"))
	if len(files) != 2 {
		t.Errorf("stored: %q", files)
	}
	for _, path := range files {
		data, err := os.ReadFile(path)
		testkit.Check(t, err)
		testkit.Lacks(t, path+string(data), link, cookie)
		if info, _ := os.Stat(path); info.Mode().Perm() != 0o600 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
	}
}

func TestSigningOut(t *testing.T) {
	r := signedIn(t)
	r.send("POST", "/api/sign-out", "").want(http.StatusNoContent)
	r.send("GET", "/api/cards", "").want(http.StatusUnauthorized)

	r.signIn()
	link := r.link()
	testkit.Check(t, SignOutAll(r.dir))
	r.send("GET", "/api/cards", "").want(http.StatusUnauthorized)
	r.send("GET", link, "").want(http.StatusUnauthorized)
}

func TestAnotherHostOrOriginIsRefusedEvenWithTheCookie(t *testing.T) {
	r := signedIn(t)
	card, port := r.raise(decision()), r.cfg.Web.Listen.Port()
	for _, header := range []string{
		fmt.Sprint("Host: other.example:", port), fmt.Sprint("Host: localhost.other.example:", port),
		"Host: 127.0.0.1:1",
		"Origin: http://other.example", "Origin: null", "Origin: http://127.0.0.1:1",
		"Origin: " + r.origin + ".other.example",
		"Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site",
	} {
		testkit.Lacks(t, r.send("GET", "/api/cards", "", header).want(http.StatusForbidden).body, "migration")
		r.send("POST", card+"/answer", ship, header).want(http.StatusForbidden)
	}
	r.send("POST", card+"/answer", ship, "Origin: ").want(http.StatusForbidden)
	r.send("OPTIONS", card+"/answer", "", "Origin: http://other.example").want(http.StatusForbidden)
	r.send("GET", card+"/cancel", "").want(http.StatusMethodNotAllowed)
	r.wantUntouched(card)
	r.send("GET", "/api/cards", "", fmt.Sprint("Host: localhost:", port), "Sec-Fetch-Site: same-origin").
		want(http.StatusOK)
}

func TestATunnelsAddressIsThePagesOwn(t *testing.T) {
	const host = "Host: laptop.example.net"
	r := newRig(t, "https://laptop.example.net")
	link, err := NewLink(r.dir, r.cfg.Web)
	testkit.Check(t, err)
	cookie := r.send("GET", strings.TrimPrefix(link, "https://laptop.example.net"), "", host).want(http.StatusSeeOther).
		header.Get("Set-Cookie")
	testkit.Contains(t, cookie, "Secure")
	r.cookie, _, _ = strings.Cut(cookie, ";")
	card := r.raise(decision())
	r.send("POST", card+"/answer", ship, host, "Origin: http://laptop.example.net").want(http.StatusForbidden)
	r.send("POST", card+"/answer", ship, host, "Origin: https://laptop.example.net").want(http.StatusOK)
}

func TestALinkLeadsWhereABrowserCanGo(t *testing.T) {
	for listen, want := range map[string]string{
		"[::1]:8084": "http://[::1]:8084", "0.0.0.0:8084": "http://127.0.0.1:8084", "127.0.0.1:80": "http://127.0.0.1",
	} {
		link, err := NewLink(t.TempDir(), config.Web{Listen: netip.MustParseAddrPort(listen)})
		if err != nil || !strings.HasPrefix(link, want+"/sign-in?token=") {
			t.Errorf("%s: got %s, %v", listen, link, err)
		}
	}
}

func TestEveryReplyHasAStrictPolicy(t *testing.T) {
	r := signedIn(t)
	for _, got := range []reply{
		r.send("GET", "/", "").want(http.StatusOK), r.send("GET", "/main.js", "").want(http.StatusOK),
		r.send("GET", "/api/cards", ""),
		r.send("GET", "/missing", "").want(http.StatusNotFound), r.send("GET", "/", "", "Cookie: "),
		r.send("GET", "/", "", "Host: other.example"),
	} {
		policy := got.header.Get("Content-Security-Policy")
		testkit.Contains(t, policy+got.header.Get("X-Content-Type-Options"), "default-src 'none'",
			"frame-ancestors 'none'", "trusted-types 'none'", "nosniff")
		testkit.Lacks(t, policy, "unsafe", "*", "http")
	}
	testkit.Contains(t, r.send("GET", "/api/cards", "").header.Get("Cache-Control"), "no-store")
}

func TestThePagesFilesMakeNoMarkupAndLoadNothingFromElsewhere(t *testing.T) {
	names, _ := fs.Glob(embedded, "page/*")
	if len(names) == 0 {
		t.Fatal("no file is embedded")
	}
	for _, name := range names {
		data, err := embedded.ReadFile(name)
		testkit.Check(t, err)
		testkit.Lacks(t, strings.Replace(string(data), `xmlns="http://www.w3.org/2000/svg"`, "", 1), "innerHTML",
			"outerHTML", "insertAdjacentHTML", "://")
	}
}

func TestRequestsAreBounded(t *testing.T) {
	r := signedIn(t)
	card := r.raise(decision())
	r.send("POST", card+"/steer", `{"text":"`+strings.Repeat("a", maxBodyBytes)+`"}`).want(
		http.StatusRequestEntityTooLarge)
	r.send("HEAD", "/api/cards", "", "Padding: "+strings.Repeat("a", 2*maxHeaderBytes)).want(
		http.StatusRequestHeaderFieldsTooLarge)
	r.wantUntouched(card)
}

func TestAConnectionPastTheLimitWaitsItsTurn(t *testing.T) {
	r := newRig(t, "")
	conns := make([]net.Conn, maxConnections+1)
	for i := range conns {
		conn, err := net.Dial("tcp", r.cfg.Web.Listen.String())
		testkit.Check(t, err)
		defer conn.Close()
		conns[i] = conn
	}
	last := conns[maxConnections]
	fmt.Fprint(last, "GET / HTTP/1.0\r\n\r\n")
	read := func(timeout time.Duration) error {
		testkit.Check(t, last.SetReadDeadline(time.Now().Add(timeout)))
		_, err := last.Read(make([]byte, 1))
		return err
	}
	if err := read(200 * time.Millisecond); !errors.Is(err, os.ErrDeadlineExceeded) {
		t.Errorf("it did not wait: %v", err)
	}
	testkit.Check(t, conns[0].Close())
	testkit.Check(t, read(time.Minute))
}
