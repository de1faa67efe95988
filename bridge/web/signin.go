package web

import (
	"crypto/rand"
	"net"
	"net/http"
	"slices"
	"strings"
)

const (
	signInPath      = "/sign-in"
	signInParameter = "token"

	// proofHeader carries a browser's second secret. Cookies go to every port of a host, but
	// the proof is in localStorage, which only the page's origin can read. See page/api.js.
	proofHeader = "Beckon-Proof"
	// keepProof goes on by script, since a redirect from a link on another site would go without the cookie.
	keepProof = `localStorage.setItem("proof", document.currentScript.dataset.value); location.replace("/");`
)

func (s *server) signIn(w http.ResponseWriter, r *http.Request) {
	if !s.keys.spend(linkKey, r.URL.Query().Get(signInParameter)) {
		notice{
			title: "That link has been used, or has expired",
			words: "Run <code>beckon open</code> in a terminal for a new one.",
		}.write(w, http.StatusUnauthorized)
		return
	}
	kind, proof := browserKey, rand.Text()
	if isScript(r) {
		kind, proof = scriptKey, ""
	}
	cookie, err := s.keys.issue(kind, cookieLife, proof)
	if err != nil {
		fail(w, err)
		return
	}
	s.voidCookies(r)
	s.setCookie(w, r, cookie, int(cookieLife.Seconds()))
	if kind == scriptKey {
		http.Redirect(w, r, "/", http.StatusSeeOther)
		return
	}
	// This is the only reply that ever holds the proof.
	notice{
		title:  "Signing in",
		words:  "If this stays, allow JavaScript and site data here, and run <code>beckon open</code> again.",
		script: keepProof,
		value:  proof,
	}.write(w, http.StatusOK)
}

// isScript reports whether a request bears no mark of a browser. Any one mark is enough, since a browser may
// lack some: it sends no Sec-Fetch-Mode over plain HTTP beyond loopback, and its User-Agent can be changed.
func isScript(r *http.Request) bool {
	marks := []string{"Accept-Language", "Sec-Fetch-Mode", "Sec-Fetch-Site", "Upgrade-Insecure-Requests", "Referer"}
	if slices.ContainsFunc(marks, func(name string) bool { return r.Header.Values(name) != nil }) {
		return false
	}
	accept := strings.Join(r.Header.Values("Accept"), ",")
	wantsNoPage := slices.Contains([]string{"", "*/*", "application/json"}, accept)
	return wantsNoPage && !strings.Contains(r.UserAgent(), "Mozilla")
}

func (s *server) signOut(w http.ResponseWriter, r *http.Request) {
	s.voidCookies(r)
	s.setCookie(w, r, "", -1)
	w.WriteHeader(http.StatusNoContent)
}

func (s *server) voidCookies(r *http.Request) {
	for _, cookie := range cookiesOf(r) {
		s.keys.spend(browserKey, cookie)
		s.keys.spend(scriptKey, cookie)
	}
}

func (s *server) setCookie(w http.ResponseWriter, r *http.Request, value string, seconds int) {
	http.SetCookie(w, &http.Cookie{
		Name: cookieName(r), Value: value, Path: "/", MaxAge: seconds,
		HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: s.cfg.Web.URL == "https://"+strings.ToLower(r.Host),
	})
}

// cookieName has the port, since a host's ports share their cookies, and a tunnel may lead to a second beckon.
func cookieName(r *http.Request) string {
	_, port, _ := net.SplitHostPort(r.Host) // There may be none.
	return "beckon" + port
}

// cookiesOf returns every value under the cookie's name, since another port can add its own in front of the page's.
func cookiesOf(r *http.Request) (values []string) {
	for _, cookie := range r.CookiesNamed(cookieName(r)) {
		values = append(values, cookie.Value)
	}
	return values
}
