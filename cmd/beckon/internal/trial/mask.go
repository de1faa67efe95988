package trial

import (
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"beckon/internal/sys/redact"
	"beckon/internal/sys/text"
)

const masked = "…"

// mask makes the words of a platform or of the network fit for a bug report.
func (t *chatTrial) mask(detail string) string {
	settings := t.Config.Chat(t.platform.Table)
	host, _ := os.Hostname() // If it has none, no error names it.
	names := []string{settings.Owner, t.bot, host, hostOf(settings.APIURL)}
	for _, variable := range []string{"HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"} {
		names = append(names, hostOf(os.Getenv(variable)))
	}
	if home, err := os.UserHomeDir(); err == nil && len(home) > 1 { // It may have spaces, which end any other path.
		detail = strings.ReplaceAll(detail, home, "/~")
	}
	return maskNames(text.Line(redact.Clean(detail, t.Config.Secrets()...)), names)
}

func hostOf(address string) string {
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return parsed.Hostname()
}

// maskNames hides the names that are known, and whatever has the shape of an address, a path or an id.
func maskNames(detail string, known []string) string {
	shapes := []string{
		`^Slack [a-z]+(?:\.\w+)+:`,                        // A method, which looks like a host and is kept.
		`\b[a-z][a-z0-9+]*://[^\s"]+`,                     // A URL.
		`(?:\B/[^\s/]+/|\b[A-Za-z]:\\)[^\s:;"]*`,          // A path.
		`\[[0-9A-Fa-f:.]+(?:%[^\]]+)?\](?::\d+)?`,         // An IPv6 address with its port,
		`[0-9A-Fa-f]*(?::[0-9A-Fa-f]*){2,}`,               // and one without.
		`[\pL\pN*_-]+(?:\.[\pL\pN_-]+)+(?::\d+)?`,         // A host or an IPv4 address.
		`\b(?:\d{5,}|[UWDCGTEABF][A-Z0-9]*\d[A-Z0-9]*)\b`, // An id.
	}
	for _, name := range slices.DeleteFunc(slices.Clone(known), func(name string) bool { return name == "" }) {
		shapes = append(shapes, `(?i:`+edge(name[0])+regexp.QuoteMeta(name)+edge(name[len(name)-1])+`)`)
	}
	// A host of one word has no shape, but Go's own errors say where one stands.
	detail = regexp.MustCompile(`\b(lookup) [^\s:]+|\b(valid for|wanted to match) [^;)]+`).
		ReplaceAllString(detail, "$1$2 "+masked)
	pattern := regexp.MustCompile(strings.Join(shapes, "|"))
	pattern.Longest()
	return pattern.ReplaceAllStringFunc(detail, func(found string) string {
		if strings.HasPrefix(found, "Slack ") && strings.HasSuffix(found, ":") {
			return found
		}
		return masked
	})
}

// edge keeps a name from matching within a longer word. Only an ASCII letter or digit has such a boundary.
func edge(c byte) string {
	if c < utf8.RuneSelf && (unicode.IsLetter(rune(c)) || unicode.IsDigit(rune(c))) {
		return `\b`
	}
	return ""
}
