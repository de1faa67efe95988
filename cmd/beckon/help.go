package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
)

// addHelp makes the first screen a short one, and a topic that does not exist an error.
func addHelp(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	help, _, _ := root.Find([]string{"help"}) // It has just been added.
	help.Short = "Show a command's flags and examples"
	help.Example = "  beckon help ask\n  beckon help --all"
	help.Args = func(_ *cobra.Command, args []string) error {
		_, _, err := root.Find(args)
		return err
	}
	all := help.Flags().Bool("all", false, "say what every command does")
	inFull := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		if cmd == root && !*all {
			printFirstScreen(cmd.OutOrStdout(), root)
		} else {
			inFull(cmd, args)
		}
	})
}

// printFirstScreen explains what a newcomer needs, in the order that they need it, and only names the rest.
func printFirstScreen(w io.Writer, root *cobra.Command) {
	first := []struct{ name, purpose string }{
		{"demo", "See it work, with no account"},
		{"scan", "See where it would have spoken in your past sessions"},
		{"setup", "Pair a bot, and install the hooks and the service"},
		{"doctor", "Check the whole path from the hooks to your DM"},
		{"status", "Show the chats and each running session"},
		{"off", "Pause it in this repository, until `beckon on`"},
	}
	table := tabwriter.NewWriter(w, 0, 0, 3, ' ', 0)
	defer table.Flush()
	fmt.Fprint(table, "beckon watches your coding agents, reaches you in a chat when one needs you,\n"+
		"and steers the run with your reply.\n\nStart here:\n")
	var explained []string
	for _, c := range first {
		fmt.Fprintf(table, "  beckon %s\t%s\n", c.name, c.purpose)
		explained = append(explained, c.name)
	}

	fmt.Fprint(table, "\nMore commands:\n")
	for _, group := range root.Groups() {
		var names []string
		for _, cmd := range root.Commands() {
			if cmd.GroupID == group.ID && !cmd.Hidden && !slices.Contains(explained, cmd.Name()) {
				names = append(names, cmd.Name())
			}
		}
		fmt.Fprintf(table, "  %s\t%s\n", group.Title, strings.Join(names, " "))
	}
	fmt.Fprint(table, "\n`beckon help COMMAND` has flags and examples. `beckon help --all` explains each.\n")
}
