// Package grant decides how far "edits in this repository" and "commands like this" reach.
// Whatever it cannot be sure of is not covered, and so is asked about as usual.
package grant

import (
	"slices"
	"strings"

	"beckon/cards"
)

// Limits are the surroundings of one call.
type Limits struct {
	// Dir is where the agent works.
	Dir string
	// Sensitive has the config's globs, and Own has beckon's own files and folders.
	Sensitive, Own []string
	// Protects reports whether a rule of the project's protects an absolute path.
	Protects func(path string) bool
}

// Covers reports whether a grant that was given takes in all that another would.
func Covers(given, needed cards.Grant) bool {
	isNew := func(flag string) bool { return !slices.Contains(given.Flags, flag) }
	return given.Kind == needed.Kind && given.Root == needed.Root && given.Prefix == needed.Prefix &&
		!slices.ContainsFunc(needed.Flags, isNew)
}

// Option offers a grant, and says exactly what it covers.
func Option(g cards.Grant) cards.Option {
	const asks = "secret, hidden, CI, deployment, sign-in, sensitive or agent settings files"
	if g.Kind == cards.AllowEdits {
		return cards.Option{
			Key: g.Kind, Label: "Allow edits in this repository",
			Consequence: "this, and all edits in " + g.Repo + " for this session, but for " + asks,
		}
	}
	flags := "no flags"
	if len(g.Flags) > 0 {
		flags = "no flags but " + strings.Join(g.Flags, " ")
	}
	return cards.Option{
		Key: g.Kind, Label: "Allow commands like this",
		Consequence: "for this session, any single command in " + g.Repo + " that begins “" + g.Prefix + "”, has " +
			flags + ", and names no outside, " + asks,
	}
}
