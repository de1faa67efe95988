package trial

import "testing"

func TestAnErrorKeepsItsCauseAndLosesItsNames(t *testing.T) {
	for detail, want := range map[string]string{
		"Telegram getMe: dial tcp: lookup bots.corp.example on 10.0.0.53:53: no such host": "" +
			"Telegram getMe: dial tcp: lookup … on …: no such host",
		"read tcp [fe80::1%en0]:51234->[2001:db8::7]:443: reset":  "read tcp …->…: reset",
		"no route to 2001:db8::7":                                 "no route to …",
		"proxyconnect tcp: dial tcp: lookup squid: no such host":  "proxyconnect tcp: dial tcp: lookup …: no such host",
		"x509: certificate is valid for gate, *.corp, not botbox": "x509: certificate is valid for …",
		`Get "wss://a.example/link?ticket=1": EOF`:                `Get "…": EOF`,
		"Slack chat.postMessage: not_in_channel D024BE91L":        "Slack chat.postMessage: not_in_channel …",
		"the channel is not with user 4242 or 80351110224678912":  "the channel is not with user … or …",
		"open /home/someone/token: permission denied":             "open …: permission denied",
		`open C:\Users\someone\token: denied`:                     "open …: denied",
		"My_Bot cannot reach laptop or laptop.corp.example":       "… cannot reach … or …",
		"@Écho was blocked":                                       "… was blocked",
		"HTTP 502; add files:read, or send /newbot":               "HTTP 502; add files:read, or send /newbot",
	} {
		if got := maskNames(detail, []string{"4242", "my_bot", "laptop", "@écho", ""}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
