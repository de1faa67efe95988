package agent

import (
	"encoding/json"
	"fmt"
	"os"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"beckon/cards"
	"beckon/config"
	"beckon/internal/state"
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

// ShellVariables are those that one client sets for the commands that its agent runs.
type ShellVariables struct {
	Agent string
	// Session has the session's id. Marker is set even where that one is not.
	Session, Marker string
}

// Someone's own agent loop sets CustomSession for its commands. CustomAgent stands in for that loop's name.
const (
	CustomSession = "BECKON_SESSION_ID"
	CustomAgent   = "custom"
)

// FindShell goes by the variables that clients set, never by terminals or parent processes.
func FindShell(clients []ShellVariables) Shell {
	var shells []Shell
	for _, client := range append(clients, ShellVariables{Agent: CustomAgent, Session: CustomSession}) {
		if session := os.Getenv(client.Session); session != "" {
			shells = append(shells, Shell{Agent: client.Agent, Session: session, variable: client.Session})
		} else if os.Getenv(client.Marker) != "" {
			shells = append(shells, Shell{Agent: client.Agent, variable: client.Marker})
		}
	}
	switch len(shells) {
	case 0:
		return Shell{}
	case 1:
		return shells[0]
	}
	return innermost(shells)
}

// innermost is for an agent that another one started, and so has both sets of variables. It began later.
// If either has no hooks to say when, no session is named, since an answer must not go to the wrong one.
func innermost(shells []Shell) Shell {
	folder := state.Dir(config.Locate().State)
	unsure := Shell{Agent: shells[0].Agent, variable: shells[0].variable}
	inner, latest := unsure, time.Time{}
	for _, s := range shells {
		if cards.CheckSessionID(s.Session) != nil {
			return unsure
		}
		files := folder.Session(s.Session)
		if _, err := os.Stat(files.Dir()); err != nil {
			return unsure
		}
		var run agentState
		// A session that has ended has none, and only its variables are left.
		data, _ := os.ReadFile(files.Agent(""))
		if len(data) > 0 && (json.Unmarshal(data, &run) != nil || run.Began.IsZero()) {
			return unsure
		}
		if run.Began.After(latest) {
			inner, latest = s, run.Began
		}
	}
	return inner
}

// OwnerOnly refuses an act, such as "answering a card", in an agent's shell.
func (s Shell) OwnerOnly(act string) error {
	if s.Agent == "" {
		return nil
	}
	return fmt.Errorf("%s is for the owner, from their own terminal or DM; this is an agent's shell (%s is set)",
		act, s.variable)
}
