// Package activity knows what a session is doing: its running command, its last words and the size of its context.
// Hooks only leave small notes. The reading, of those and of the client's transcript, is done by whoever asks.
package activity

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"

	"beckon/cards"
	"beckon/internal/state"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/privacy"
	"beckon/internal/sys/redact"
	"beckon/internal/sys/secretfile"
)

// Source is embedded in the agent's state file, where Of finds it.
type Source struct {
	// Transcript is the path of the client's own record, and Window the most tokens that fit in the context.
	Transcript string `json:"transcript,omitempty"`
	Window     int    `json:"window,omitempty"`
	// Said has the last words, masked, of an agent that has no transcript, and of any on a Mac.
	Said string `json:"said,omitempty"`
}

// Of returns what a session on this machine is doing, masked. It opens no store, so it can be called in a transaction.
// It reads the end of the transcript, so it is not for a hook or a tight loop.
func Of(store *cards.Store, session cards.Session) cards.Activity {
	if cards.CheckSessionID(session.Origin.Session) != nil {
		return cards.Activity{}
	}
	files := state.Session(store.SessionDir(session.Origin.Session))
	var source Source
	data, _ := os.ReadFile(files.Agent(""))
	_ = json.Unmarshal(data, &source) // A hook may be rewriting it just now, and then less is known.

	a := cards.Activity{Window: source.Window}
	readTranscript(source.Transcript, &a)
	a.LastWords = cmp.Or(a.LastWords, source.Said)
	if command, isRunning := Oldest(files); isRunning && session.Ended.IsZero() {
		a.Command, a.Since, a.Usual = command.Text, command.Since, Usual(files, command.Text)
	}
	switch dir := session.Origin.Dir; {
	case privacy.Protects(dir): // Its passwords cannot be read, so only what a hook has masked is shown.
		a.LastWords = source.Said
		if session.Working { // Those are from the turn before.
			a.LastWords = ""
		}
	case dir != "":
		passwords := secretfile.Passwords(slices.Compact([]string{dir, gitdir.Root(dir)})...)
		a.Command = redact.MaskKnown(a.Command, passwords...)
		a.LastWords = redact.MaskKnown(a.LastWords, passwords...)
	}
	return store.CleanActivity(a)
}
