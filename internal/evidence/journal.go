package evidence

import (
	"slices"

	"beckon/cards"
	"beckon/detect/watch"
	"beckon/internal/state"
	"beckon/internal/sys/gitdir"
	"beckon/internal/sys/journal"
	"beckon/internal/sys/secretfile"
)

const version = 1

// Record adds an entry to the evidence of a session, whose shell is in dir.
func Record(stateDir, session, dir string, e watch.Entry, secrets ...string) error {
	path := state.Dir(stateDir).Session(session).Evidence()
	notary := Notary{Secrets: secrets, LastAsked: func() string { return lastAsked(path) }}
	if dir != "" {
		notary.Root = gitdir.Root(dir)
		notary.Secrets = slices.Concat(secrets, secretfile.Passwords(slices.Compact([]string{dir, notary.Root})...))
	}
	for _, note := range notary.Notes(e) {
		note.Version = version
		if err := journal.Append(path, note); err != nil {
			return err
		}
	}
	return nil
}

func lastAsked(path string) string {
	for note := range journal.Newest[Note](path) {
		if note.Kind == Asked || note.Kind == Stopped {
			return note.Words
		}
	}
	return ""
}

// Load returns the notes of a session's latest turns, oldest first.
func Load(stateDir, session string) (notes []Note) {
	if cards.CheckSessionID(session) != nil {
		return nil
	}
	requests := 0
	for note := range journal.Newest[Note](state.Dir(stateDir).Session(session).Evidence()) {
		if requests > earlierTurns || note.Version > version {
			break
		}
		notes = append(notes, note)
		if note.Kind == Began && note.Words != "" {
			requests++
		}
	}
	slices.Reverse(notes)
	return notes
}
