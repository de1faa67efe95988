package opencode

import (
	"context"
	_ "embed"
	"encoding/json"
	"strings"

	"beckon/bridge/agent/install"
)

//go:embed plugin.js
var plugin string

func plan(_ context.Context, executable string) install.Plan {
	path, _ := json.Marshal(executable) // A string always marshals.
	source := strings.ReplaceAll(plugin, "\r\n", "\n")
	source = strings.Replace(source, `const BECKON = "beckon"`, "const BECKON = "+string(path), 1)
	return install.Plan{
		Settings: install.OwnFile("// " + install.OwnNotice + "\n" + source),
		Hook:     []string{executable, "hook", "opencode"}, Start: `{"hook":"start","session":"self-test"}`,
		Next: "Restart OpenCode, so that it loads the plugin.",
	}
}
