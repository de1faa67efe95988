package config

import (
	"strings"
	"testing"
)

// These only read the config. Nothing is dialled.
func TestAServerBeyondLoopbackNeedsTLSAndCredentials(t *testing.T) {
	const unprotected = "beyond loopback"
	for table, problem := range map[string]string{
		`url = "nats://127.0.0.1:4222"`: "",
		`url = "nats://[::1]:4222"`:     "",
		`url = "nats://localhost"`:      "",

		`url = "nats://nats.invalid"`:                                    unprotected,
		`url = "nats://127.0.0.1.invalid"`:                               unprotected,
		`url = "nats://192.0.2.1"`:                                       unprotected,
		`url = "tls://nats.invalid"`:                                     unprotected,
		`url = "nats://me:hunter2-word@nats.invalid"`:                    unprotected,
		`url = "nats://nats.invalid"; private_network = false`:           unprotected,
		`url = "nats://nats.invalid"; private_network = true`:            "",
		`url = "tls://me:hunter2-word@nats.invalid"`:                     "",
		`url = "tls://nats.invalid"; password_env = "P"`:                 "",
		`url = "nats://nats.invalid"; password = "p"; ca_file = "a.crt"`: "",

		`url = "nats://127.0.0.1,nats://nats.invalid"`:           "not one address",
		`url = "http://me:hunter2-word@127.0.0.1"`:               "not one address",
		`url = "tls://me:hunter2-word@nats.invalid"; password=1`: "not both",
		`url = ""`: "needs a url",
	} {
		cfg, err := parse("config.toml", "[relay]\nname = \"laptop\"\n"+strings.ReplaceAll(table, "; ", "\n"))
		switch {
		case (err == nil) != (problem == "") || cfg.Relay.On() != (problem == ""):
			t.Errorf("%s: got %v, with the URL %q", table, err, cfg.Relay.URL)
		case err != nil && (!strings.Contains(err.Error(), problem) || strings.Contains(err.Error(), "hunter2")):
			t.Errorf("%s: got %v, want %q", table, err, problem)
		case strings.Contains(cfg.Relay.URL, "hunter2"):
			t.Errorf("%s: the password is still in the URL", table)
		}
	}
}

func TestAMachinesNameIsOneTokenOfASubject(t *testing.T) {
	for _, name := range []string{"", "my.laptop", "my laptop", "*", ">", "a@b", strings.Repeat("a", 41)} {
		_, err := parse("config.toml", "[relay]\nurl = \"nats://127.0.0.1\"\nname = \""+name+"\"")
		if err == nil || !strings.Contains(err.Error(), "relay.name") {
			t.Errorf("%q: got %v", name, err)
		}
	}
}

func TestTheMachineWithAChatIsTheHub(t *testing.T) {
	const relay = "[relay]\nurl = \"nats://127.0.0.1\"\nname = \"laptop\"\n"
	for chat, isHub := range map[string]bool{
		"": false, "[telegram]\ntoken = \"1:a\"\nowner = 1": true, "[telegram]\ntoken = \"1:a\"": true,
	} {
		if cfg, err := parse("config.toml", relay+chat); err != nil || cfg.IsHub() != isHub || cfg.IsSpoke() == isHub {
			t.Errorf("%q: got %+v, %v", chat, cfg, err)
		}
	}
}
