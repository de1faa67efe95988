// Package mcp is `beckon mcp`: an agent's questions, its files and its searches of memory, as tools. A client runs
// its MCP servers outside its sandbox, so they work where `beckon ask` cannot. No tool speaks for the owner.
package mcp

import (
	"context"
	"errors"
	"io"
	"os"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"beckon/bridge/agent"
	"beckon/config"
	"beckon/internal/sys/redact"
)

const askDescription = `Send the user, who may be away, a question on their phone. A card interrupts a ` +
	`person: ask only if the answers lead to different work, a wrong guess is costly to undo, and you cannot ` +
	`find out yourself. Never ask just whether to continue. ` +
	`The result's "next" says how the answer will reach you.`

type server struct {
	paths config.Paths
	// raised has the ids of the cards that it raised for no session.
	raised sync.Map
}

// Serve answers one client on standard input and output, until that client leaves.
func Serve(ctx context.Context, paths config.Paths) error {
	s := &server{paths: paths}
	tools := sdk.NewServer(&sdk.Implementation{Name: "beckon", Version: "1"}, nil)
	// They reach only beckon's own state, and through it the owner.
	reads := &sdk.ToolAnnotations{ReadOnlyHint: true, OpenWorldHint: new(false)}
	writes := &sdk.ToolAnnotations{DestructiveHint: new(false), OpenWorldHint: new(false)}
	sdk.AddTool(tools, &sdk.Tool{Name: "ask", Annotations: writes, Description: askDescription}, handler(s, caller.ask))
	sdk.AddTool(tools, &sdk.Tool{
		Name: "check", Annotations: reads,
		Description: "See how a card of yours stands, and all that the user has said on it.",
	}, handler(s, caller.check))
	sdk.AddTool(tools, &sdk.Tool{
		Name: "withdraw", Annotations: writes,
		Description: "Take back a question of yours that no longer needs an answer.",
	}, handler(s, caller.withdraw))
	sdk.AddTool(tools, &sdk.Tool{
		Name: "recall", Annotations: reads,
		Description: "Search this repository's memory of decisions and changes. Try it before asking: the user " +
			"may have answered already.",
	}, handler(s, caller.recall))
	sdk.AddTool(tools, &sdk.Tool{
		Name: "send", Annotations: writes, Description: sendDescription,
	}, handler(s, caller.send))
	return tools.Run(ctx, &sdk.IOTransport{Reader: io.NopCloser(newMessages(os.Stdin, os.Stdout)), Writer: os.Stdout})
}

// handler reads the config and finds the session anew for each call, since the server outlives changes to both.
func handler[In, Out any](s *server, tool func(caller, context.Context, In) (Out, error)) sdk.ToolHandlerFor[In, Out] {
	return func(ctx context.Context, request *sdk.CallToolRequest, in In) (_ *sdk.CallToolResult, out Out, err error) {
		cfg, err := config.Load(s.paths.Config)
		c := caller{Engine: agent.NewEngine(s.paths.State, cfg), paths: s.paths, raised: &s.raised}
		if err == nil {
			err = c.identify(request.Params.Meta)
		}
		if err == nil {
			out, err = tool(c, ctx, in)
		}
		if err != nil {
			err = errors.New(redact.Clean(err.Error(), cfg.Secrets()...))
		}
		return nil, out, err
	}
}
