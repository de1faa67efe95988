package httpapi

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"beckon/bridge"
	"beckon/internal/test/testkit"
)

// redirector sends each request on to the address in its query, or back to itself.
func redirector(t *testing.T) *httptest.Server {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, r.FormValue("to"), http.StatusFound)
	}))
	t.Cleanup(server.Close)
	return server
}

func TestADownloadGoesToNoOtherHostAndTheTokenToOnlyTheFirst(t *testing.T) {
	var requests atomic.Int32
	other := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		_, _ = io.WriteString(w, "token: "+r.Header.Get("Authorization"))
	}))
	defer other.Close()
	api, client := redirector(t), NewClient()
	client.transport.TLSClientConfig = other.Client().Transport.(*http.Transport).TLSClientConfig
	hosts := FileHosts{APIURL: api.URL + "/api", Bearer: "secret"}
	redirect := api.URL + "/?to=" + url.QueryEscape(other.URL)

	for _, address := range []string{other.URL, redirect, api.URL + "/?to=", "", "://"} {
		err := client.Download(t.Context(), hosts, address, io.Discard, 100)
		if !errors.Is(err, bridge.ErrRejected) || requests.Load() > 0 {
			t.Errorf("%q: got %v", address, err)
		}
	}
	hosts.Own = []string{other.Listener.Addr().String()}
	for address, want := range map[string]string{other.URL: "token: Bearer secret", redirect: "token: "} {
		var got strings.Builder
		testkit.Check(t, client.Download(t.Context(), hosts, address, &got, 100))
		if got.String() != want {
			t.Errorf("%q: got %q", address, got.String())
		}
	}
}

func TestOnlyTheExactHostIsThePlatformsOwn(t *testing.T) {
	hosts := FileHosts{APIURL: "https://api.example/api", Own: []string{"files.example"}}
	for address, want := range map[string]bool{
		"https://files.example/a": true, "https://FILES.example/a": true, "https://api.example/file": true,
		"http://files.example/a": false, "http://api.example/a": false, "https://files.example:8443/a": false,
		"https://files.example.other.example/": false, "https://files.example@other.example/": false,
	} {
		parsed, err := url.Parse(address)
		testkit.Check(t, err)
		if hosts.allow(parsed) != want {
			t.Errorf("%s: want %t", address, want)
		}
	}
}
