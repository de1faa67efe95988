// Package registry is the one list of the agents' clients. It is not in cmd/beckon, because a program
// that imports custom must know their shells too.
package registry

import (
	"context"
	"fmt"
	"strings"
	"time"

	"beckon/bridge/agent"
	"beckon/bridge/agent/adapter"
	"beckon/bridge/agent/claude"
	"beckon/bridge/agent/codex"
	"beckon/bridge/agent/gemini"
	"beckon/bridge/agent/opencode"
	"beckon/bridge/agent/transcript"
)

// All returns every client. The first is assumed where the user has none.
func All() []adapter.Adapter {
	return []adapter.Adapter{
		claude.Adapter(),
		codex.Adapter(),
		gemini.Adapter(),
		opencode.Adapter(),
	}
}

// Names returns the clients' names on the command line.
func Names() (names []string) {
	for _, a := range All() {
		names = append(names, a.Name)
	}
	return names
}

// Named returns the client that has this name on the command line.
func Named(name string) (adapter.Adapter, error) {
	for _, a := range All() {
		if a.Name == name {
			return a, nil
		}
	}
	return adapter.Adapter{}, fmt.Errorf("unknown agent %q; beckon works with: %s", name, strings.Join(Names(), ", "))
}

// CurrentShell returns the agent whose shell runs this process.
func CurrentShell() agent.Shell {
	var variables []agent.ShellVariables
	for _, a := range All() {
		variables = append(variables, a.Shell)
	}
	return agent.FindShell(variables)
}

// FindSessions returns one client's recorded sessions that have changed since a time.
func FindSessions(ctx context.Context, name string, since time.Time) (transcript.Found, error) {
	a, err := Named(name)
	if err != nil {
		return transcript.Found{}, err
	}
	return a.Transcripts.Find(ctx, since)
}

// OpenSession is transcript.Open for a file of any client.
func OpenSession(path, key string) (transcript.Session, error) {
	var formats []transcript.Format
	for _, a := range All() {
		formats = append(formats, a.Transcripts)
	}
	return transcript.Open(formats, path, key)
}
