package phase

import "time"

// Stored is a Machine as an agent's state file has it.
type Stored struct {
	Turn       string    `json:"turn,omitempty"`
	InTurn     bool      `json:"working,omitempty"`
	PromptedAt time.Time `json:"unproven,omitzero"`
	WokenAt    time.Time `json:"woke,omitzero"`
	SentBack   int       `json:"continued,omitempty"`
	LastEnded  time.Time `json:"rested,omitzero"`
}

// Load returns the machine that was stored. Stopping lasts only as long as its hook, so it is never loaded.
func Load(s Stored) Machine {
	m := Machine{turn: s.Turn, sentBack: s.SentBack, lastEnded: s.LastEnded}
	switch {
	case !s.InTurn && s.WokenAt.IsZero():
		m.phase = Idle
	case !s.InTurn:
		m.phase, m.since = Waking, s.WokenAt
	case !s.PromptedAt.IsZero():
		m.phase, m.since = Prompted, s.PromptedAt
	case s.SentBack > 0:
		m.phase = SentBack
	default:
		m.phase = Running
	}
	return m
}

// Stored returns the machine as it is stored.
func (m *Machine) Stored() Stored {
	s := Stored{Turn: m.turn, InTurn: m.InTurn(), SentBack: m.sentBack, LastEnded: m.lastEnded}
	switch m.phase {
	case Waking:
		s.WokenAt = m.since
	case Prompted:
		s.PromptedAt = m.since
	}
	return s
}
