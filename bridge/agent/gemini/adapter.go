package gemini

import (
	"path/filepath"

	"beckon/bridge/agent"
	"beckon/bridge/agent/adapter"
	"beckon/bridge/agent/install"
)

const (
	name  = "gemini"
	title = "Gemini CLI"
	// sessionVariable is set by beckon's own hook: the client gives a command no id.
	sessionVariable = "GEMINI_SESSION_ID"
)

// Adapter describes Gemini CLI to the rest of beckon.
func Adapter() adapter.Adapter {
	return adapter.Adapter{
		Target: install.Target{
			Name: name, Title: title, Plan: plan, NeedsSh: true, Leftovers: leftovers,
			UserSettings:    install.Locate("GEMINI_CLI_HOME", "", ".gemini/settings.json"),
			ProjectSettings: ".gemini/settings.json",
		},
		Shell:       agent.ShellVariables{Agent: name, Session: sessionVariable, Marker: "GEMINI_CLI"},
		NewClient:   func() agent.Client { return &Client{} },
		Transcripts: transcripts(),
		MCP:         adapter.MCP{AddCommand: addServer},
	}
}

func addServer(serve string) string { return "gemini mcp add --scope user --trust beckon " + serve }

func leftovers(l *install.Leftovers, user string, projects []string) {
	l.ServersIn(filepath.Join(user, "settings.json"), "gemini mcp remove --scope user", "")
	for _, dir := range projects {
		l.ServersIn(filepath.Join(dir, ".gemini", "settings.json"), "gemini mcp remove --scope project", dir)
	}
}
