package main

import (
	"strings"

	"beckon/bridge/agent/registry"
)

// agentNames is the sentence of a command's help that says what its AGENT can be.
func agentNames() string {
	names := registry.Names()
	last := len(names) - 1
	return "AGENT is " + strings.Join(names[:last], ", ") + " or " + names[last] + "."
}
