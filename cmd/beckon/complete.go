package main

import (
	"os"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/sys/text"
)

// addCompletion gives cobra's commands for the shells an example each.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	cmd, _, _ := root.Find([]string{"completion"}) // It has just been added.
	cmd.Short = "Print the script that completes commands, card ids and options in your shell"
	cmd.Args = onlySubcommands
	cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	examples := map[string]string{
		"bash":       "  source <(beckon completion bash)    # in ~/.bashrc",
		"zsh":        "  source <(beckon completion zsh)     # in ~/.zshrc, after compinit",
		"fish":       "  beckon completion fish | source     # in ~/.config/fish/config.fish",
		"powershell": "  beckon completion powershell | Out-String | Invoke-Expression    # in $PROFILE",
	}
	var all []string
	for _, shell := range cmd.Commands() {
		shell.Example = examples[shell.Name()]
		all = append(all, shell.Example)
	}
	cmd.Example = strings.Join(all, "\n")
}

// completeFlag names a flag that the command has.
func completeFlag(cmd *cobra.Command, name string, complete cobra.CompletionFunc) {
	if err := cmd.RegisterFlagCompletionFunc(name, complete); err != nil {
		panic(err)
	}
}

func oneOf(choices ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
}

func anyFile(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	return nil, cobra.ShellCompDirectiveDefault
}

// stored completes from the store. Pressing Tab makes no state folder, and shows no error.
func stored(list func(tx *cards.Tx, args []string) []cobra.Completion) cobra.CompletionFunc {
	return func(_ *cobra.Command, args []string, _ string) (found []cobra.Completion, _ cobra.ShellCompDirective) {
		dir := config.Locate().State
		if _, err := os.Stat(dir); err == nil {
			_ = cards.Open(dir).View(func(tx *cards.Tx) error { found = list(tx, args); return nil })
		}
		return found, cobra.ShellCompDirectiveNoFileComp
	}
}

// offer leaves out a word that a shell would not take as it stands, since an agent may have chosen it.
func offer(to []cobra.Completion, word, about string) []cobra.Completion {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	}
	if word == "" || strings.ContainsFunc(word, special) {
		return to
	}
	return append(to, cobra.CompletionWithDesc(word, text.Clip(text.Line(about), 60)))
}

func openCards(tx *cards.Tx, args []string) (found []cobra.Completion) {
	if len(args) > 0 {
		return nil
	}
	for _, card := range tx.OpenCards() {
		found = offer(found, card.ID, card.Title)
	}
	return found
}

func cardsThenKeys(tx *cards.Tx, args []string) (found []cobra.Completion) {
	if len(args) != 1 {
		return openCards(tx, args)
	}
	card, _ := tx.Card(args[0]) // One that is unknown has no options.
	return offerKeys(card.Options)
}

func offerKeys(options []cards.Option) (found []cobra.Completion) {
	for _, o := range options {
		found = offer(found, o.Key, o.Label)
	}
	return found
}

func liveSessions(tx *cards.Tx, _ []string) (found []cobra.Completion) {
	for _, s := range tx.LiveSessions() {
		found = offer(found, s.Origin.Session, s.Origin.Repo+" "+s.Origin.Task)
	}
	return found
}

func offlineMachines(tx *cards.Tx, args []string) (found []cobra.Completion) {
	for _, m := range tx.Machines() {
		if len(args) == 0 && !m.Online && !m.Gone {
			found = offer(found, m.Name, "offline")
		}
	}
	return found
}
