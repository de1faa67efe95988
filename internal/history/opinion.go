package history

import (
	"os"
	"time"

	"beckon/internal/state"
)

const opinionVersion = 1

// Opinion is the optional judge's latest on one session.
type Opinion struct {
	state.Format
	// Turn is when the judged turn began.
	// Last is the time of the last step that was shown, and Steps is its number in the turn.
	Turn  time.Time `json:"turn"`
	Last  time.Time `json:"last"`
	Steps int       `json:"steps"`
	// These are probabilities.
	Stalled  float64 `json:"stalled"`
	Drifting float64 `json:"drifting"`
	Done     float64 `json:"done"`
}

// RecordOpinion replaces the session's last one.
func RecordOpinion(stateDir, session string, o Opinion) error {
	files := state.Dir(stateDir).Session(session)
	if _, err := os.Stat(files.Dir()); err != nil { // A session that was pruned meanwhile stays gone.
		return err
	}
	return state.Save(files.Opinion(), opinionVersion, &o)
}

// LatestOpinion returns the zero value if there is none that can be read.
func LatestOpinion(stateDir, session string) (o Opinion) {
	if state.Load(state.Dir(stateDir).Session(session).Opinion(), opinionVersion, &o) != nil {
		return Opinion{}
	}
	return o
}
