package web

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"beckon/internal/state"
	"beckon/internal/test/testkit"
)

// signInAsBrowser keeps the cookie, and returns the header that the page would add.
func (r *rig) signInAsBrowser(marks ...string) (proof string) {
	r.t.Helper()
	got := r.send("GET", r.link(), "", marks...).want(http.StatusOK)
	r.cookie, _, _ = strings.Cut(got.header.Get("Set-Cookie"), ";")
	_, proof, _ = strings.Cut(got.body, `data-value="`)
	proof, _, _ = strings.Cut(proof, `"`)
	return proofHeader + ": " + proof
}

const navigation = "Accept: text/html,application/xhtml+xml,*/*;q=0.8"

func TestABrowsersCookieAloneRevealsAndChangesNothing(t *testing.T) {
	r := newRig(t, "")
	card := r.raise(decision())
	anothers := r.signInAsBrowser(navigation)
	r.cookie = ""
	proof := r.signInAsBrowser(navigation)
	_, secret, _ := strings.Cut(proof, ": ")
	_, cookie, _ := strings.Cut(r.cookie, "=")

	for _, header := range []string{
		"User-Agent: curl/8.5.0", "Sec-Fetch-Site: same-origin", navigation, anothers,
		proofHeader + ": " + cookie, proofHeader + ": " + digest(secret),
	} {
		for _, path := range []string{
			"/api/cards", card, "/api/inbox", "/api/sessions", "/api/sessions/s1", "/api/metrics", "/api/repos",
			"/api/memory?q=ship", "/%61pi/cards", "/sign-in", "/sign-in?token=" + cookie,
		} {
			r.send("GET", path, "", header).want(http.StatusUnauthorized)
		}
		for _, path := range []string{card + "/answer", card + "/steer", card + "/cancel", "/api/sign-out"} {
			r.send("POST", path, ship, header).want(http.StatusUnauthorized)
		}
		for _, path := range []string{"/", "/api.js", "//api/cards", "/x/../api/cards"} {
			got := r.send("GET", path, "", header)
			testkit.Lacks(t, got.body+got.header.Get("Set-Cookie"), "migration", secret, "Max-Age")
		}
	}
	r.send("GET", "/api/cards", "", proof, "Cookie: ").want(http.StatusUnauthorized)
	testkit.Contains(t, r.send("GET", card, "", proof).want(http.StatusOK).body, `"status":"open"`)
	r.send("POST", card+"/answer", ship, proof).want(http.StatusOK)

	stored, err := os.ReadFile(keyringIn(r.dir).path(browserKey, cookie))
	testkit.Check(t, err)
	testkit.Lacks(t, string(stored), secret, cookie)
}

func TestAnyOneMarkOfABrowserBindsTheCookie(t *testing.T) {
	r := newRig(t, "")
	for _, mark := range []string{
		navigation, "Accept: image/*", "Accept-Language: de", "User-Agent: Mozilla/5.0", "Sec-Fetch-Mode: navigate",
		"Sec-Fetch-Site: cross-site", "Upgrade-Insecure-Requests: 1", "Referer: http://localhost/",
	} {
		proof := r.signInAsBrowser("User-Agent: curl/8.5.0", "Accept: */*", mark)
		r.send("GET", "/api/cards", "").want(http.StatusUnauthorized)
		r.send("GET", "/api/cards", "", proof).want(http.StatusOK)
	}
}

func TestCurlsCookieWorksAlone(t *testing.T) {
	r := newRig(t, "")
	got := r.send("GET", r.link(), "", "User-Agent: curl/8.5.0", "Accept: */*").want(http.StatusSeeOther)
	r.cookie, _, _ = strings.Cut(got.header.Get("Set-Cookie"), ";")
	r.send("POST", r.raise(decision())+"/answer", ship).want(http.StatusOK)
}

func TestCookiesThatAnotherPortAddsDoNotShutTheOwnerOut(t *testing.T) {
	r := newRig(t, "")
	proof := r.signInAsBrowser(navigation)
	name, _, _ := strings.Cut(r.cookie, "=")
	r.cookie = name + `=tossed; other={"a": 1}; ` + r.cookie + "; " + name + "=late"
	r.send("GET", "/", "").want(http.StatusOK)
	r.send("GET", "/api/cards", "", proof).want(http.StatusOK)
	r.send("POST", "/api/sign-out", "", proof).want(http.StatusNoContent)
	r.send("GET", "/api/cards", "", proof).want(http.StatusUnauthorized)
}

func TestSigningInAgainVoidsTheBrowsersEarlierSecrets(t *testing.T) {
	r := newRig(t, "")
	proof := r.signInAsBrowser(navigation)
	earlier := r.cookie
	r.signInAsBrowser(navigation)
	r.send("GET", "/api/cards", "", proof).want(http.StatusUnauthorized)
	r.send("GET", "/api/cards", "", proof, "Cookie: "+earlier).want(http.StatusUnauthorized)
}

func TestACookieFromBeforeProofsOpensNothing(t *testing.T) {
	r := signedIn(t)
	name, _, _ := strings.Cut(r.cookie, "=")
	stored, err := json.Marshal(key{Format: state.Format{Version: 1}, Expires: time.Now().Add(time.Hour)})
	testkit.Check(t, err)
	testkit.Check(t, os.WriteFile(filepath.Join(r.dir, "page", "cookie-"+digest("OLD")), stored, 0o600))
	for _, path := range []string{"/", "/api/cards"} {
		got := r.send("GET", path, "", "Cookie: "+name+"=OLD").want(http.StatusUnauthorized)
		testkit.Contains(t, got.body, "beckon open")
	}
}
