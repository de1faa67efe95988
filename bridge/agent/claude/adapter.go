package claude

import (
	"beckon/bridge/agent"
	"beckon/bridge/agent/adapter"
	"beckon/bridge/agent/install"
	"beckon/config"
)

const (
	name  = "claude"
	title = "Claude Code"
)

// Adapter describes Claude Code to the rest of beckon.
func Adapter() adapter.Adapter {
	return adapter.Adapter{
		Target: install.Target{
			Name: name, Title: title, Plan: plan,
			UserSettings: userSettings, ProjectSettings: projectSettings,
			InspectPlugin: inspectPlugin, Leftovers: leftovers,
		},
		Shell:       agent.ShellVariables{Agent: name, Session: "CLAUDE_CODE_SESSION_ID", Marker: "CLAUDECODE"},
		NewClient:   func() agent.Client { return &Client{StateDir: config.Locate().State} },
		NewDriver:   newDriver,
		Transcripts: transcripts(),
		MCP:         adapter.MCP{AddCommand: addServer},
	}
}

func addServer(serve string) string { return "claude mcp add --scope user beckon -- " + serve }
