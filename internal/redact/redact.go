// Package redact masks secrets in text.
package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Masked stands where a secret stood.
const Masked = "[masked]"

// minKnown keeps a trivially short configured secret from shredding ordinary text.
const minKnown = 6

// A rule masks its pattern's last group. The pattern is compiled only once the
// text contains one of its keywords, so clean text costs a hook almost nothing.
type rule struct {
	keywords []string // lower case; with none, the rule is for text that has a long run
	pattern  string
}

const secretName = `(?:password|passwd|passphrase|secret|token|credentials?|(?:api|access|private|secret|account|auth)[_-]?key(?:_base)?|(?-i:[A-Z]_(?:KEY|PASS)))`

var nameKeywords = []string{"pass", "secret", "token", "credential", "key"}

var rules = []rule{
	{[]string{"private key"}, `(?s)(-----BEGIN [A-Z0-9 ]*PRIVATE KEY[A-Z ]*-----.*?(?:-----END [A-Z0-9 ]*-----|$))`},
	{[]string{"://"}, `://[^\s/:@]*:([^\s/]+|\d*[^\s\d/@][^\s@]*)@`}, // A password may hold a slash, but is no port.
	{[]string{"://"}, `://([\w-]{20,})@`},
	{[]string{"mysql", "mariadb"}, `\b(?:mysql|mariadb)\w*\s(?:[^\n|;]*\s)?-p["']?([^\s"']+)`},
	{[]string{"akia", "asia"}, `\b((?:AKIA|ASIA)[A-Z0-9]{16})`},
	{[]string{"ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"}, `((?:gh[pousr]|github_pat)_\w{20,})`},
	{[]string{"glpat-", "pypi-", "sk-"}, `\b((?:glpat-|pypi-AgE|sk-)[\w-]{20,})`},
	{[]string{"k_live_", "k_test_", "whsec_", "npm_", "hf_", "gsk_", "dop_v1_", "shpat_"},
		`\b((?:[sr]k_live|[sr]k_test|whsec)_[A-Za-z0-9]{16,}|(?:npm|hf|gsk|dop_v1|shpat)_[A-Za-z0-9]{30,})`},
	{[]string{"xox", "xapp-"}, `\b((?:xox[a-z]|xapp)-[\w-]{10,})`},
	{[]string{"aiza", "ya29.", "gocspx-"}, `\b((?:AIza|ya29\.|GOCSPX-)[\w-]{20,})`},
	{[]string{"sg."}, `\b(SG\.[\w-]{16,}\.[\w-]{16,})`},
	{[]string{"age-secret-key-"}, `(AGE-SECRET-KEY-1\w{20,})`},
	{[]string{"eyj"}, `\b(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`},
	{nil, `(?:\b|bot)(\d{6,12}:[\w-]{30,})`},             // Telegram bot
	{nil, `\b([MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,})`}, // Discord bot
	{[]string{"hooks.slack.com", "/api/webhooks/"}, `(?:hooks\.slack\.com/services|/api/webhooks)/([\w/-]{20,})`},
	{[]string{"authorization"}, `(?i)authorization["']?\s*[:=]\s*["']?(?:bearer|basic|token|bot)\s+([\w.~+/=-]{8,})`},
	{[]string{"_auth"}, `\b_auth\s*=\s*["']?([\w+/=]{8,})`},                                                  // npm
	{[]string{"$apr1$", "$2", "$5$", "$6$", "$argon2"}, `(\$(?:apr1|2[aby]|5|6|argon2\w+)\$[\w./$=,+]{8,})`}, // A password's hash.
	{[]string{"bearer"}, `(?i)\bbearer\s+([\w.~+/=-]{20,})`},
	{[]string{"curl"}, `\bcurl\b[^\n|;]*\s(?:-u|--user)[ =]?["']?[^\s:"']+:([^\s"']+)`},
	{nameKeywords, `(?i)` + secretName + `\\?["']?\s*[:=]\s*\\?["']([^\s"'$][^"'\n]{2,}[^"'\n\\])\\?["']`},
	{nameKeywords, `(?i)` + secretName + `=([^\s"'&$=][^\s"'&]{3,})`},
	// Prose and code also put a space after these names, so the value must hold a digit.
	{nameKeywords, `(?i)(?:` + secretName + `["']?(?::| =) *|--[\w-]*` + secretName + ` )` +
		`([^\s"'$(]{5,}\d[^\s"']*|[^\s"'$(]*\d[^\s"']{5,})`},
}

var compiled sync.Map // pattern to *regexp.Regexp

func (r rule) mask(s string) string {
	entry, ok := compiled.Load(r.pattern)
	if !ok {
		entry, _ = compiled.LoadOrStore(r.pattern, regexp.MustCompile(r.pattern))
	}
	var out strings.Builder
	rest := 0
	for _, match := range entry.(*regexp.Regexp).FindAllStringSubmatchIndex(s, -1) {
		out.WriteString(s[rest:match[len(match)-2]])
		out.WriteString(Masked)
		rest = match[len(match)-1]
	}
	return out.String() + s[rest:]
}

// Mask replaces common kinds of secret, and each of the known ones, with Masked.
// Call it before cutting text: half a secret no longer looks like one.
func Mask(s string, known ...string) string {
	for _, secret := range known {
		if len(secret) >= minKnown {
			s = strings.ReplaceAll(s, secret, Masked)
		}
	}
	lower, long := strings.ToLower(s), hasLongRun(s)
	for _, r := range rules {
		if r.keywords == nil && long || slices.ContainsFunc(r.keywords, func(k string) bool { return strings.Contains(lower, k) }) {
			s = r.mask(s)
		}
	}
	return s
}

// hasLongRun reports whether the text has the 27 characters of [\w-] in a row that every bot token ends with.
func hasLongRun(s string) bool {
	run := 0
	for i := range len(s) {
		if c := s[i]; c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '_' || c == '-' {
			run++
		} else {
			run = 0
		}
		if run == 27 {
			return true
		}
	}
	return false
}
