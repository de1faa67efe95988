package config_test

import (
	"fmt"
	"strings"
	"testing"

	"beckon/config"
	"beckon/internal/test/testkit"
)

func TestScopeSettings(t *testing.T) {
	const table = "[scope]\nallow = [\n  'docs/',\n  ' *.md ',\n]\nsensitive = 'billing/**'\nedit_line = false\n"
	for content, want := range map[string]string{
		"":    "{[] [] true}",
		table: "{[docs/ *.md] [billing/**] false}",
		"\ufeff" + strings.ReplaceAll(table, "\n", "\r\n"): "{[docs/ *.md] [billing/**] false}",
		"[scope]\nallow = []\nedit_line = 'False'":         "{[] [] false}",
	} {
		if cfg, err := config.Load(write(t, content)); err != nil || fmt.Sprint(cfg.Scope) != want {
			t.Errorf("%q: got %v, %v", content, cfg.Scope, err)
		}
	}
	for line, want := range map[string]string{
		"allow = ['[a']":            `scope.allow has "[a", which is not a glob`,
		"allow = ['']":              "not a glob",
		"sensitive = ['!docs']":     "no !",
		`sensitive = ['src\auth']`:  "use / between folders",
		"sensitive = 'auth/, *.tf'": `as in ["docs/", "*.md"]`,
		"sensitive = true":          `as in ["docs/", "*.md"]`,
		"edit_line = 'sometimes'":   "scope.edit_line",
		"alow = ['docs']":           `did you mean "scope.allow"`,
	} {
		_, err := config.Load(write(t, "[scope]\n"+line))
		testkit.Contains(t, fmt.Sprint(err), want)
	}
}
