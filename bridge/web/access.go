package web

import (
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"beckon/config"
)

const (
	// The trusted-types directives make the browser refuse any string as markup.
	basePolicy = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; " +
		"require-trusted-types-for 'script'; trusted-types 'none'"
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
		origins = append(origins,
			"http://"+strings.TrimSuffix(net.JoinHostPort(host, strconv.Itoa(int(cfg.Listen.Port()))), ":80"))
	}
	return origins
}

// guard alone decides who gets in. Host defeats a name that was rebound to this address. Origin and
// Sec-Fetch-Site defeat another page, even one on another port of this host, whose requests carry the cookie.
// The server on that port is sent the cookie too, so a browser's cookie opens only the files, which hold no data.
func (s *server) guard(files, routes http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h := w.Header()
		h.Set("Content-Security-Policy", pagePolicy)
		h.Set("X-Content-Type-Options", "nosniff")
		h.Set("Cross-Origin-Resource-Policy", "same-origin")
		h.Set("Cross-Origin-Opener-Policy", "same-origin")
		h.Set("Referrer-Policy", "no-referrer")
		h.Set("Cache-Control", "no-store")

		host, origin := strings.ToLower(r.Host), r.Header.Get("Origin")
		reads := r.Method == http.MethodGet || r.Method == http.MethodHead
		isAPI := strings.HasPrefix(r.URL.Path, "/api/")
		wrongOrigin := (origin != "" || !reads) && !slices.Contains(s.origins, origin)
		switch {
		case !slices.Contains(s.origins, "http://"+host) && !slices.Contains(s.origins, "https://"+host):
			fail(w, refusal{http.StatusForbidden, "this is not the page's address; for a tunnel, set web.url"})
		case wrongOrigin, isAPI && strings.HasSuffix(r.Header.Get("Sec-Fetch-Site"), "-site"):
			fail(w, refusal{http.StatusForbidden, "the request's Origin is not the page"})
		case r.URL.Path == signInPath && r.Method == http.MethodGet:
			s.signIn(w, r)
		case isAPI && s.isSignedIn(r):
			routes.ServeHTTP(w, r)
		case isAPI:
			fail(w, refusal{http.StatusUnauthorized, "not signed in; run `beckon open`"})
		case s.hasCookie(r):
			files.ServeHTTP(w, r)
		default:
			notice{title: "You are not signed in", words: "Run <code>beckon open</code> in a terminal for a link."}.
				write(w, http.StatusUnauthorized)
		}
	})
}

// isSignedIn takes a script's cookie alone, and a browser's only with its proof.
func (s *server) isSignedIn(r *http.Request) bool {
	return slices.ContainsFunc(cookiesOf(r), func(cookie string) bool {
		return s.keys.holds(scriptKey, cookie) || s.keys.proves(cookie, r.Header.Get(proofHeader))
	})
}

func (s *server) hasCookie(r *http.Request) bool {
	return slices.ContainsFunc(cookiesOf(r), func(cookie string) bool {
		return s.keys.holds(scriptKey, cookie) || s.keys.holds(browserKey, cookie)
	})
}
