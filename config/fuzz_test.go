package config

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"beckon/internal/test/testkit"
)

// Whatever the file holds, a hook gets settings that it can use, and a byte-order mark and CRLF change nothing.
func FuzzConfig(f *testing.F) {
	example, err := os.ReadFile("../examples/config.toml")
	testkit.Check(f, err)
	for _, seed := range []string{
		string(example),
		strings.ReplaceAll(string(example), "\n# ", "\n"),
		"",
		"mdoe = “stop”",
		"hold = -1\n[[notify]]",
		"[slack]\nowner = 1.5",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		if len(source) > maxBytes {
			return
		}
		cfg, err := parse("config.toml", source)
		isMode := cfg.Mode == Shadow || cfg.Mode == Hint || cfg.Mode == Stop
		if !isMode || cfg.Hold < 0 || cfg.Hold > MaxHold || cfg.Notify.Grace < 0 {
			t.Errorf("got %+v", cfg)
		}
		hasLongString := strings.Contains(source, `"""`) || strings.Contains(source, "'''")
		if err != nil || !utf8.ValidString(source) || strings.ContainsAny(source, "\r\ufeff") || hasLongString {
			return
		}
		saved, err := parse("config.toml", "\ufeff"+strings.ReplaceAll(source, "\n", "\r\n"))
		if err != nil || fmt.Sprint(saved) != fmt.Sprint(cfg) || !slices.Equal(saved.Tokens(), cfg.Tokens()) {
			t.Errorf("as Windows saves it, got %+v, %v", saved, err)
		}
	})
}
