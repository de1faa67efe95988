package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"beckon/bridge/agent"
	"beckon/bridge/agent/mcp"
	"beckon/bridge/agent/registry"
	"beckon/cards"
)

type askFlags struct {
	card         cards.Card
	options      []string
	session      string
	deadline     durationFlag
	wait, asJSON bool
}

func askCommand() *cobra.Command {
	var f askFlags
	cmd := &cobra.Command{
		Use:   "ask TITLE",
		Short: "Raise a card for the owner; without options it asks for free text",
		Example: `  beckon ask "Ship the migration now?" --fact "The rollback is untested" \
    --option 'ship|Ship it|live in two minutes' --option 'hold|Hold|waits for review' \
    --recommend hold --default hold --deadline 30m`,
		Args: takes(1, 1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if cmd.Flags().Changed("deadline") {
				if f.card.Deadline, err = agent.DeadlineIn(time.Duration(f.deadline)); err != nil {
					return fmt.Errorf("--%w", err)
				}
			}
			f.card.Title = args[0]
			f.card.Urgency = cards.Urgency(strings.ToLower(string(f.card.Urgency)))
			return f.run(cmd)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.options, "option", nil, "a choice, as `'key|label|consequence'`; repeat for each")
	flags.StringVar(&f.card.Default, "default", "", "the `KEY` that applies at the deadline; required with options")
	flags.StringVar(&f.card.Recommend, "recommend", "", "the `KEY` that you would choose")
	flags.StringVar(&f.card.Summary, "summary", "", "a sentence or two of background")
	flags.StringArrayVar(&f.card.Facts, "fact", nil, "`TEXT` that you found or measured; repeat for each")
	flags.StringVar((*string)(&f.card.Urgency), "urgency", string(cards.Normal), "low, normal, high or critical")
	flags.Var(&f.deadline, "deadline", "apply the default after this long, such as 10m")
	flags.StringVar(&f.session, "session", "", "the session `ID` that gets the answer (default: the calling agent's)")
	flags.BoolVar(&f.wait, "wait", false, "wait until the card closes, and print it")
	jsonFlag(cmd, &f.asJSON)
	keys := func(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
		// cobra parses flags twice.
		return slices.Compact(slices.Sorted(slices.Values(offerKeys(parseOptions(f.options))))),
			cobra.ShellCompDirectiveNoFileComp
	}
	completeFlag(cmd, "default", keys)
	completeFlag(cmd, "recommend", keys)
	completeFlag(cmd, "urgency", oneOf("low", "normal", "high", "critical"))
	completeFlag(cmd, "session", stored(liveSessions))
	return cmd
}

func (f askFlags) run(cmd *cobra.Command) error {
	shell := registry.CurrentShell()
	draft, err := f.draft(shell)
	if err != nil {
		return err
	}
	paths, cfg, err := loadConfig()
	if err != nil {
		return err
	}
	engine := agent.NewEngine(paths.State, cfg)
	asked, err := engine.Ask(draft)
	if err != nil {
		return mcp.Suggest(err, shell.Agent)
	}
	card := shownCard{Card: asked.Card, Held: asked.Held}
	// A script with no chat answers by other means, and may be reading both streams as JSON.
	if asked.Stuck && (cfg.HasChat() || !f.asJSON) {
		cmd.PrintErrf("beckon: card %s has not been sent: %s.\n", card.ID, card.Held)
	}
	if asked.Earlier != "" && !f.asJSON {
		cmd.PrintErrln("beckon: " + asked.Earlier)
	}
	if f.wait {
		if !f.asJSON {
			cmd.PrintErrf("Waiting for an answer to card %s.\n", card.ID)
		}
		await := engine.Store.Await
		if shell.Agent != "" {
			await = engine.AwaitWord
		}
		closed, err := await(cmd.Context(), card.ID)
		if err != nil {
			return err
		}
		card = shownCard{Card: closed}
	}
	if f.wait || f.asJSON {
		return printAs(cmd.OutOrStdout(), f.asJSON, card, printCard)
	}
	next := "See the answer with: beckon show " + card.ID
	if shell.Session != "" && asked.Hooked {
		next = "The answer will come as hook context, so go on with other work or end your turn."
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Raised card %s. %s\n", card.ID, next)
	return err
}

func (f askFlags) draft(shell agent.Shell) (cards.Card, error) {
	if f.session != "" && f.session != shell.Session {
		if err := shell.OwnerOnly("naming another session"); err != nil {
			return cards.Card{}, err
		}
	}
	card := f.card
	dir, _ := os.Getwd() // Without it, the card only lacks the repository's name.
	card.Origin = agent.Here(dir)
	card.Origin.Agent, card.Origin.Session = shell.Agent, cmp.Or(f.session, shell.Session)
	card.Options = parseOptions(f.options)
	return card, nil
}

func parseOptions(written []string) (options []cards.Option) {
	for _, option := range written {
		key, rest, _ := strings.Cut(option, "|")
		label, consequence, _ := strings.Cut(rest, "|")
		options = append(options, cards.Option{Key: key, Label: label, Consequence: consequence})
	}
	return options
}
