package main

import (
	"strings"

	"beckon/bridge/agent"
	"beckon/bridge/agent/custom"
	"beckon/bridge/agent/registry"
)

// agentNames is the sentence of a command's help that says what its AGENT can be.
func agentNames() string {
	names := registry.Names()
	last := len(names) - 1
	return "AGENT is " + strings.Join(names[:last], ", ") + " or " + names[last] + "."
}

// clientNamed returns what makes the translator for the AGENT of `beckon hook`, or nil.
func clientNamed(name string) func() agent.Client {
	if name == "json" {
		return func() agent.Client { return custom.Hook{} }
	}
	client, err := registry.Named(name)
	if err != nil {
		return nil
	}
	return client.NewClient
}
