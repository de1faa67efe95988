package orient

import "slices"

// Trail is the changes that recent turns made in one repository, as digests. It lets a retry spiral be
// seen across turns and sessions. The caller stores it as JSON, with a version of its own. It
// stays under 20 KB, the zero value is ready, and it is safe to lose.
type Trail struct {
	Turns []attempt `json:"turns,omitempty"`
}

// attempt is one turn's changes, in order.
type attempt struct {
	Began   int64    `json:"began"`
	Changes []change `json:"changes"`
}

// Add takes in a turn, or brings it up to date. It reports whether the trail needs to be stored again.
func (t *Trail) Add(o Outcome) bool {
	const maxTurns = 40
	i := slices.IndexFunc(t.Turns, func(a attempt) bool { return a.Began == o.turn.Began })
	o.turn.Changes = slices.Clone(o.turn.Changes)
	switch {
	case len(o.turn.Changes) == 0, i >= 0 && slices.Equal(t.Turns[i].Changes, o.turn.Changes):
		return false
	case i >= 0:
		t.Turns[i] = o.turn
	default:
		t.Turns = last(append(t.Turns, o.turn), maxTurns)
	}
	return true
}
