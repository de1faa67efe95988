// Package adapter says what beckon needs to know of an agent's client. Each client's package fills in one Adapter.
package adapter

import (
	"beckon/bridge/agent"
	"beckon/bridge/agent/install"
	"beckon/bridge/agent/transcript"
)

// Adapter is all that beckon knows of one client. Every hook builds them all, so making one must do no work.
type Adapter struct {
	// Target has the client's name and title, and says how to install its hooks.
	install.Target
	Shell agent.ShellVariables
	// NewClient returns the translator of one hook's payload and response.
	NewClient   func() agent.Client
	Transcripts transcript.Format
	MCP         MCP
	// NewDriver is nil if the client has no background mode.
	NewDriver func(Host) Driver
}

// MCP says how a client uses `beckon mcp`. Every field is optional.
type MCP struct {
	// AddCommand returns the shell command that adds the server, given the one that runs it.
	AddCommand func(serve string) string
	// Session returns the session that a call's metadata names. It reports false for another client's call.
	Session func(meta map[string]any) (id string, named bool)
	// SpansProjects means that one process of the client serves several projects, of which only some may have hooks.
	SpansProjects bool
}
