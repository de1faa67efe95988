package shell

import (
	"strings"

	"beckon/detect"
	"beckon/internal/sys/lex"
)

// These go by a call's text and not by its syntax, so they also hold for a line that is Unread. They are signs
// that tests may have run, and never proof that they did.

// ToolName is the name, in lower case, of the tool in a call of kind Other.
func (c Call) ToolName() string {
	name, _, _ := strings.Cut(c.Input, " ")
	return strings.ToLower(name)
}

// MayTestIndirectly reports whether a tool that is named for tests, or a hook of git's, may have run some.
func (c Call) MayTestIndirectly() bool {
	if c.Tool == detect.Other {
		return strings.Contains(c.ToolName(), "test")
	}
	return c.Git("commit push") && c.Result != detect.Failed && strings.Contains(c.Output, "test")
}

// MentionsCheck reports whether any part of the command is named as checks and their scripts are.
func (c Call) MentionsCheck() bool {
	return lex.Has(c.Input, "test", "check", "verify", "spec", "make", ".sh")
}

// MentionsLog reports whether the call names a file of the kind that a run's output is sent to.
func (c Call) MentionsLog() bool {
	return lex.Has(c.Input+c.Path, ".log", ".out", ".txt", "/tmp/", "/var/folders/", "$TMPDIR")
}

// RunsWhileStashed reports whether the line uses the stash, and does not go on after it has brought the changes back.
func (c Call) RunsWhileStashed() bool {
	return c.Git("stash") && !strings.Contains(c.Input, "stash pop &&")
}
