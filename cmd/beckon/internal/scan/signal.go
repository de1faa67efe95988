package scan

import (
	"beckon/detect"
	"beckon/detect/watch"
)

// Action is what beckon would have done about a signal.
type Action string

// The actions.
const (
	// Watch is trouble that is seen, and needs no new word.
	Watch Action = "watch"
	Hint  Action = "hint"
	Card  Action = "card"
	// Reminder tells the agent of an earlier decision that the owner's words touch. It is no trouble.
	Reminder Action = "reminder"
	// Fact interrupts nobody. It is a line of the turn's report.
	Fact Action = "fact"
	// Ended is the end of the trouble.
	Ended Action = "ended"
)

// Signal is a finding as `scan` and `replay` show it. Its text is safe to print.
type Signal struct {
	// Detector is the finding's topic: "loop", a mode of the orientation detector, "guard" or "report".
	Detector string `json:"detector"`
	Action   Action `json:"action"`
	Title    string `json:"title,omitempty"`
	Evidence string `json:"evidence,omitempty"`
	Advice   string `json:"advice,omitempty"`
	// Mark and Wrong are those of a line of the report, whose text is the Evidence.
	Mark  string `json:"mark,omitempty"`
	Wrong bool   `json:"wrong,omitempty"`
}

func (s Scanner) signalOf(f watch.Finding) Signal {
	return Signal{
		Detector: f.Topic, Action: actionOf(f),
		Title: s.safe(f.Verdict.Title), Evidence: s.safe(f.Verdict.Evidence), Advice: s.safe(f.Verdict.Advice),
	}
}

func actionOf(f watch.Finding) Action {
	switch {
	case f.Verdict.Kind == detect.Recovered:
		return Ended
	case f.Action == detect.Hint:
		return Hint
	case f.Action == detect.Block:
		return Card
	case f.Action == detect.Fact:
		return Fact
	case f.Action == watch.Remind:
		return Reminder
	}
	return Watch
}
