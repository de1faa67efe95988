package mcp

import (
	"errors"
	"fmt"
	"io/fs"
	"syscall"

	"beckon/bridge/agent"
	"beckon/bridge/agent/registry"
)

// Suggest adds to the error of a store that may not be written how an agent in this client can still ask.
// It returns any other error as it is.
func Suggest(err error, client string) error { return suggest(err, client, "ask") }

// SuggestSend is Suggest for sending a file.
func SuggestSend(err error, client string) error { return suggest(err, client, "send") }

func suggest(err error, client, tool string) error {
	if !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.EROFS) {
		return err
	}
	advice := "No card was raised. If a sandbox is the cause, use the `" + tool + "` tool of beckon's MCP server, " +
		"which runs outside it.\n" +
		"If there is no such tool, the user can add the server from their own terminal, and restart the agent:"
	return fmt.Errorf("%w\n%s\n  %s", err, advice, addCommand(client))
}

func addCommand(client string) string {
	serve := agent.OwnCommand() + " mcp"
	if known, err := registry.Named(client); err == nil && known.MCP.AddCommand != nil {
		return known.MCP.AddCommand(serve)
	}
	return "add a stdio MCP server named beckon, whose command is: " + serve
}
