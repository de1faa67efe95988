package agent

import (
	"fmt"
	"os"

	"mvdan.cc/sh/v3/syntax"
)

// OwnCommand returns this program's absolute path, quoted for a shell if it needs to be.
func OwnCommand() string {
	path, err := os.Executable()
	if err != nil {
		return "beckon"
	}
	return Quote(path)
}

// Quote makes a path one word of a shell command.
func Quote(path string) string {
	if quoted, err := syntax.Quote(path, syntax.LangBash); err == nil {
		return quoted
	}
	return path
}

// Shell is the agent whose shell runs this process. It is zero in the owner's own terminal.
type Shell struct {
	Agent string
	// Session is empty if the agent's client does not say.
	Session  string
	variable string
}

// CurrentShell goes by the variables that clients set, never by terminals or parent processes.
func CurrentShell() Shell {
	for _, known := range []struct {
		agent, variable string
		isSession       bool
	}{
		{"claude", "CLAUDE_CODE_SESSION_ID", true},
		{"claude", "CLAUDECODE", false},
		{"codex", "CODEX_SESSION_ID", true},
		{"gemini", "GEMINI_CLI", false},
		{"opencode", "OPENCODE", false},
	} {
		if value := os.Getenv(known.variable); value != "" {
			shell := Shell{Agent: known.agent, variable: known.variable}
			if known.isSession {
				shell.Session = value
			}
			return shell
		}
	}
	return Shell{}
}

// OwnerOnly refuses an act, such as "answering a card", in an agent's shell.
func (s Shell) OwnerOnly(act string) error {
	if s.Agent == "" {
		return nil
	}
	return fmt.Errorf("%s is for the owner, from their own terminal or DM; this is an agent's shell (%s is set)", act, s.variable)
}
