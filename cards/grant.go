package cards

import "strings"

// The keys of the options that allow more than the call in hand. Each is also the Kind of the Grant that it makes.
const (
	AllowEdits    = "edits"
	AllowCommands = "commands"
)

// Grant is a kind of call that the owner has allowed for the rest of a session.
type Grant struct {
	// Kind is AllowEdits or AllowCommands.
	Kind string `json:"kind"`
	// Root is the work tree in which it holds, free of links. It is never sent to a chat, and Repo is its name.
	Root string `json:"root,omitempty"`
	Repo string `json:"repo"`
	// Prefix is the words that a command must begin with, and Flags are all that it may have.
	Prefix string   `json:"prefix,omitempty"`
	Flags  []string `json:"flags,omitempty"`
}

// String names the grant, for a list of them.
func (g Grant) String() string {
	if g.Kind == AllowEdits {
		return "edits in " + g.Repo
	}
	flags := ""
	if len(g.Flags) > 0 {
		flags = " with " + strings.Join(g.Flags, " ")
	}
	return "commands that begin “" + g.Prefix + "”" + flags + ", in " + g.Repo
}

// Allows reports whether this answer to a permission or a plan lets its call run. The owner's own words never do.
func (a Answer) Allows() bool {
	return a.Option == Allow || a.Option == AllowAlways || a.Option == AllowEdits || a.Option == AllowCommands
}
