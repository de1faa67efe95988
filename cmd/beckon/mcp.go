package main

import (
	"github.com/spf13/cobra"

	"beckon/bridge/agent/mcp"
	"beckon/config"
)

func mcpCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "mcp",
		Short:   "Let an agent ask, send and recall through MCP, even from a sandbox (its client runs this)",
		Example: "  codex mcp add beckon -- beckon mcp\n  claude mcp add --scope user beckon -- beckon mcp",
		Args:    takes(0, 0),
		RunE:    func(cmd *cobra.Command, _ []string) error { return mcp.Serve(cmd.Context(), config.Locate()) },
	}
}
