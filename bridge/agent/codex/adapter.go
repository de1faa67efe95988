package codex

import (
	"os"
	"path/filepath"

	"beckon/bridge/agent"
	"beckon/bridge/agent/adapter"
	"beckon/bridge/agent/install"
)

const (
	name  = "codex"
	title = "Codex CLI"
)

// Adapter describes Codex CLI to the rest of beckon.
func Adapter() adapter.Adapter {
	return adapter.Adapter{
		Target: install.Target{
			Name: name, Title: title, Plan: plan, NeedsSh: true, Leftovers: leftovers,
			UserSettings:    install.Locate("CODEX_HOME", ".codex", "hooks.json"),
			ProjectSettings: ".codex/hooks.json",
		},
		Shell:       agent.ShellVariables{Agent: name, Session: "CODEX_SESSION_ID", Marker: "CODEX_THREAD_ID"},
		NewClient:   func() agent.Client { return &Client{} },
		NewDriver:   newDriver,
		Transcripts: transcripts(),
		MCP:         adapter.MCP{AddCommand: addServer, Session: sessionOfCall},
	}
}

func addServer(serve string) string {
	command := "codex mcp add beckon"
	// Codex would not pass these on.
	for _, variable := range []string{"BECKON_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"} {
		if value := os.Getenv(variable); value != "" {
			command += " --env " + variable + "=" + agent.Quote(value)
		}
	}
	return command + " -- " + serve
}

func sessionOfCall(meta map[string]any) (id string, named bool) {
	_, named = meta["x-codex-turn-metadata"]
	id, _ = meta["sessionId"].(string)
	return id, named
}

func leftovers(l *install.Leftovers, user string, projects []string) {
	l.ServersIn(filepath.Join(user, "config.toml"), "codex mcp remove", "")
	for _, dir := range projects {
		l.ServersIn(filepath.Join(dir, ".codex", "config.toml"), "", "")
	}
}
