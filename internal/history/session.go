package history

import (
	"slices"
	"time"

	"beckon/cards"
	"beckon/detect/report"
)

// OfSession returns one session's entries, oldest first.
func OfSession(stateDir, session string) ([]Entry, error) {
	entries, err := since(stateDir, time.Time{})
	entries = slices.DeleteFunc(entries, func(e Entry) bool { return e.Session != session })
	slices.Reverse(entries)
	return entries, err
}

// Past is what is recorded of one session. Each part is oldest first. Another machine's session has only its cards.
type Past struct {
	Entries []Entry
	Calls   []Call
	Deeds   []report.Deed
	Turns   []Turn
	Cards   []cards.Card
	// Cut means that there were earlier turns than these.
	Cut bool
}

// PastOf reads a session's journals. Its cards are the caller's to add.
func PastOf(stateDir, session string) (p Past, err error) {
	const mostTurns, mostCalls = 50, 5000
	p.Entries, err = OfSession(stateDir, session)
	if cards.CheckSessionID(session) != nil {
		return p, err
	}
	p.Calls = Calls(stateDir, session, mostCalls)
	p.Turns = Turns(stateDir, session, time.Now(), mostTurns+1)
	var from time.Time
	if len(p.Turns) > mostTurns {
		from = p.Turns[0].Ended.Add(time.Nanosecond)
		p.Turns, p.Cut = p.Turns[1:], true
	}
	p.Deeds = Deeds(stateDir, session, from)
	return p, err
}
