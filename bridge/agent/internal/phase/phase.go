// Package phase is the state machine of one agent's turns. docs/architecture.md draws it.
package phase

import "time"

// Phase is where an agent stands.
type Phase int

// The phases. From Prompted on, the agent is in a turn.
const (
	// Idle is before the first turn, and between turns.
	Idle Phase = iota
	// Waking is idle, with a wake-up fired that has yet to come back as a prompt.
	Waking
	// Prompted is a turn whose model has not been seen to run. Nothing tells us if another hook blocks a prompt.
	Prompted
	Running
	// Stopping is a stop that is being checked, or is held for an answer.
	Stopping
	// SentBack is a stop that mail or a check has turned back, until the next call or stop.
	SentBack
)

// Event moves an agent from one phase to another.
type Event int

// The events.
const (
	// Prompt begins a turn. PromptDropped is one that beckon cancels.
	Prompt Event = iota
	PromptDropped
	Call
	Stop
	SendBack
	// End is the end of a turn, by a stop that goes through, a halt, Esc or an error.
	End
	Wake
	// WakeFailed takes back the prompt of a wake-up that began no turn.
	WakeFailed
)

const (
	// MaxSentBack is how many stops in a row Claude Code lets a hook turn back.
	MaxSentBack = 8
	// PromptTimeout is how long a turn may show no sign of its model before it is suspected of never having begun.
	PromptTimeout = 2 * time.Minute
	// wakeTimeout is how long a wake-up may take to come back as a prompt. Another in that time would be a double.
	wakeTimeout = 3 * time.Second
)

// Machine is one agent's. The zero value is Idle, and only Apply changes it.
type Machine struct {
	phase Phase
	// since is when it became Waking or Prompted.
	since time.Time
	// turn is the client's name for the latest turn.
	turn string
	// sentBack counts the stops in a row that were turned back.
	sentBack  int
	lastEnded time.Time
}

// Apply is the one transition function. The turn is the one that the client names in its event.
func (m *Machine) Apply(event Event, turn string, now time.Time) {
	switch event {
	case Prompt:
		*m = Machine{phase: Prompted, since: now, turn: turn, lastEnded: m.lastEnded}
	case PromptDropped:
		if m.phase == Waking {
			m.phase = Idle
		}
	case Call:
		*m = Machine{phase: Running, turn: turn, lastEnded: m.lastEnded}
	case Stop:
		m.phase = Stopping
		m.turn = turn
	case SendBack:
		m.phase = SentBack
		m.sentBack++
	case End:
		*m = Machine{phase: Idle, turn: m.turn, lastEnded: now}
	case WakeFailed:
		*m = Machine{phase: Idle, turn: m.turn, lastEnded: m.lastEnded}
	case Wake:
		if m.InTurn() { // If that turn is running after all, one needless wake-up is enough.
			m.phase = Running
		} else {
			m.phase = Waking
			m.since = now
		}
	}
}

// Is reports whether the agent is in this phase.
func (m *Machine) Is(p Phase) bool { return m.phase == p }

// InTurn reports whether a turn has begun and not ended.
func (m *Machine) InTurn() bool { return m.phase >= Prompted }

// Turn is the client's name for the latest turn.
func (m *Machine) Turn() string { return m.turn }

// LastEnded is when the last turn did. It is zero until one has.
func (m *Machine) LastEnded() time.Time { return m.lastEnded }

// MaySendBack reports whether the client would let one more stop be turned back.
func (m *Machine) MaySendBack() bool { return m.sentBack < MaxSentBack }

// MayWake reports whether a wake-up would now start a turn, and be no double.
func (m *Machine) MayWake(now time.Time) bool {
	switch m.phase {
	case Idle:
		return true
	case Waking:
		return now.Sub(m.since) >= wakeTimeout
	case Prompted:
		return now.Sub(m.since) > PromptTimeout
	}
	return false
}
