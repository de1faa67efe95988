package redact

import (
	"strings"
	"testing"
)

func TestSecretsAreMasked(t *testing.T) {
	// Built from parts, so that no scanner takes this file for a leak.
	body := strings.Repeat("a1B2", 9)
	for _, c := range []struct{ before, secret, after string }{
		{"key ", "AKIA" + "ABCDEFGH12345678", " here"},
		{"", "ghp" + "_" + body, ""},
		{"", "github_pat" + "_" + body, ""},
		{"", "glpat" + "-" + body, ""},
		{"'", "sk-ant" + "-api03-" + body, "'"},
		{"", "sk_live" + "_" + body, ""},
		{"", "xoxb" + "-1234-" + body, ""},
		{"", "AIza" + body, ""},
		{"", "npm" + "_" + body, ""},
		{"", "eyJ" + body + ".eyJ" + body + "." + body, ""},
		{"https://example.org/bot", "123456789:" + body, "/getMe"},
		{"", "M" + body[:23] + ".abc123." + body, ""},
		{"https://hooks.slack.com/services/", "T0/B0/" + body, ""},
		{"postgres://app:", "p@ss", "@db/shop"},
		{"postgres://app:", "Zx9/kQ2p", "@db/x"},
		{"https://", body, "@example.org/repo"},
		{"DB_PASS=", "hunter", ""},
		{"OPENAI_KEY=", "hunter", ""},
		{"SECRET_KEY_BASE=", "hunter", ""},
		{"mysql -u root -p", "hunter", " shop"},
		{`curl -d "{\"password\":\"`, "hunter", `\"}"`},
		{"redis://:", "hunter2", "@cache"},
		{"Authorization: Bearer ", "abcdefgh", ""},
		{"curl -u admin:", "hunter", " http://x"},
		{"export DB_PASSWORD=", "hunter", " && run"},
		{"aws_secret_access_key = ", body + "/+x", ""},
		{`{"api_key": "`, "two words", `"}`},
		{"password: ", "hunter22", ""},
		{"//example.org/:_auth=", "aHVudGVyMg==", ""},
		{"admin:", "$apr1$" + body, ""},
		{"mysql --password ", "hunter22", " shop"},
		{"x\n", "-----BEGIN RSA PRIVATE" + " KEY-----\n" + body + "\n-----END RSA PRIVATE KEY-----", "\ny"},
		{"cut short: ", "-----BEGIN PRIVATE" + " KEY-----\n" + body, ""},
	} {
		want := c.before + Masked + c.after
		if got := Mask(c.before + c.secret + c.after); got != want || Mask(got) != want {
			t.Errorf("got %q, and then %q; want %q", got, Mask(got), want)
		}
	}
}

func TestOrdinaryTextStays(t *testing.T) {
	for _, s := range []string{
		"commit 3f786850e387550fdab836ed7e6dc881de23001b", "7849134f-25e3-475f-b6ac-3d120380184a",
		"/home/dev/project/internal/token/token.go:41:9", "https://example.org:8080/a@b", "git@example.org:me/repo.git",
		"unexpected token: identifier", "the password is required", "TOKEN=$TOKEN", "token := lexer.Next()", "if token == nil {",
		"risk-assessment-for-the-new-service", "sort_key=name",
	} {
		if got := Mask(s); got != s {
			t.Errorf("%q became %q", s, got)
		}
	}
}

func TestKnownSecretsAreMaskedWhateverTheirShape(t *testing.T) {
	if got := Mask("a 123:abc b", "123:abc", "a"); got != "a "+Masked+" b" {
		t.Errorf("got %q", got)
	}
}
