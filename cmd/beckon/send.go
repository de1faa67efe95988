package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"beckon/bridge/agent"
	"beckon/bridge/agent/mcp"
	"beckon/bridge/agent/registry"
)

func sendCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "send FILE [CAPTION]",
		Short: "Send the owner a picture or a text file, from the repository or the temporary folder",
		Example: `  beckon send /tmp/checkout.png "The new checkout page"
  beckon send build.log`,
		Args: takes(1, -1),
		RunE: func(cmd *cobra.Command, args []string) error {
			sent, err := sendFile(args[0], args[1:])
			if err != nil {
				return err
			}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), shownCard{Card: sent.Card, Held: sent.Held})
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), sent.Describe())
			return err
		},
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

func sendFile(path string, caption []string) (mcp.Sent, error) {
	for _, word := range caption { // As after `beckon send *.png`, of which only the first would go.
		if info, err := os.Stat(word); err == nil && info.Mode().IsRegular() && strings.ContainsAny(word, "./") {
			return mcp.Sent{}, fmt.Errorf("%q is a file too; send one at a time, and put a caption in quotes", word)
		}
	}
	paths, cfg, err := loadConfig()
	if err != nil {
		return mcp.Sent{}, err
	}
	dir, err := os.Getwd()
	if err != nil {
		return mcp.Sent{}, err
	}
	shell, origin := registry.CurrentShell(), agent.Here(dir)
	origin.Agent, origin.Session = shell.Agent, shell.Session
	sent, err := mcp.Send(paths, cfg, origin, path, strings.Join(caption, " "))
	return sent, mcp.SuggestSend(err, shell.Agent)
}
