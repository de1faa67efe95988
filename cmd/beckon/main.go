// Command beckon watches coding agents while their owner is away, and carries
// the owner's answers from a chat back into the running session.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"beckon/internal/redact"
	"beckon/internal/text"
)

func main() { os.Exit(run(os.Args[1:])) }

// exitCode is the error of a command that has already printed its result.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit code ", int(c)) }

func run(args []string) int {
	// A hook runs on every tool call, so it does not pay for building the commands.
	if len(args) == 2 && args[0] == "hook" {
		if client := clientNamed(args[1]); client != nil {
			return runHook(client)
		}
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	root := rootCommand()
	root.SetArgs(args)
	var code exitCode
	switch err := root.ExecuteContext(ctx); {
	case err == nil || errors.As(err, &code):
		return int(code)
	case errors.Is(err, context.Canceled):
		return 130 // As a shell reports an interrupt.
	default:
		printError(os.Stderr, err)
		return 1
	}
}

func printError(w io.Writer, err error) {
	fmt.Fprintln(w, "beckon:", text.Clean(redact.Mask(err.Error())))
}

func flagError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "beckon",
		Short: "Notice a stuck or asking coding agent, reach its owner, and steer the run with the reply",
		Example: `  beckon demo     # see it work, with no account
  beckon setup    # pair a bot and install the hooks
  beckon doctor   # check the whole path`,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(flagError)
	root.AddCommand(
		demoCommand(), setupCommand(), serveCommand(), serviceCommand(), installCommand(), uninstallCommand(),
		statusCommand(), openCommand(), doctorCommand(), offCommand(), onCommand(), relayCommand(),
		askCommand(), listCommand(), showCommand(), answerCommand(), steerCommand(), cancelCommand(),
		startCommand(), checkCommand(), reportCommand(), initCommand(), statsCommand(), metricsCommand(), benchCommand(),
		recallCommand(), briefCommand(), traceCommand(), challengeCommand(), exploreCommand(), rememberCommand(), forgetCommand(), memoryCommand(),
		scanCommand(), withTranscripts(replayCommand()), hookCommand(), mcpCommand(),
	)
	return root
}

// parentCommand only groups others.
func parentCommand(name, short, example string, children ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: name, Short: short, Example: example, Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(children...)
	return cmd
}

// takes checks the number of arguments, and shows the usage if it is wrong. A negative most means any number.
func takes(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || most >= 0 && len(args) > most {
			return fmt.Errorf("usage: %s; see `%s --help`", cmd.UseLine(), cmd.CommandPath())
		}
		return nil
	}
}
