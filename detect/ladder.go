package detect

import (
	"cmp"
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
	// Fact is on no ladder. It is recorded for whoever looks, and is said to neither the agent nor the owner.
	Fact Action = "fact"
)

const (
	// MaxHints is how many hints the agent gets before the owner is asked.
	MaxHints = 2
	// findingsPerRung leaves the agent one more try after a hint before that hint counts as ignored.
	findingsPerRung = 2
	defaultMemory   = 16
)

// Policy is how one kind of trouble goes up a ladder. The zero value gives MaxHints hints, and then blocks.
type Policy struct {
	// OneHint blocks as soon as the trouble is found again after its hint.
	OneHint bool
	// HintEachKey gives each different trouble its first hint, whatever became of the others.
	HintEachKey bool
	// UntilFixed keeps a blocked episode after a Clear that fixed nothing, so trouble that comes back Persists.
	UntilFixed bool
	// Memory is how many troubles are kept of an episode, and how many muted ones. Zero means 16.
	Memory int
}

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
func (l *Ladder) Climb(v Verdict, now time.Time, p Policy) Action {
	switch {
	case v.Kind == Recovered:
		return l.stepDown(v, p)
	case v.Kind != Trouble, slices.Contains(l.Muted, v.Key):
		return Stay
	}

	isNew := !l.Knows(v)
	if isNew && l.Paused {
		l.Restart()
	}
	l.Paused = false
	l.Keys = p.remember(l.Keys, v.Key)
	l.Ignored++
	startsOver := isNew && p.HintEachKey
	switch {
	case l.Blocked && startsOver:
		return Hint
	case l.Blocked:
		return Persist
	case l.Hints == 0, startsOver:
		l.Began = now
		l.Hints = 0
	case p.OneHint, l.Hints == MaxHints && l.Ignored >= findingsPerRung:
		l.Blocked = true
		return Block
	case l.Ignored < findingsPerRung:
		return Stay
	}
	l.Hints++
	l.Ignored = 0
	return Hint
}

func (l *Ladder) stepDown(v Verdict, p Policy) Action {
	if !l.Blocked {
		l.Paused = l.Hints > 0
		return Stay
	}
	if v.Fixed || !p.UntilFixed {
		l.Restart()
	}
	return Clear
}

// Knows reports whether the verdict's trouble is already part of this episode.
func (l *Ladder) Knows(v Verdict) bool { return slices.Contains(l.Keys, v.Key) }

// OutOfHints reports whether the last hint has been given, and the Block is still to come.
func (l *Ladder) OutOfHints() bool { return l.Hints == MaxHints && !l.Blocked }

// Restart ends the episode. What was muted stays so.
func (l *Ladder) Restart() { *l = Ladder{Muted: l.Muted} }

// Mute ends the episode and stays quiet about its troubles from now on.
func (l *Ladder) Mute(p Policy) {
	for _, key := range l.Keys {
		l.Muted = p.remember(l.Muted, key)
	}
	l.Restart()
}

// remember adds a key, and drops the oldest to make room.
func (p Policy) remember(keys []uint32, key uint32) []uint32 {
	if slices.Contains(keys, key) {
		return keys
	}
	room := cmp.Or(p.Memory, defaultMemory)
	return append(keys[max(0, len(keys)+1-room):], key)
}
