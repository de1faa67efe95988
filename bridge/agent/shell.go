package agent

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"beckon/cards"
	"beckon/config"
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

// GeminiSession is set by beckon's own hook, as OPENCODE_SESSION_ID is by its plugin: those clients give a command no id.
const GeminiSession = "GEMINI_SESSION_ID"

// Someone's own agent loop sets CustomSession for its commands. CustomAgent stands in for that loop's name.
const (
	CustomSession = "BECKON_SESSION_ID"
	CustomAgent   = "custom"
)

// CurrentShell goes by the variables that clients set, never by terminals or parent processes.
func CurrentShell() Shell {
	var shells []Shell
	for _, client := range []struct{ agent, session, marker string }{
		{"claude", "CLAUDE_CODE_SESSION_ID", "CLAUDECODE"},
		{"codex", "CODEX_SESSION_ID", "CODEX_THREAD_ID"},
		{"gemini", GeminiSession, "GEMINI_CLI"},
		{"opencode", "OPENCODE_SESSION_ID", "OPENCODE"},
		{CustomAgent, CustomSession, CustomSession},
	} {
		if session := os.Getenv(client.session); session != "" {
			shells = append(shells, Shell{Agent: client.agent, Session: session, variable: client.session})
		} else if os.Getenv(client.marker) != "" {
			shells = append(shells, Shell{Agent: client.agent, variable: client.marker})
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
	store := cards.Open(config.Locate().State)
	unsure := Shell{Agent: shells[0].Agent, variable: shells[0].variable}
	inner, latest := unsure, time.Time{}
	for _, s := range shells {
		if cards.CheckSessionID(s.Session) != nil {
			return unsure
		}
		dir := store.SessionDir(s.Session)
		if _, err := os.Stat(dir); err != nil {
			return unsure
		}
		var run state
		data, _ := os.ReadFile(filepath.Join(dir, mainState)) // A session that has ended has none, and only its variables are left.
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
	return fmt.Errorf("%s is for the owner, from their own terminal or DM; this is an agent's shell (%s is set)", act, s.variable)
}
