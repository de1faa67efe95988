package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"beckon/bridge/agent"
	"beckon/bridge/learn"
	"beckon/cards"
)

type askFlags struct {
	card         cards.Card
	options      []string
	session      string
	deadline     time.Duration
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
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("deadline") && f.deadline < time.Second {
				return fmt.Errorf("--deadline must be at least 1s, not %v", f.deadline)
			}
			f.card.Title = args[0]
			return f.run(cmd)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&f.options, "option", nil, "a choice, as `'key|label|consequence'`; repeat for each")
	flags.StringVar(&f.card.Default, "default", "", "the `KEY` that applies at the deadline; required with options")
	flags.StringVar(&f.card.Recommend, "recommend", "", "the `KEY` that you would choose")
	flags.StringVar(&f.card.Summary, "summary", "", "a sentence or two of background")
	flags.StringArrayVar(&f.card.Facts, "fact", nil, "something that you found or measured; repeat for each")
	flags.StringVar((*string)(&f.card.Urgency), "urgency", string(cards.Normal), "low, normal, high or critical")
	flags.DurationVar(&f.deadline, "deadline", 0, "apply the default after this long, such as 10m")
	flags.StringVar(&f.session, "session", "", "the session `ID` that gets the answer (default: the calling agent's)")
	flags.BoolVar(&f.wait, "wait", false, "wait until the card closes, and print it")
	jsonFlag(cmd, &f.asJSON)
	return cmd
}

func (f askFlags) run(cmd *cobra.Command) error {
	shell := agent.CurrentShell()
	draft, err := f.draft(shell)
	if err != nil {
		return err
	}
	paths, cfg, err := loadConfig()
	if err != nil {
		return err
	}
	earlier := learn.Cite(paths.State, cfg, &draft)
	card, err := withCard(func(tx *cards.Tx) (cards.Card, error) { return tx.Raise(draft) })
	if err != nil {
		return err
	}
	store := cards.Open(paths.State, cfg.Secrets()...)
	pauses, _ := store.Pauses() // If that file is damaged, beckon counts as on.
	// A script with no chat answers by other means, and may be reading both streams as JSON.
	if (!store.Serving() || pauses.Covers(draft.Origin.Dir)) && (cfg.HasChat() || !f.asJSON) {
		cmd.PrintErrf("beckon: card %s has not been sent: %s.\n", card.ID, card.Held)
	}
	if earlier != "" && !f.asJSON {
		cmd.PrintErrln("beckon: " + earlier)
	}
	if f.wait {
		if !f.asJSON {
			cmd.PrintErrf("Waiting for an answer to card %s.\n", card.ID)
		}
		// An agent that is blocked here cannot read its mail, so the owner's words end its wait.
		steered := func(c cards.Card) bool { return shell.Agent != "" && len(c.Mail) > 0 }
		closed, err := store.AwaitUntil(cmd.Context(), card.ID, steered)
		if err != nil {
			return err
		}
		card = shownCard{Card: closed}
	}
	if f.wait || f.asJSON {
		return printCard(cmd.OutOrStdout(), card, f.asJSON)
	}
	next := "See the answer with: beckon show " + card.ID
	if shell.Session != "" {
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
	if f.deadline > 0 {
		card.Deadline = time.Now().Add(f.deadline)
	}
	for _, option := range f.options {
		key, rest, _ := strings.Cut(option, "|")
		label, consequence, _ := strings.Cut(rest, "|")
		card.Options = append(card.Options, cards.Option{Key: key, Label: label, Consequence: consequence})
	}
	return card, nil
}
