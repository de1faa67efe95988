package opencode

import (
	"path/filepath"

	"beckon/bridge/agent"
	"beckon/bridge/agent/adapter"
	"beckon/bridge/agent/install"
)

const (
	name  = "opencode"
	title = "OpenCode"
	// sessionVariable is set by OpenCode 2, and by beckon's own plugin in OpenCode 1.
	sessionVariable = "OPENCODE_SESSION_ID"
)

// Adapter describes OpenCode to the rest of beckon.
func Adapter() adapter.Adapter {
	return adapter.Adapter{
		Target: install.Target{
			Name: name, Title: title, Plan: plan, Limits: limits, Leftovers: leftovers,
			// It has no command hooks, so what is installed is a plugin that runs them.
			UserSettings:    install.Locate("XDG_CONFIG_HOME", ".config", "opencode/plugins/beckon.js"),
			ProjectSettings: ".opencode/plugins/beckon.js",
		},
		Shell:       agent.ShellVariables{Agent: name, Session: sessionVariable, Marker: "OPENCODE"},
		NewClient:   func() agent.Client { return new(Client) },
		Transcripts: transcripts(),
		MCP:         adapter.MCP{SpansProjects: true},
	}
}

func leftovers(l *install.Leftovers, user string, projects []string) {
	folders := []string{user}
	for _, dir := range projects {
		folders = append(folders, dir, filepath.Join(dir, ".opencode"))
	}
	for _, dir := range folders {
		l.ServersIn(filepath.Join(dir, "opencode.json"), "", "")
		l.ServersIn(filepath.Join(dir, "opencode.jsonc"), "", "")
	}
}
