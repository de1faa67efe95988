package history

import (
	"slices"
	"time"
)

// OfSession returns one session's entries, oldest first.
func OfSession(stateDir, session string) ([]Entry, error) {
	entries, err := since(stateDir, time.Time{})
	entries = slices.DeleteFunc(entries, func(e Entry) bool { return e.Session != session })
	slices.Reverse(entries)
	return entries, err
}
