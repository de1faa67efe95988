package opencode

import (
	"context"
	_ "embed"
	"encoding/json"
	"strings"

	"beckon/bridge/agent/install"
)

const title = "OpenCode"

//go:embed plugin.js
var plugin string

// Target describes OpenCode to the installer. It has no command hooks, so what is installed is a plugin that runs them.
func Target() install.Target {
	return install.Target{
		Name: "opencode", Title: title, Plan: plan,
		UserSettings: install.Locate("XDG_CONFIG_HOME", ".config", "opencode/plugins/beckon.js"), ProjectSettings: ".opencode/plugins/beckon.js",
	}
}

func plan(_ context.Context, executable string) install.Plan {
	path, _ := json.Marshal(executable) // A string always marshals.
	source := strings.Replace(strings.ReplaceAll(plugin, "\r\n", "\n"), `const BECKON = "beckon"`, "const BECKON = "+string(path), 1)
	return install.Plan{
		Settings: install.OwnFile("// " + install.OwnNotice + "\n" + source),
		Hook:     []string{executable, "hook", "opencode"}, Start: `{"hook":"start","session":"self-test"}`,
		Next: "Restart OpenCode, so that it loads the plugin.",
	}
}
