package state

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
)

// The names in a session's folder.
const (
	sessionLock  = "lock"
	sessionBell  = "bell"
	watchLock    = "watch.lock"
	claims       = "claims"
	plugin       = "plugin"
	turnFolder   = "turn"
	mainAgent    = "main.json"
	opinion      = "opinion.json"
	steps        = "steps.jsonl"
	guardFolder  = "guard"
	sessionRules = "rules.json"
	evidence     = "evidence.jsonl"
	reviewed     = "reviewed.json"
	toldPrefix   = "told-"

	// SubagentPrefix starts the name of each subagent's file.
	SubagentPrefix = "subagent-"
)

// Session is the folder of one session's own files.
type Session string

func (s Session) join(name string) string { return filepath.Join(string(s), name) }

// Dir is the folder itself.
func (s Session) Dir() string { return string(s) }

// Lock is held while one of its hooks runs.
func (s Session) Lock() string { return s.join(sessionLock) }

// Bell changes when the session has a reason to read the store.
func (s Session) Bell() string { return s.join(sessionBell) }

// WatchLock is held by the hook that waits for mail while the session is idle.
func (s Session) WatchLock() string { return s.join(watchLock) }

// Claims says which events have been handled, for when the hooks are installed twice.
func (s Session) Claims() string { return s.join(claims) }

// Plugin exists once a hook of the plugin has run.
func (s Session) Plugin() string { return s.join(plugin) }

// Turn is the folder of the turn's baseline. What is in it is the turn package's own.
func (s Session) Turn() string { return s.join(turnFolder) }

// Guard is the folder of what the guard keeps. What is in it is the loss package's own.
func (s Session) Guard() string { return s.join(guardFolder) }

// Rules has what the session has done that the project's rules go by.
func (s Session) Rules() string { return s.join(sessionRules) }

// Evidence is the journal of what the optional reviewer is shown.
func (s Session) Evidence() string { return s.join(evidence) }

// Reviewed says how far that reviewer has got.
func (s Session) Reviewed() string { return s.join(reviewed) }

// Agent has what the hooks know of a subagent, or of the main agent if subagent is "".
func (s Session) Agent(subagent string) string {
	if subagent == "" {
		return s.join(mainAgent)
	}
	return s.join(SubagentPrefix + subagent + ".json")
}

// Opinion has the optional judge's latest.
func (s Session) Opinion() string { return s.join(opinion) }

// Steps is the journal of its tool calls.
func (s Session) Steps() string { return s.join(steps) }

// Told exists once the person has been shown this notice.
func (s Session) Told(notice string) string {
	return s.join(fmt.Sprintf("%s%.8x", toldPrefix, sha256.Sum256([]byte(notice))))
}
