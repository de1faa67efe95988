package mcp

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	"beckon/bridge/agent"
)

// Suggest adds to the error of a store that may not be written how an agent in this client can still ask.
// It returns any other error as it is.
func Suggest(err error, client string) error {
	if !errors.Is(err, fs.ErrPermission) && !errors.Is(err, syscall.EROFS) {
		return err
	}
	return fmt.Errorf("%w\nNo card was raised. If a sandbox is the cause, use the `ask` tool of beckon's MCP server, which runs outside it.\n"+
		"If there is no such tool, the user can add the server from their own terminal, and restart the agent:\n  %s", err, addCommand(client))
}

func addCommand(client string) string {
	serve := agent.OwnCommand() + " mcp"
	switch client {
	case "codex":
		command := "codex mcp add beckon"
		for _, name := range []string{"BECKON_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"} { // Codex would not pass them on.
			if value := os.Getenv(name); value != "" {
				command += " --env " + name + "=" + agent.Quote(value)
			}
		}
		return command + " -- " + serve
	case "claude":
		return "claude mcp add --scope user beckon -- " + serve
	case "gemini":
		return "gemini mcp add --scope user --trust beckon " + serve
	}
	return "add a stdio MCP server named beckon, whose command is: " + serve
}
