package redact

import (
	"strings"
	"testing"
	"unicode/utf8"

	"beckon/internal/test/fake/fakesecret"
)

func TestEveryKindIsMaskedAndNothingRoundIt(t *testing.T) {
	for seed := range uint64(200) {
		for _, s := range fakesecret.All(seed) {
			for _, frame := range [][2]string{
				{"", ""}, {"use ", " here"}, {"one\r\n+", "\r\ntwo"}, {"é (", ")."}, {"\x1b[31m", "\n"},
			} {
				if strings.HasPrefix(frame[0], "\x1b") &&
					(s.Before != "" || strings.Contains(s.Kind, "Discord") || strings.Contains(s.Kind, "Terraform")) {
					continue // Only a prefix can be told from the colour code that clings to it.
				}
				want := frame[0] + s.Before + Masked + s.After + frame[1]
				if strings.HasPrefix(s.String(), "-----BEGIN") {
					want = frame[0] + maskedKey(s) + frame[1]
				}
				if got := Mask(frame[0] + s.String() + frame[1]); got != want || Mask(got) != want {
					t.Fatalf("%s, seed %d: %q became %q, and then %q", s.Kind, seed, s, got, Mask(got))
				}
			}
		}
	}
}

// maskedKey has a mask for each line between a key's marks.
func maskedKey(s fakesecret.Secret) string {
	key := s.String()
	for _, line := range s.Random {
		key = strings.Replace(strings.Replace(key, line+"==", line, 1), line, Masked, 1)
	}
	return key
}

func TestPartOfAPrivateKeyIsMasked(t *testing.T) {
	for _, s := range fakesecret.All(1) {
		lines := strings.Split(s.Value, "\n")
		if len(lines) == 1 {
			continue
		}
		for name, part := range map[string]string{
			"head":       strings.Join(lines[:3], "\n")[:120],
			"tail":       strings.Join(lines[2:], "\n"),
			"a hunk":     "@@ -2,2 +2,2 @@\n-" + lines[1] + "\n+" + lines[2] + "\n",
			"with lines": "     1\t" + lines[0] + "\n     2\t" + lines[1] + "\n     3\t" + lines[2][:30] + "\n",
		} {
			for _, random := range s.Random {
				if got := Mask(part); strings.Contains(got, random[:8]) {
					t.Errorf("%s of the %s: got %q", name, s.Kind, got)
				}
			}
		}
	}
}

func TestMaskingLeavesACommandsOtherPartsInView(t *testing.T) {
	for _, command := range []string{
		"TOKEN=abc123;rm -r x", "TOKEN=abc123&&rm -r x", "TOKEN=abc123|rm -r x", `PASSWORD="abc123$(rm -r x)"`,
		"PASSWORD=abc123`rm -r x`",
		"PASSWORD=\"`rm -r x`\"", `echo 'API_KEY='$KEY >> .env && rm -r x && echo 'done'`,
		"curl -H Cookie:a=b localhost | rm -r x",
		"grep -l -- '-----BEGIN RSA PRIVATE" + " KEY-----' . | xargs rm -r x", "PASSWORD=`rm -r x`",
		`echo "password="; rm -r x; echo ""`, "grep -e '-----BEGIN PRIVATE" + " KEY-----' y; rm -r x; ls -l .",
	} {
		if got := Mask(command); !strings.Contains(got, "rm -r x") {
			t.Errorf("%q became %q", command, got)
		}
	}
}

func TestOrdinaryTextCostsNoAllocation(t *testing.T) {
	text := strings.Repeat("the token in /src/auth/password_reset.go:41 has the key id "+
		"3f786850e387550fdab836ed7e6dc881de23001b\n", 50)
	if n := testing.AllocsPerRun(5, func() { Mask(text, "a configured secret") }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func FuzzMask(f *testing.F) {
	for i, s := range fakesecret.All(0) {
		f.Add(s.Before, s.String(), uint8(i))
	}
	f.Add(`password="`, "\xff://a:@", uint8(3))
	secrets := fakesecret.All(1)
	f.Fuzz(func(t *testing.T, before, after string, kind uint8) {
		const known = "0wn-t0ken"
		s := secrets[int(kind)%len(secrets)]
		text := before + "\n\n" + s.String() + "\n" + known + after
		got := Mask(text, known)
		for _, secret := range append([]string{known}, s.Random...) {
			if strings.Contains(got, secret) && !strings.Contains(before+after, secret) {
				t.Errorf("the %s or the known secret is left in %q", s.Kind, got)
			}
		}
		if utf8.ValidString(text) && !utf8.ValidString(got) {
			t.Errorf("a character is split in %q", got)
		}
		for kept := range strings.SplitSeq(got, Masked) {
			var found bool
			_, text, found = strings.Cut(text, kept)
			if !found {
				t.Fatalf("%q is not from the text", kept)
			}
		}
	})
}

func TestOtherSpellingsAreMasked(t *testing.T) {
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
		{"OPENAI_KEY=", "hunter22", ""},
		{"DB_PASSWORD=", "mysecretpassword", ""},
		{"POSTGRES_PASSWORD: ", "my.pass.word", ""},
		{"PASSWORD=", "Pass[word]1", ""},
		{"SECRET_KEY='", "a$(b#c9x=k2m", "'"},
		{"DB_PASSWORD_PROD=", "hunter", ""},
		{"API_KEY_2=", "hunter", ""},
		{"password: `", "hunter22", "`"},
		{"**Password:** ", "hunter22", ""},
		{"\"password\":\n  \"", "hunter", `"`},
		{`const apiKey: string = "`, "hunter", `"`},
		{`var password string = "`, "hunter", `"`},
		{`os.Setenv("API_KEY", "`, "Xk29fjs81LmQ", `")`},
		{"- name: DB_PASSWORD\n  value: ", "hunter22", ""},
		{"Uid=sa;PWD=", "hunter", ";"},
		{"curl -su admin:", "hunter", " localhost"},
		{"Cookie: ", "theme=dark; sid=" + body, " sent"},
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
		{"x\n-----BEGIN RSA PRIVATE" + " KEY-----\n", body, "\n-----END RSA PRIVATE KEY-----\ny"},
		{"cut short: -----BEGIN PRIVATE" + " KEY-----\n", body, ""},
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
		"unexpected token: identifier", "the password is required", "TOKEN=$TOKEN", "token := lexer.Next()",
		"if token == nil {",
		"risk-assessment-for-the-new-service", "sort_key=name",
		"GOOGLE_APPLICATION_CREDENTIALS=/etc/shop/account.json", "SSH_KEY=~/.ssh/id_ed25519", "PWD=/home/dev/shop2",
		"--- PASS: TestRetry2 (0.01s)",
		"CACHE_KEY=3f786850e387550fdab836ed7e6dc881de23001b", "key=7849134f-25e3-475f-b6ac-3d120380184a",
		"origin/sk-learn-upgrade-to-v2-and-more",
		"/Users/JoAnn2/Projects/ShopAPI/Sources/X1", "123456789012:7849134f-25e3-475f-b6ac-3d120380184a",
		"http://localhost:3000/@vite/client",
		"login(password=password, token=self.token)", "password=None", "password = os.environ['X1']",
		"password: ${{ secrets.DB_1 }}",
		"postgres://app:${DB_PASSWORD}@db", "mysql -u root -p shop", "mkdir -p build2",
		"kubectl delete secret prod-db-creds2024", "docker run --name mongo -p 27017:27017 mongo",
		`["API_KEY", "OTHER_KEY"]`, "SECRET_KEY=os.getenv('KEY')", "TOKEN_LIMIT=4096",
		"docker login; mkdir -p build2",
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

func TestCleaningHidesNoSecretFromTheMask(t *testing.T) {
	const known = "correct-horse-battery"
	if got := Clean("found "+known[:7]+"\x1b[31m"+known[7:], known); got != "found "+Masked {
		t.Errorf("split in two: %q", got)
	}
	if got := Clean("done\rghp_" + strings.Repeat("a1B", 12)); got != "done"+Masked {
		t.Errorf("joined to a word: %q", got)
	}
}

func TestMaskKnownLeavesOtherSecrets(t *testing.T) {
	if got := MaskKnown("PASSWORD=hunter22 own-token", "own-token"); got != "PASSWORD=hunter22 "+Masked {
		t.Errorf("got %q", got)
	}
}
