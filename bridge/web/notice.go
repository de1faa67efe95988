package web

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"html"
	"net/http"
)

const noticeStyle = `:root{color-scheme:light dark}h1{font-size:1.25rem}` +
	`body{font:1rem/1.5 system-ui,sans-serif;max-width:28rem;margin:24vh auto;padding:0 1.5rem}`

// A notice is a page that needs no other file, since no other is served without the cookie.
type notice struct {
	// title and words are markup.
	title, words string
	// script, if set, is run, and finds value in its element's data-value.
	script, value string
}

func (n notice) write(w http.ResponseWriter, status int) {
	policy, script := basePolicy+"; style-src "+hashSource(noticeStyle), ""
	if n.script != "" {
		policy += "; script-src " + hashSource(n.script)
		script = fmt.Sprintf(`<script data-value="%s">%s</script>`, html.EscapeString(n.value), n.script)
	}
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	fmt.Fprintf(w, `<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">`+
		`<title>beckon</title><style>%s</style><h1>%s</h1><p>%s</p>%s</html>`, noticeStyle, n.title, n.words, script)
}

// hashSource lets a policy allow exactly this inline text.
func hashSource(inline string) string {
	sum := sha256.Sum256([]byte(inline))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
