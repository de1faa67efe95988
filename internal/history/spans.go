package history

import (
	"cmp"
	"slices"
	"time"

	"beckon/detect"
)

// This file finds the turns in the journal of verdicts.

type turnID struct {
	session string
	began   int64
}

func (e Entry) turn() turnID { return turnID{e.Session, e.Turn.UnixNano()} }

// end is when the entry's turn was last seen to run.
func (e Entry) end() time.Time { return cmp.Or(e.Until, e.Time) }

func (e Entry) isTrouble() bool {
	return e.Action == detect.Hint || e.Action == detect.Block || e.Action == Reminded
}

// turnsIn takes entries newest first, and returns one for each turn, oldest first. That is the turn's end, or else its
// last trouble: a client that is killed ends no turn, and the turns that go worst must not be the ones left out.
func turnsIn(entries []Entry) (turns []Entry) {
	counted := map[turnID]bool{}
	for _, e := range entries {
		standsIn := e.isTrouble() && e.Subagent == "" && !e.Turn.IsZero() && !counted[e.turn()]
		if e.Action == Ended || standsIn {
			counted[e.turn()] = true
			turns = append(turns, e)
		}
	}
	slices.SortStableFunc(turns, func(a, b Entry) int { return a.end().Compare(b.end()) })
	return turns
}

// turnOf gives a subagent's entry to the turn of its session that was running.
func turnOf(e Entry, turns []Entry) turnID {
	if e.Subagent == "" {
		return e.turn()
	}
	for _, t := range turns {
		if t.Session == e.Session && !e.Time.Before(t.Turn) && !e.Time.After(t.Time) {
			return t.turn()
		}
	}
	return e.turn()
}
