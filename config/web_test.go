package config

import (
	"fmt"
	"strings"
	"testing"
)

func TestWebIsOnLoopbackUnlessToldOtherwise(t *testing.T) {
	for table, want := range map[string]string{
		`listen = "127.0.0.1:8084"`:                "127.0.0.1:8084 ",
		`listen = " Localhost:80"`:                 "127.0.0.1:80 ",
		`listen = "[::1]:8084"`:                    "[::1]:8084 ",
		"listen = ':8084'\nbeyond_loopback = true": "0.0.0.0:8084 ",
		"listen = '127.0.0.1:8084'\n" +
			"url = 'https://Laptop.example.net:443/'": "127.0.0.1:8084 https://laptop.example.net",
	} {
		cfg, err := parse("config.toml", "[web]\n"+table)
		if got := fmt.Sprint(cfg.Web.Listen, " ", cfg.Web.URL); err != nil || got != want || !cfg.KeepsSteps() {
			t.Errorf("%s: got %q, %v", table, got, err)
		}
	}
}

func TestAMistakeLeavesThePageOff(t *testing.T) {
	for table, cause := range map[string]string{
		`listen = ":8084"`:                 "not loopback",
		`listen = "0.0.0.0:8084"`:          "not loopback",
		`listen = "192.0.2.7:8084"`:        "beyond_loopback",
		`listen = 8084`:                    "IP address and a port",
		`listen = "127.0.0.1:0"`:           "IP address and a port",
		`listen = "http://127.0.0.1:8084"`: "IP address and a port",
		`listen = "laptop:8084"`:           "IP address and a port",
		`lisen = "127.0.0.1:8084"`:         `did you mean "web.listen"`,
		"listen = '127.0.0.1:8084'\nurl = 'https://example.net/beckon'": "only a scheme and a host",
	} {
		cfg, err := parse("config.toml", "[web]\n"+table)
		if err == nil || !strings.Contains(err.Error(), cause) || cfg.Web.On() {
			t.Errorf("%s: got %+v, %v", table, cfg.Web, err)
		}
	}
}
