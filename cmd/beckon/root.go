package main

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/spf13/cobra"

	"beckon/internal/sys/self"
	"beckon/internal/sys/text"
)

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "beckon",
		Short: "Notice a stuck or asking coding agent, reach its owner, and steer the run with the reply",
		Example: `  beckon demo     # see it work, with no account
  beckon setup    # pair a bot and install the hooks
  beckon doctor   # check the whole path`,
		Version:       versionLine(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	cobra.EnableCommandSorting = false
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
			root.AddCommand(cmd)
		}
	}
	group("Setting up", demoCommand(), scanCommand(), setupCommand(), doctorCommand(), installCommand(),
		rulesCommand(), uninstallCommand())
	group("Running", statusCommand(), openCommand(), offCommand(), onCommand(), serveCommand(),
		serviceCommand(), relayCommand())
	group("Cards", askCommand(), sendCommand(), listCommand(), showCommand(), answerCommand(), steerCommand(),
		cancelCommand())
	group("Memory", recallCommand(), briefCommand(), traceCommand(), challengeCommand(), exploreCommand(),
		rememberCommand(), forgetCommand(), memoryCommand())
	group("Past work", replayCommand(), metricsCommand(), statsCommand(), benchCommand())
	group("For agents", initCommand(), startCommand(), checkCommand(), reportCommand(), hookCommand(), mcpCommand())
	group("Other", versionCommand())
	root.SetHelpCommandGroupID("Other")
	root.SetCompletionCommandGroupID("Other")
	root.SetFlagErrorFunc(flagError)
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	addHelp(root)
	addCompletion(root)
	return root
}

func versionLine() string {
	return fmt.Sprintf("%s (%s, %s/%s)", self.Version(), runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

func versionCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: "  beckon version",
		Args:    takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if asJSON {
				return printJSON(cmd.OutOrStdout(), struct {
					Version string `json:"version"`
					Build   string `json:"build"`
				}{self.Version(), self.Build()})
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "beckon version", versionLine())
			return err
		},
	}
	jsonFlag(cmd, &asJSON)
	return cmd
}

// parentCommand only groups others.
func parentCommand(name, short, example string, children ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short, Example: example, Args: onlySubcommands,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(children...)
	return cmd
}

func onlySubcommands(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, child := range cmd.Commands() {
		names = append(names, child.Name())
	}
	return fmt.Errorf("`%s` has no command %q; use one of: %s",
		cmd.CommandPath(), text.Clip(args[0], 40), strings.Join(names, ", "))
}

// takes checks the number of arguments. A negative most means any number.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		problem := "an argument is missing"
		switch {
		case most >= 0 && len(args) > most:
			problem = fmt.Sprintf("%q is one argument too many", text.Clip(args[most], 40))
		case len(args) >= least:
			return nil
		}
		return fmt.Errorf("%s; usage: %s. For example:\n%s", problem, cmd.UseLine(), cmd.Example)
	}
}

func flagError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}
