package shell

import (
	"slices"

	"beckon/internal/sys/lex"
)

// OnlyLooks reports whether a command line surely changes nothing and proves nothing, so that it needs no record.
func (c Call) OnlyLooks() bool {
	if c.Unread || c.Background || c.Does.Any(Changes) || c.Git("commit push") {
		return false
	}
	doesMore := func(a Action) bool { return a.Does.Any(^(Searches | Sleeps | Watches)) && !a.queries() }
	return !slices.ContainsFunc(c.Actions, doesMore)
}

// queries is for a package manager that is asked what it has. A script of the project's could do anything.
func (c Command) queries() bool {
	verb := c.firstArg()
	return c.Is(packageManagers) && lex.Among(verb, "list ls") || c.Is("go") && verb == "doc"
}
