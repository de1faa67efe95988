// Package earlyhook runs `beckon hook AGENT`, which every tool call of an agent waits for.
//
// It does so from its initialiser. Go initialises each package as soon as its imports are ready, and those of
// this one are ready before net/http is. So a hook never pays for starting the libraries of the chats, the relay,
// MCP and the model. That holds only while nothing below here imports net/http, which a test checks.
package earlyhook

import (
	"os"

	"beckon/bridge/agent"
	"beckon/bridge/agent/custom"
	"beckon/bridge/agent/registry"
	"beckon/config"
	_ "beckon/internal/sys/stack" // For its initialiser.
)

//nolint:gochecknoinits // See the package's comment.
func init() {
	if len(os.Args) != 3 || os.Args[1] != "hook" {
		return
	}
	hook, err := For(os.Args[2])
	if err == nil { // Otherwise the command explains the mistake.
		os.Exit(hook.Run())
	}
}

// For returns this process's hook for an agent, or for one's own loop if that is "json".
func For(name string) (*agent.Hook, error) {
	hook := &agent.Hook{Paths: config.Locate(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Exit: os.Exit}
	if name == "json" {
		hook.NewClient = func() agent.Client { return custom.Hook{} }
		return hook, nil
	}
	client, err := registry.Named(name)
	if err != nil {
		return nil, err
	}
	hook.NewClient = client.NewClient
	return hook, nil
}
