package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"strings"
	"testing"

	"beckon/internal/test/testkit"
)

// pageHome is an account with the page on and no chat. The listener holds the page's address.
func pageHome(t *testing.T) (*testkit.Home, net.Listener) {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	testkit.Check(t, err)
	t.Cleanup(func() { _ = taken.Close() })
	return testkit.NewHome(t, fmt.Sprintf("[web]\nlisten = %q\n", taken.Addr())), taken
}

func servePage(h *testkit.Home, taken net.Listener) *testkit.Process {
	testkit.Check(h.T, taken.Close())
	serve := h.Start("serve")
	testkit.Eventually(h.T, "the page", func() bool { return strings.Contains(serve.Output(), "serving the page") })
	return serve
}

func TestOpenSignsInToTheSameCardsAsList(t *testing.T) {
	h, taken := pageHome(t)
	testkit.Contains(t, h.Refuse("serve"), "web.listen", "in use")
	serve := servePage(h, taken)
	h.Run("ask", "Use <b> or <strong>?")

	link, err := url.Parse(strings.TrimSpace(h.Run("open")))
	testkit.Check(t, err)
	jar, err := cookiejar.New(nil)
	testkit.Check(t, err)
	get := func(address string) string {
		response, err := (&http.Client{Jar: jar}).Get(address)
		testkit.Check(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		testkit.Check(t, err)
		return string(body)
	}
	testkit.Contains(t, get(link.String()), "main.js")
	testkit.Contains(t, get(link.String()), "has been used")
	if got, want := get("http://"+link.Host+"/api/cards"), h.Run("list", "--json"); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if code := serve.Terminate(t); code != 0 {
		t.Errorf("exit code %d", code)
	}
	testkit.Lacks(t, serve.Output(), link.Query().Get("token"), jar.Cookies(link)[0].Value,
		"nothing is sent or accepted")
}

func TestOpenIsForTheOwnerWithThePageOn(t *testing.T) {
	h, _ := pageHome(t)
	for _, args := range [][]string{{"open"}, {"open", "--print"}, {"open", "--sign-out"}} {
		r := h.With("CLAUDE_CODE_SESSION_ID=s1").Feed("", args...)
		if r.Code == 0 || r.Stdout != "" || !strings.Contains(r.Stderr, "agent's shell") {
			t.Errorf("%q: got %+v", args, r)
		}
	}
	testkit.Contains(t, h.Feed("", "open").Stderr, "no bridge is running")
	testkit.Contains(t, testkit.NewHome(t, "").Refuse("open"), "the page is off", "[web]")
}

func TestOpenNoticesAServerThatStartedWithThePageOff(t *testing.T) {
	h, taken := pageHome(t)
	testkit.Check(t, taken.Close())
	config := h.Read("beckon/config.toml")
	h.Write("beckon/config.toml", "")
	serve := h.Start("serve")
	testkit.Eventually(t, "the bridge", func() bool { return strings.Contains(serve.Output(), "serving") })
	h.Write("beckon/config.toml", config)
	testkit.Contains(t, h.Feed("", "open").Stderr, "restart it")
}

func TestOpenStartsTheDesktopsBrowser(t *testing.T) {
	h, taken := pageHome(t)
	servePage(h, taken)
	for _, opener := range []string{"xdg-open", "open"} {
		h.Write("bin/"+opener, "#!/bin/sh\necho \"$1\" >> \"$HOME/opened\"\n")
	}
	desktop := h.With("DISPLAY=:99")
	desktop.Run("open", "--print")
	link := desktop.Run("open")
	testkit.Eventually(t, "the browser", func() bool { return h.Read("opened") == link })
}

func TestWithOnlyThePageCommandsSayWhereACardIs(t *testing.T) {
	h, taken := pageHome(t)
	testkit.Contains(t, h.Feed("", "ask", "Which database?").Stderr, "no bridge is running")
	servePage(h, taken)
	r := h.Feed("", "ask", "Which queue?", "--json")
	if r.Stderr != "" || !strings.Contains(r.Stdout, "only on the page") {
		t.Errorf("got %+v", r)
	}
	testkit.Lacks(t, h.Run("status"), "no chat", "no bridge")
}
