package history

import (
	"path/filepath"
	"slices"
	"time"

	"beckon/cards"
	"beckon/detect"
	"beckon/internal/sys/journal"
)

// Step is one tool call, without its output. Steps are kept only while [config.Config.KeepsSteps].
type Step struct {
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
	// Output is a checksum, which shows only whether two steps had the same result.
	Output uint32 `json:"output,omitempty"`
}

func stepsPath(stateDir, session string) string {
	return filepath.Join(cards.Open(stateDir).SessionDir(session), "steps.jsonl")
}

// RecordStep adds a step to a session's journal.
func RecordStep(stateDir, session string, s Step) error {
	s.Version = version
	return journal.Append(stepsPath(stateDir, session), s)
}

// Steps returns at most so many of a session's latest steps, oldest first.
func Steps(stateDir, session string, most int) (steps []Step) {
	if cards.CheckSessionID(session) != nil {
		return nil
	}
	for s := range journal.Newest[Step](stepsPath(stateDir, session)) {
		if len(steps) == most || s.Version > version {
			break
		}
		steps = append(steps, s)
	}
	slices.Reverse(steps)
	return steps
}
