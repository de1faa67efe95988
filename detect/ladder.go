package detect

import (
	"slices"
	"time"
)

// Action is what the ladder says to do about a verdict.
type Action string

// The actions, in the order that they come in an episode.
const (
	// Stay is to do nothing.
	Stay Action = ""
	// Hint is to tell the agent.
	Hint Action = "hint"
	// Block is to ask the owner. It comes once in an episode.
	Block Action = "block"
	// Persist is trouble that goes on after the Block.
	Persist Action = "persist"
	// Clear ends an episode that had reached Block.
	Clear Action = "clear"
)

const (
	// MaxHints is how many hints the agent gets before the owner is asked.
	MaxHints = 2
	// findingsPerRung leaves the agent one more try after a hint before that hint counts as ignored.
	findingsPerRung = 2
	maxKeys         = 16
)

// Ladder turns one agent's verdicts into actions. The zero value is ready, and it can be kept as JSON.
type Ladder struct {
	// Hints is how many were given in this episode, and Began is when the first was.
	Hints   int       `json:"hints,omitempty"`
	Began   time.Time `json:"began,omitzero"`
	Blocked bool      `json:"blocked,omitempty"`
	// Ignored counts the findings since the last hint.
	Ignored int `json:"ignored,omitempty"`
	// Paused is an episode that seemed over. The same trouble takes it up where it left off.
	Paused bool `json:"paused,omitempty"`
	// Keys are this episode's troubles, and Muted are those that the owner has accepted.
	Keys  []uint32 `json:"keys,omitempty"`
	Muted []uint32 `json:"muted,omitempty"`
}

// Climb takes the verdict on the agent's latest move. Calls made together are
// one move, since the agent could not have seen a hint between them.
func (l *Ladder) Climb(v Verdict, now time.Time) Action {
	switch {
	case v.Finding == Recovered && l.Blocked:
		l.Restart()
		return Clear
	case v.Finding == Recovered:
		l.Paused = l.Hints > 0
		return Stay
	case v.Finding != Trouble || slices.Contains(l.Muted, v.Key):
		return Stay
	}

	if l.Paused && !l.Knows(v) {
		l.Restart()
	}
	l.Paused = false
	l.Keys = remember(l.Keys, v.Key)
	l.Ignored++
	switch {
	case l.Blocked:
		return Persist
	case l.Hints == 0:
		l.Began = now
	case l.Ignored < findingsPerRung:
		return Stay
	case l.Hints == MaxHints:
		l.Blocked = true
		return Block
	}
	l.Hints, l.Ignored = l.Hints+1, 0
	return Hint
}

// Knows reports whether the verdict's trouble is already part of this episode.
func (l *Ladder) Knows(v Verdict) bool { return slices.Contains(l.Keys, v.Key) }

// Restart ends the episode. What was muted stays so.
func (l *Ladder) Restart() { *l = Ladder{Muted: l.Muted} }

// Mute ends the episode and stays quiet about its troubles from now on.
func (l *Ladder) Mute() {
	for _, key := range l.Keys {
		l.Muted = remember(l.Muted, key)
	}
	l.Restart()
}

func remember(keys []uint32, key uint32) []uint32 {
	if slices.Contains(keys, key) {
		return keys
	}
	return append(keys[max(0, len(keys)+1-maxKeys):], key)
}
