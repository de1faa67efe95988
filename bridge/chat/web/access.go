package web

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"beckon/config"
)

const (
	signInPath      = "/sign-in"
	signInParameter = "token"

	// The trusted-types directives make the browser refuse any string as markup.
	basePolicy = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"
	pagePolicy = basePolicy + "; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'"
)

// originsOf lists where a browser may be, starting with where links lead.
func originsOf(cfg config.Web) (origins []string) {
	if cfg.URL != "" {
		origins = append(origins, cfg.URL)
	}
	address := cfg.Listen.Addr()
	hosts := []string{address.String()}
	switch {
	case address.IsUnspecified():
		hosts = []string{"127.0.0.1", "localhost", "::1"}
	case address.IsLoopback():
		hosts = append(hosts, "localhost")
	}
	for _, host := range hosts {
		origins = append(origins, "http://"+strings.TrimSuffix(net.JoinHostPort(host, strconv.Itoa(int(cfg.Listen.Port()))), ":80"))
	}
	return origins
}

// guard alone decides who gets in. Host defeats a name that was rebound to this address. Origin and
// Sec-Fetch-Site defeat another page, even one on another port of this host, whose requests carry the cookie.
func (s *server) guard(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", pagePolicy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Cross-Origin-Opener-Policy", "same-origin")
		h.Set("Referrer-Policy", "no-referrer")
		h.Set("Cache-Control", "no-store")

		host, origin := strings.ToLower(r.Host), r.Header.Get("Origin")
		reads, isAPI := r.Method == http.MethodGet || r.Method == http.MethodHead, strings.HasPrefix(r.URL.Path, "/api/")
		switch {
		case !slices.Contains(s.origins, "http://"+host) && !slices.Contains(s.origins, "https://"+host):
			fail(w, refusal{http.StatusForbidden, "this is not the page's address; for a tunnel, set web.url"})
		case (origin != "" || !reads) && !slices.Contains(s.origins, origin), isAPI && strings.HasSuffix(r.Header.Get("Sec-Fetch-Site"), "-site"):
			fail(w, refusal{http.StatusForbidden, "the request's Origin is not the page"})
		case r.URL.Path == signInPath && r.Method == http.MethodGet:
			s.signIn(w, r)
		case s.keys.holds(cookieKey, cookieOf(r)):
			next.ServeHTTP(w, r)
		case isAPI:
			fail(w, refusal{http.StatusUnauthorized, "not signed in; run `beckon open`"})
		default:
			notice(w, http.StatusUnauthorized, "You are not signed in", "Run <code>beckon open</code> in a terminal for a link.")
		}
	})
}

func (s *server) signIn(w http.ResponseWriter, r *http.Request) {
	if !s.keys.spend(linkKey, r.URL.Query().Get(signInParameter)) {
		notice(w, http.StatusUnauthorized, "That link has been used, or has expired", "Run <code>beckon open</code> in a terminal for a new one.")
		return
	}
	secret, err := s.keys.issue(cookieKey, cookieLife)
	if err != nil {
		fail(w, err)
		return
	}
	s.keys.spend(cookieKey, cookieOf(r))
	s.setCookie(w, r, secret, int(cookieLife.Seconds()))
	if r.Header.Get("Sec-Fetch-Site") == "cross-site" { // A redirect would count as that site's too, and go without the cookie.
		w.Header().Set("Refresh", "0; url=/")
		notice(w, http.StatusOK, "You are signed in", `<a href="/">Go on to the page.</a>`)
		return
	}
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func (s *server) signOut(w http.ResponseWriter, r *http.Request) {
	s.keys.spend(cookieKey, cookieOf(r))
	s.setCookie(w, r, "", -1)
	w.WriteHeader(http.StatusNoContent)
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

func cookieOf(r *http.Request) string {
	if cookie, err := r.Cookie(cookieName(r)); err == nil {
		return cookie.Value
	}
	return ""
}

// notice writes a page that needs no other file, since no other is served without the cookie. Its words are markup.
func notice(w http.ResponseWriter, status int, title, words string) {
	const style = `:root{color-scheme:light dark}body{font:1rem/1.5 system-ui,sans-serif;max-width:28rem;margin:24vh auto;padding:0 1.5rem}h1{font-size:1.25rem}`
	sum := sha256.Sum256([]byte(style))
	w.Header().Set("Content-Security-Policy", basePolicy+"; style-src 'sha256-"+base64.StdEncoding.EncodeToString(sum[:])+"'")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	fmt.Fprintf(w, `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width"><title>beckon</title><style>%s</style><h1>%s</h1><p>%s</p></html>`,
		style, title, words)
}
