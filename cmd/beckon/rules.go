package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"beckon/bridge/agent/registry"
	"beckon/internal/rules"
	"beckon/internal/sys/console"
	"beckon/internal/sys/text"
)

type rulesFlags struct {
	accept, remove []string
	list, asJSON   bool
}

// rulesListing is what `beckon rules` prints.
type rulesListing struct {
	InForce  []rules.Rule `json:"in_force"`
	Proposed []rules.Rule `json:"proposed"`
}

func rulesCommand() *cobra.Command {
	var f rulesFlags
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "Propose the rules of CLAUDE.md and AGENTS.md that can be checked, and put those you accept in force",
		Example: `  beckon rules                        # asks about each
  beckon rules --list                 # only shows them
  beckon rules --accept 5f1c09ab7e    # without being asked
  beckon rules --remove 5f1c09ab7e`,
		Args: takes(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd.Context(), cmd.OutOrStdout()) },
	}
	cmd.Flags().StringSliceVar(&f.accept, "accept", nil, "put the proposal with this `ID` in force")
	cmd.Flags().StringSliceVar(&f.remove, "remove", nil, "take the rule with this `ID` out of force")
	cmd.Flags().BoolVar(&f.list, "list", false, "show the rules and the proposals, and ask nothing")
	jsonFlag(cmd, &f.asJSON)
	return cmd
}

func (f rulesFlags) run(ctx context.Context, out io.Writer) error {
	notOwner := registry.CurrentShell().OwnerOnly("changing the rules")
	changes := len(f.accept)+len(f.remove) > 0
	if changes && notOwner != nil {
		return notOwner
	}
	paths, cfg, err := loadConfig()
	if err != nil {
		return err
	}
	book, err := rules.Open(paths.State, ".")
	if err != nil {
		return err
	}
	// A file that cannot be read does not keep the rules in force from being shown or removed.
	written, unread := rules.Propose(book.Root, cfg.Secrets()...)
	if unread != nil && len(f.accept) > 0 {
		return unread
	}
	person := console.New(os.Stdin, out)
	switch {
	case changes:
		err = f.apply(book, written)
	case !f.list && !f.asJSON && notOwner == nil && person.IsTerminal():
		err = askAboutRules(ctx, person, book, written)
	}
	if err != nil {
		return err
	}
	listing := rulesListing{
		InForce:  append([]rules.Rule{}, book.Rules...),
		Proposed: append([]rules.Rule{}, slices.DeleteFunc(written, book.Has)...),
	}
	if unread != nil && len(book.Rules) == 0 && !changes {
		return unread
	}
	return errors.Join(printAs(out, f.asJSON, listing, printRules), unread)
}

// apply makes all the changes, or none.
func (f rulesFlags) apply(book *rules.Book, written []rules.Rule) error {
	for _, id := range f.remove {
		if err := book.Remove(strings.ToLower(strings.TrimSpace(id))); err != nil {
			return err
		}
	}
	for _, id := range f.accept {
		id = strings.ToLower(strings.TrimSpace(id))
		i := slices.IndexFunc(written, func(r rules.Rule) bool { return r.ID == id })
		if i < 0 {
			return fmt.Errorf("no rule %q is proposed, or its file has changed; see `beckon rules --list`",
				text.Clip(id, 40))
		}
		book.Add(written[i])
	}
	return book.Save()
}

// askAboutRules takes nothing but a typed yes for one.
func askAboutRules(ctx context.Context, person *console.Console, book *rules.Book, written []rules.Rule) error {
	for _, rule := range written {
		if book.Has(rule) {
			continue
		}
		printRule(person, rule)
		answer, err := person.Ask(ctx, "Put it in force? [y/N] ")
		if err != nil {
			return ctx.Err() // The end of the input is a no.
		}
		person.Printf("\n")
		if !strings.EqualFold(answer, "y") && !strings.EqualFold(answer, "yes") {
			continue
		}
		book.Add(rule)
		if err := book.Save(); err != nil {
			return err
		}
	}
	return nil
}

func printRules(w io.Writer, listing rulesListing) error {
	if len(listing.InForce) == 0 {
		fmt.Fprintln(w, "No rule is in force here.")
	} else {
		fmt.Fprintln(w, "In force:")
	}
	for _, rule := range listing.InForce {
		printRule(w, rule)
	}
	if len(listing.Proposed) > 0 {
		fmt.Fprintln(w, "\nProposed, and not in force until you run `beckon rules --accept ID`:")
	}
	for _, rule := range listing.Proposed {
		printRule(w, rule)
	}
	if len(listing.InForce)+len(listing.Proposed) == 0 {
		fmt.Fprintln(w, "CLAUDE.md and AGENTS.md have none that beckon can check. It reads sentences such as these:\n"+
			"  Run `make test` before every commit.\n  Use pnpm, not npm.\n  Never edit `dist/`.")
	}
	return nil
}

func printRule(w io.Writer, rule rules.Rule) {
	fmt.Fprintf(w, "  %s  %s\n      %s:%d: %s\n", rule.ID, rule, rule.File, rule.Line, rule.Sentence)
}
