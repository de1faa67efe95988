package history

import (
	"slices"
	"time"

	"beckon/cards"
	"beckon/detect"
	"beckon/internal/state"
	"beckon/internal/sys/journal"
)

// Call is one tool call, without its output. Calls are kept only while [config.Config.KeepsSteps].
type Call struct {
	Version int       `json:"version"`
	Time    time.Time `json:"time"`
	// Turn is when its turn began, and Number counts from 1 in that turn.
	Turn     time.Time   `json:"turn,omitzero"`
	Number   int         `json:"number"`
	Subagent string      `json:"subagent,omitempty"`
	Tool     detect.Tool `json:"tool"`
	// Text is the command or the path, masked and on one line.
	Text   string `json:"text"`
	Failed bool   `json:"failed,omitempty"`
	// Passed is not the opposite: a call that was left running, or whose result is not known, is neither.
	Passed bool `json:"passed,omitempty"`
	// Output is a checksum, which shows only whether two calls had the same result.
	Output uint32 `json:"output,omitempty"`
}

func callsPath(stateDir, session string) string { return state.Dir(stateDir).Session(session).Steps() }

// RecordCall adds a call to a session's journal.
func RecordCall(stateDir, session string, s Call) error {
	s.Version = version
	return journal.Append(callsPath(stateDir, session), s)
}

// Calls returns at most so many of a session's latest calls, oldest first.
func Calls(stateDir, session string, most int) (calls []Call) {
	if cards.CheckSessionID(session) != nil {
		return nil
	}
	for s := range journal.Newest[Call](callsPath(stateDir, session)) {
		if len(calls) == most || s.Version > version {
			break
		}
		calls = append(calls, s)
	}
	slices.Reverse(calls)
	return calls
}
