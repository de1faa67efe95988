package scan

import (
	"beckon/bridge/agent/transcript"
	"beckon/detect/watch"
)

// A guardian plays one session to the guard.
type guardian struct{}

func newGuardian(transcript.Session) *guardian { return &guardian{} }

// take is given each recorded entry, with what entriesOf made of it. It returns the guard's refusals and cards.
func (g *guardian) take(Scanner, transcript.Entry, []watch.Entry) []Signal { return nil }

// Refusal is a call that the guard would have turned away.
const Refusal Action = "refusal"
